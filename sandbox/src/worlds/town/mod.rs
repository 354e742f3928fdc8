//! `builtin:town`. It is a few kinds of block, each of which is stored once however large the town is.

mod blocks;
mod bridge;
mod front;
mod furniture;
mod hall;
mod house;
mod life;
mod paints;
mod plan;
mod signal;
mod square;
mod street;
mod traffic;

use anyhow::Result;
use plan::{FRONT_M, PAVEMENT_Y, PITCH_M, Plan, SIDES_RAD, Use, middle_of, place_of};
use throng::glam::{IVec2, Vec2, Vec3, vec3};

use super::world::{Prop, Start, World};
use crate::desc::SceneDesc;
use crate::random::Rng;
use crate::scenery::{Scenery, Shape};

/// The number of different blocks of houses. Each also stands four ways round.
const DESIGNS: u32 = 5;

pub struct Town;

impl World for Town {
    fn capacity_for(&self, count: usize) -> usize {
        Plan::for_people(count).capacity()
    }

    /// People walk on the plan's own blocks. A ring of houses and one of woods hide its edge.
    fn build(&self, capacity: usize, scenery: &mut Scenery) {
        let plan = Plan::for_people(capacity);
        let upright = |rings, suits: &dyn Fn(IVec2) -> bool| {
            plan.blocks(rings).filter(|&block| suits(block)).map(|block| place_of(block, 0.0)).collect()
        };
        let dice = |block: IVec2| Rng::stream(block.x as u64, block.y as u64).whole();
        let turned = |block: IVec2| place_of(block, SIDES_RAD[dice(block) as usize / 8 % 4]);
        let is = |wanted: Use| move |block| plan.use_of(block) == wanted;

        scenery.repeat(upright(1, &|_| true), street::draw);
        scenery.repeat(upright(0, &|_| true), street::collide);
        scenery.repeat(upright(0, &is(Use::Houses)), blocks::collide);
        for design in 0..DESIGNS {
            let has_it = |block: &IVec2| {
                is(Use::Houses)(*block) && (block.x + 2 * block.y).rem_euclid(DESIGNS as i32) as u32 == design
            };
            let places = plan.blocks(1).filter(has_it).map(turned).collect();
            scenery.repeat(places, |scenery| blocks::houses(scenery, &mut Rng::new(design.into())));
        }
        scenery.repeat(upright(0, &is(Use::Square)), |scenery| {
            square::draw(scenery, &mut Rng::new(11));
            bridge::bridge(scenery);
        });
        scenery.repeat(upright(0, &is(Use::Terrace)), |scenery| bridge::terrace(scenery, &mut Rng::new(12)));

        // The first terrace of every three each way has a hall, and the others have houses.
        let has_hall = |block: IVec2| (block + IVec2::Y) % 6 == IVec2::ZERO;
        let on_terrace = vec3(0.0, bridge::DECK_Y, bridge::TERRACE_BACK_M);
        scenery.repeat(upright(0, &|block| is(Use::Terrace)(block) && has_hall(block)), |scenery| {
            scenery.place(on_terrace, 0.0, hall::draw);
        });
        scenery.repeat(upright(0, &|block| is(Use::Terrace)(block) && !has_hall(block)), |scenery| {
            scenery.place(on_terrace, 0.0, |scenery| house::row(scenery, 2.0 * FRONT_M, true, &mut Rng::new(13)));
        });
        let woods = plan.blocks(2).filter(|&block| plan.ring_of(block) == 2).map(turned).collect();
        scenery.repeat(woods, |scenery| blocks::wood(scenery, &mut Rng::new(14)));

        for block in plan.blocks(0).filter(|block| block.cmplt(plan.last).all()) {
            let junction = Shape::floor(Vec2::splat(FRONT_M), Vec2::splat(PITCH_M - FRONT_M), PAVEMENT_Y);
            scenery.collide(junction.at(middle_of(block) * (Vec3::ONE - Vec3::Y)));
        }
    }

    /// A scene's own tables of these names stay as they are.
    fn furnish(&self, capacity: usize, scene: &mut SceneDesc) -> Result<()> {
        let plan = Plan::for_people(capacity);
        for (name, destination) in life::destinations(&plan) {
            scene.destinations.entry(name.to_owned()).or_insert(destination);
        }
        scene.crossings.entry("roads".to_owned()).or_insert(life::crossing(&plan));
        Ok(())
    }

    fn place_names(&self) -> &'static [&'static str] {
        &["streets", "lamps", "masts", "signals", "lanes"]
    }

    fn growing_place_names(&self) -> &'static [&'static str] {
        &["streets"]
    }

    fn places(&self, capacity: usize, name: &str, count: usize) -> Vec<Start> {
        let plan = Plan::for_people(capacity);
        let mut places = match name {
            "lamps" => life::lamps(&plan),
            "masts" => life::masts(&plan),
            "signals" => life::signals(&plan),
            "lanes" => life::lanes(&plan),
            _ => life::people(&plan, count.min(capacity)),
        };
        places.truncate(count);
        places
    }

    fn props(&self) -> &'static [Prop] {
        &[
            ("car", traffic::car),
            ("ice-cream-van", traffic::ice_cream_van),
            ("lane", traffic::lane),
            ("signal", signal::draw),
        ]
    }
}

//! `demo lights`: a crowd at night. Each torch is attached to a hand, and each light rides on a torch.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec3, vec3};
use throng::model::JointId;
use throng::{Atmosphere, Fog, Light, Model, Play, PreparedModel, Scene, Spawn, Transform};

use super::shapes::{capsule, lit, rigid};
use super::torch;
use crate::commands::dice::Dice;
use crate::commands::valley::valley;
use crate::commands::{add_model, floor, wardrobe};
use crate::load::built_in;
use crate::run::{Orbit, Stage};

const TORCHES: usize = 2000;
const FIRE: Vec3 = vec3(1.0, 0.42, 0.11);
/// The crowd stands around a clearing of this radius, with so much ground each.
const CLEARING_M: f32 = 7.0;
const ROOM_M2: f32 = 6.0;
const STONES: usize = 9;

pub fn models() -> Result<Vec<Model>> {
    let mut flame = lit(Vec3::ZERO);
    flame.emissive = vec3(24.0, 5.5, 0.6);
    let stone = (capsule([Vec3::ZERO, Vec3::Y * 4.0], 0.55), lit(vec3(0.5, 0.48, 0.45)));
    Ok(vec![built_in()?, rigid("torch", torch::pieces(flame))?, rigid("standing stone", [stone])?])
}

/// On a sunflower's spiral, shaken, and facing the middle.
fn place(index: usize, dice: &mut Dice) -> Transform {
    let radius_m = (CLEARING_M * CLEARING_M + index as f32 * ROOM_M2 * 2.0 / TAU).sqrt();
    let turn = Quat::from_rotation_y(index as f32 * TAU * 0.381_966);
    let position = turn * Vec3::NEG_Z * radius_m + vec3(dice.within(0.6), 0.0, dice.within(0.6));
    Transform::at(position)
        .with_rotation(turn * Quat::from_rotation_y(dice.within(0.5)))
        .with_scale(1.0 + dice.within(0.07))
}

fn add_bearers(scene: &mut Scene, [person, torch]: [&PreparedModel; 2]) -> Result<()> {
    let (model, dice) = (person.model(), &mut Dice(1));
    let (clips, (hand, grip)) = ([model.clip("Idle")?, model.clip("Wave")?], torch::grip(model)?);
    let grip = grip.with_rotation(grip.rotation * Quat::from_rotation_x(-0.7));
    let bearer = |index| {
        let play = Play::new(clips[usize::from(dice.roll() < 0.4)]).phase(dice.roll()).speed(1.0 + dice.within(0.15));
        Spawn::new(place(index, dice)).playing(play).tinted(wardrobe::clothes(dice))
    };
    let bearers = add_model(scene, person, (0..TORCHES).map(bearer))?;
    wardrobe::vary(scene, model, &bearers)?;
    for (bearer, torch) in bearers.into_iter().zip(add_model(scene, torch, [Spawn::at(Vec3::ZERO); TORCHES])?) {
        scene.attach(torch, bearer, hand, grip)?;
        let color = FIRE * vec3(1.0, 1.15 + dice.within(0.15), 1.4);
        let light =
            scene.add_light(Light::point(torch::FLAME, 2.2 + dice.within(0.6)).colored(color).with_range(3.0))?;
        scene.attach_light(light, torch, JointId::new(0))?;
    }
    Ok(())
}

/// A ring of static models, each with a cold spot at its foot.
fn add_stones(scene: &mut Scene, stone: &PreparedModel) -> Result<()> {
    let outwards = |index: usize| Quat::from_rotation_y(index as f32 * TAU / STONES as f32) * Vec3::Z;
    add_model(scene, stone, (0..STONES).map(|index| Spawn::at(outwards(index) * 4.0)))?;
    for way in (0..STONES).map(outwards) {
        let spot = Light::spot(way * 5.6 + Vec3::Y * 0.1, Vec3::Y * 1.8 - way, 22.0, [0.25, 0.6]);
        scene.add_light(spot.colored(vec3(0.25, 0.5, 1.0)).with_range(7.0))?;
    }
    Ok(())
}

pub fn build(scene: &mut Scene, models: &[PreparedModel]) -> Result<Stage> {
    add_bearers(scene, [&models[0], &models[1]])?;
    add_stones(scene, &models[2])?;
    scene.terrain = Some(valley(Vec2::ZERO, 110.0)?);
    let environment = &mut scene.environment;
    // The sun is well under the horizon, and a moon takes its place.
    environment.set_atmosphere(&Atmosphere::new(vec3(0.5, 0.13, 0.85)))?;
    (environment.sun_direction, environment.sun_light) = (vec3(0.6, -0.7, -0.4), vec3(0.03, 0.045, 0.08));
    (environment.ground, environment.fog) = (Some(floor(20_000.0)), Some(Fog::new(1500.0)));
    environment.shadow_distance_m = None;
    Ok(Stage::still(Orbit::new(vec3(6.0, 5.5, 27.0), vec3(0.0, 1.0, 4.0))))
}

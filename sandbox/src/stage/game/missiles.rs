//! A fixed pool of missiles. Each flies along a parabola, and stays where it lands until its turn comes again.

use std::collections::VecDeque;

use anyhow::Result;
use throng::glam::{Quat, Vec3, Vec3Swizzles};
use throng::{CharacterId, Found, Pending, Region, Scene, Spawn, Transform};

use super::teams::Teams;
use crate::stage::sources::Sources;
use crate::stage::{Stage, add_model};

/// Of one weapon.
pub const MOST_MISSILES: usize = 2048;
const GRAVITY_M_S2: f32 = 9.81;
/// The tangent of the angle above its target at which a missile starts.
const LOFT: f32 = 0.6;
/// It lands on whoever stands this near.
const HIT_RADIUS_M: f32 = 0.6;
/// Room for those, with the fallen and the spent missiles that lie there.
const MOST_NEAR: usize = 32;

struct Flight {
    /// Its index in the pool.
    missile: usize,
    team: u32,
    from: Vec3,
    velocity_m_s: Vec3,
    start_s: f64,
    duration_s: f32,
}

impl Flight {
    fn transform_at(&self, time_s: f64) -> Transform {
        let age_s = ((time_s - self.start_s) as f32).min(self.duration_s);
        let velocity_m_s = self.velocity_m_s - Vec3::Y * GRAVITY_M_S2 * age_s;
        let position = self.from + self.velocity_m_s.midpoint(velocity_m_s) * age_s;
        Transform::at(position).with_rotation(Quat::from_rotation_arc(Vec3::Z, velocity_m_s.normalize_or(Vec3::Z)))
    }
}

pub struct Missiles {
    pool: Vec<CharacterId>,
    scale: f32,
    /// The indices of those that are not in flight, from the one that landed longest ago.
    spent: VecDeque<usize>,
    flights: Vec<Flight>,
    /// The requests for who stands where missiles have landed, each with the teams that shot those.
    landings: VecDeque<(Pending<Found>, Vec<u32>)>,
}

impl Missiles {
    pub fn new(stage: &mut Stage, sources: &Sources, model: &str, wanted: usize) -> Result<Self> {
        let source = sources.model(model)?;
        let spawns = (0..wanted.min(MOST_MISSILES)).map(|_| Spawn::at(Vec3::ZERO));
        let pool = add_model(&mut stage.scene, &source.loaded.prepared, spawns)?;
        pool.iter().try_for_each(|&missile| stage.scene.set_hidden(missile, true))?;
        Ok(Self {
            spent: (0..pool.len()).collect(),
            pool,
            scale: source.desc.scale.unwrap_or(1.0),
            flights: Vec::new(),
            landings: VecDeque::new(),
        })
    }

    /// Shoots at the floor near `to`. While all missiles are in flight, it does nothing.
    pub fn launch(&mut self, scene: &mut Scene, [from, to]: [Vec3; 2], team: u32, time_s: f64) -> Result<()> {
        let Some(missile) = self.spent.pop_front() else { return Ok(()) };
        let above = to + 2.0 * Vec3::Y;
        let drop_m = scene.level().and_then(|level| level.cast_ray(above, Vec3::NEG_Y, 100.0));
        let offset = drop_m.map_or(to, |drop_m| above - Vec3::Y * drop_m) - from;
        let duration_s = (2.0 * LOFT * offset.xz().length().max(0.1) / GRAVITY_M_S2).sqrt();
        let velocity_m_s = offset / duration_s + Vec3::Y * 0.5 * GRAVITY_M_S2 * duration_s;
        self.flights.push(Flight { missile, team, from, velocity_m_s, start_s: time_s, duration_s });
        Ok(scene.set_hidden(self.pool[missile], false)?)
    }

    /// Moves those in flight. Returns the enemies on whom any have been found to land.
    pub fn fly(&mut self, scene: &mut Scene, teams: &Teams, time_s: f64) -> Result<Vec<CharacterId>> {
        for flight in &self.flights {
            scene.set_transform(self.pool[flight.missile], flight.transform_at(time_s).with_scale(self.scale))?;
        }
        let (mut places, mut shot_by) = (Vec::new(), Vec::new());
        for flight in self.flights.extract_if(.., |flight| time_s >= flight.start_s + f64::from(flight.duration_s)) {
            places.push(Region::Sphere { center: flight.transform_at(time_s).position, radius_m: HIT_RADIUS_M });
            shot_by.push(flight.team);
            self.spent.push_back(flight.missile);
        }
        if !places.is_empty() {
            self.landings.push_back((scene.find_within(&places, MOST_NEAR * places.len())?, shot_by));
        }
        let mut victims = Vec::new();
        while let Some((asked, shot_by)) = self.landings.pop_front_if(|(asked, _)| asked.get().is_some()) {
            let Some(Ok(found)) = asked.get() else { continue };
            for (index, team) in shot_by.into_iter().enumerate() {
                let near = found.characters(index, scene);
                victims.extend(near.into_iter().find(|&one| teams.of_enemy(one, team, scene).is_some()));
            }
        }
        Ok(victims)
    }
}

//! A crowd that goes round its position.

use std::f32::consts::{FRAC_PI_2, TAU};

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::{CharacterId, Scene, Steering};

use super::formation::DEFAULT_LANE_M;
use super::gaits::{AnimatedGroup, StartState};
use crate::desc::{CrowdDesc, Formation};
use crate::random::Rng;
use crate::stage::controller::{Controller, FrameInput};

struct Runner {
    character: CharacterId,
    /// Its first place, relative to the middle.
    start: Vec3,
    speed_m_s: f32,
}

pub struct Laps {
    middle: Vec3,
    runners: Vec<Runner>,
}

impl Laps {
    pub fn start(scene: &mut Scene, desc: &CrowdDesc, groups: &[AnimatedGroup], rng: &mut Rng) -> Result<Self> {
        let (first_m, lane_m) = match desc.formation {
            Formation::Rings { radius_m, lane_m, .. } => (radius_m, lane_m.unwrap_or(DEFAULT_LANE_M)),
            _ => (0.0, DEFAULT_LANE_M),
        };
        let middle = desc.position;
        let mut runners = Vec::new();
        for group in groups {
            for &character in &group.characters {
                let start = (scene.transform(character)?.position - middle).with_y(0.0);
                let lane = ((start.length() - first_m) / lane_m).round() as usize;
                let speed_m_s = desc.laps_m_s[lane % desc.laps_m_s.len()];
                scene.set_rotation(
                    character,
                    Quat::from_rotation_y(start.x.atan2(start.z) + FRAC_PI_2.copysign(speed_m_s)),
                )?;
                scene.start_graph(character, &group.locomotion.graph(StartState::Moving).graph, rng.unit())?;
                runners.push(Runner { character, start, speed_m_s });
            }
        }
        Ok(Self { middle, runners })
    }
}

impl Controller for Laps {
    /// Each runner chases a point that goes round a little ahead of it.
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        for &Runner { character, start, speed_m_s } in &self.runners {
            let gone_m = (input.time.as_secs_f64() + 0.6) * f64::from(speed_m_s);
            let turn = Quat::from_rotation_y((gone_m / f64::from(start.length().max(0.1)) % f64::from(TAU)) as f32);
            scene.steer(
                character,
                Steering::goal(self.middle + turn * start, speed_m_s.abs()).acceleration(7.0).radius(0.0),
            )?;
        }
        Ok(())
    }
}

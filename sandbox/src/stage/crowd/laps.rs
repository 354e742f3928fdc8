//! A crowd that goes round its position.

use std::f32::consts::{FRAC_PI_2, TAU};

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::{CharacterId, Scene, Steering};

use super::formation::LANE_M;
use super::gaits::{Opening, Repertoire};
use crate::desc::{CrowdDesc, Formation};
use crate::dice::Dice;
use crate::stage::{Cue, Director};

struct Runner {
    character: CharacterId,
    /// From the middle.
    start: Vec3,
    speed_m_s: f32,
}

pub struct Laps {
    middle: Vec3,
    runners: Vec<Runner>,
}

impl Laps {
    pub fn start(
        scene: &mut Scene,
        desc: &CrowdDesc,
        casts: &[(Repertoire, Vec<CharacterId>)],
        dice: &mut Dice,
    ) -> Result<Self> {
        let (first_m, lane_m) = match desc.formation {
            Formation::Rings { radius_m, lane_m, .. } => (radius_m, lane_m.unwrap_or(LANE_M)),
            _ => (0.0, LANE_M),
        };
        let (middle, mut runners) = (desc.position, Vec::new());
        for (repertoire, &character) in casts.iter().flat_map(|(of, cast)| cast.iter().map(move |it| (of, it))) {
            let start = (scene.transform(character)?.position - middle).with_y(0.0);
            let lane = ((start.length() - first_m) / lane_m).round() as usize;
            let speed_m_s = desc.laps_m_s[lane % desc.laps_m_s.len()];
            scene.set_rotation(
                character,
                Quat::from_rotation_y(start.x.atan2(start.z) + FRAC_PI_2.copysign(speed_m_s)),
            )?;
            scene.start_graph(character, repertoire.graph(Opening::Moving), dice.roll())?;
            runners.push(Runner { character, start, speed_m_s });
        }
        Ok(Self { middle, runners })
    }
}

impl Director for Laps {
    /// Each chases a point that goes round a little ahead of it.
    fn direct(&mut self, scene: &mut Scene, cue: Cue) -> Result<()> {
        for &Runner { character, start, speed_m_s } in &self.runners {
            let gone_m = (cue.time.as_secs_f64() + 0.6) * f64::from(speed_m_s);
            let turn = Quat::from_rotation_y((gone_m / f64::from(start.length().max(0.1)) % f64::from(TAU)) as f32);
            scene.steer(
                character,
                Steering::goal(self.middle + turn * start, speed_m_s.abs()).acceleration(7.0).radius(0.0),
            )?;
        }
        Ok(())
    }
}

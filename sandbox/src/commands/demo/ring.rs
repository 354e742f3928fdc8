//! People who go round the origin in lanes.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::graph::{Graph, GraphDesc};
use throng::{CharacterId, PreparedModel, Scene, Spawn, Steering, Transform};

use super::states::GRAPH;
use crate::commands::dice::Dice;
use crate::commands::{add_model, wardrobe};
use crate::run::{Cue, Director};

const LANE_M: f32 = 1.2;

struct Runner {
    character: CharacterId,
    start: Vec3,
    speed_m_s: f32,
}

pub struct Ring(Vec<Runner>);

impl Ring {
    /// Each lane has a speed, and someone every `gap_m`.
    pub fn new(
        scene: &mut Scene,
        person: &PreparedModel,
        inner_m: f32,
        speeds_m_s: &[f32],
        gap_m: f32,
    ) -> Result<Self> {
        let (dice, mut starts) = (&mut Dice(7), Vec::new());
        for (lane, &speed_m_s) in speeds_m_s.iter().enumerate() {
            let radius_m = inner_m + LANE_M * lane as f32;
            let count = (TAU * radius_m / gap_m) as usize;
            for at in 0..count {
                let turn = Quat::from_rotation_y((at as f32 + 0.5 * dice.roll()) * TAU / count as f32);
                starts.push((Transform::at(turn * Vec3::NEG_X * radius_m).with_rotation(turn), speed_m_s));
            }
        }
        let spawns = starts.iter().map(|&(start, _)| Spawn::new(start).tinted(wardrobe::clothes(dice)));
        let (characters, graph) =
            (add_model(scene, person, spawns)?, Graph::new(person.model(), &GraphDesc::from_toml(GRAPH)?)?);
        wardrobe::vary(scene, person.model(), &characters)?;
        characters.iter().try_for_each(|&character| scene.start_graph(character, &graph, dice.roll()))?;
        let runner = |(character, (start, speed_m_s)): (_, (Transform, _))| Runner {
            character,
            start: start.position,
            speed_m_s,
        };
        Ok(Self(characters.into_iter().zip(starts).map(runner).collect()))
    }

    pub fn characters(&self) -> Vec<CharacterId> {
        self.0.iter().map(|runner| runner.character).collect()
    }
}

impl Director for Ring {
    /// Each chases a point that goes round a little ahead of it.
    fn direct(&mut self, scene: &mut Scene, cue: Cue) -> Result<()> {
        for &Runner { character, start, speed_m_s } in &self.0 {
            let gone_m = (cue.time.as_secs_f64() + 0.6) * f64::from(speed_m_s);
            let turn = Quat::from_rotation_y((gone_m / f64::from(start.length()) % f64::from(TAU)) as f32);
            scene.steer(character, Steering::goal(turn * start, speed_m_s).acceleration(7.0).radius(0.0))?;
        }
        Ok(())
    }
}

//! Raises and lowers what shows a gate or an obstacle, as a portcullis is.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;
use throng::{CharacterId, Scene};

/// The time that it takes to go all the way.
const TRAVEL_S: f32 = 1.5;

#[derive(Clone, Deserialize, Serialize)]
pub struct Lift {
    /// Its position while it is in the way.
    lowest: Vec3,
    rise_m: f32,
    /// How far up it is, from 0 to 1, at `time_s` on the scene's clock.
    share: f32,
    time_s: f32,
}

impl Lift {
    pub fn new(lowest: Vec3, rise_m: f32, is_closed: bool) -> Self {
        Self { lowest, rise_m, share: f32::from(!is_closed), time_s: 0.0 }
    }

    /// Moves it by the time that has passed since the last call.
    pub fn step(&mut self, scene: &mut Scene, block: CharacterId, is_closed: bool) -> Result<()> {
        let now_s = scene.time().as_secs_f32();
        let travel = (now_s - std::mem::replace(&mut self.time_s, now_s)) / TRAVEL_S;
        self.share = (self.share + if is_closed { -travel } else { travel }).clamp(0.0, 1.0);
        let position = self.lowest + Vec3::Y * self.rise_m * self.share;
        if scene.position(block)? != position {
            scene.set_position(block, position)?;
        }
        Ok(())
    }
}

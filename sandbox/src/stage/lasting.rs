//! Changes that last: their bools hold for whoever is in their region, which may move, and for nobody else.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;
use throng::{Region, Scene};

use crate::desc::{ChangeDesc, RegionDesc};

const EVERYWHERE: Region = Region::Sphere { center: Vec3::ZERO, radius_m: 1e9 };

/// Regions are tested in every second tick. Each test is a pass over all characters on the device.
const INTERVAL_S: f32 = 0.03;

#[derive(Clone, Deserialize, Serialize)]
struct Running {
    since_s: f32,
    region: RegionDesc,
    change: ChangeDesc,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct LastingChanges {
    running: Vec<Running>,
    next_test_s: f32,
}

impl LastingChanges {
    pub fn start(&mut self, since_s: f32, region: &RegionDesc, change: &ChangeDesc) {
        self.running.push(Running { since_s, region: region.clone(), change: change.clone() });
        self.next_test_s = since_s;
    }

    pub fn run(&mut self, scene: &mut Scene, now_s: f32) -> Result<()> {
        if now_s < self.next_test_s {
            return Ok(());
        }
        self.next_test_s = now_s + INTERVAL_S;
        // All are undone before any is done again, so that two may share a bool.
        for (name, &value) in self.running.iter().flat_map(|running| &running.change.bools) {
            scene.set_bool_within(EVERYWHERE, name, !value)?;
        }
        self.running.retain(|running| running.change.for_s.is_some_and(|for_s| now_s < running.since_s + for_s));
        for Running { since_s, region, change } in &self.running {
            let region = region.moved(change.motion(now_s - since_s))?;
            change.bools.iter().try_for_each(|(name, &value)| scene.set_bool_within(region, name, value))?;
        }
        Ok(())
    }
}

//! Changes to everyone in a region: those of a moment, and those that last.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;
use throng::{Region, Scene, SceneError};

use crate::desc::{At, ChangeDesc, RegionDesc};

const EVERYWHERE: Region = Region::Sphere { center: Vec3::ZERO, radius_m: 1e9 };

/// Regions are tested in every second tick. Each test is a pass over all characters on the device.
const INTERVAL_S: f32 = 0.03;

/// What is made of the outcome of setting a parameter.
type Leniency = fn(Result<(), SceneError>) -> Result<(), SceneError>;

/// It is no mistake that nobody has a parameter, once all who had it have left.
fn if_anyone(outcome: Result<(), SceneError>) -> Result<(), SceneError> {
    match outcome {
        Err(SceneError::InNoGraph { .. }) => Ok(()),
        other => other,
    }
}

/// Tries each change where nobody is, so that a wrong name shows before its time comes. Names can be judged only if
/// `all_graphs_run`, which that of an empty crowd does not.
pub(super) fn check(scene: &mut Scene, region: &RegionDesc, all_graphs_run: bool) -> Result<()> {
    let nowhere = Region::Sphere { center: Vec3::Y * -1e6, radius_m: 0.0 };
    let leniency: Leniency = if all_graphs_run { std::convert::identity } else { if_anyone };
    for (index, change) in region.changes.iter().enumerate() {
        apply_with(scene, nowhere, change, leniency).at(&["changes", &index.to_string()])?;
    }
    Ok(())
}

pub(super) fn apply(scene: &mut Scene, region: Region, change: &ChangeDesc) -> Result<()> {
    apply_with(scene, region, change, if_anyone)
}

fn apply_with(scene: &mut Scene, region: Region, change: &ChangeDesc, leniency: Leniency) -> Result<()> {
    change.floats.iter().try_for_each(|(name, &value)| leniency(scene.set_float_within(region, name, value)))?;
    change.bools.iter().try_for_each(|(name, &value)| leniency(scene.set_bool_within(region, name, value)))?;
    change.trigger.iter().try_for_each(|name| leniency(scene.trigger_within(region, name)))?;
    if change.impulse != Vec3::ZERO || change.outwards != 0.0 {
        scene.apply_impulse_within(region, change.impulse, change.outwards)?;
    }
    Ok(())
}

#[derive(Clone, Deserialize, Serialize)]
struct Running {
    since_s: f32,
    region: RegionDesc,
    change: ChangeDesc,
}

/// Their bools hold for whoever is in their regions, which may move, and for nobody else.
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
            if_anyone(scene.set_bool_within(EVERYWHERE, name, !value))?;
        }
        self.running.retain(|running| running.change.for_s.is_some_and(|for_s| now_s < running.since_s + for_s));
        for Running { since_s, region, change } in &self.running {
            let region = region.moved(change.motion(now_s - since_s))?;
            change.bools.iter().try_for_each(|(name, &value)| if_anyone(scene.set_bool_within(region, name, value)))?;
        }
        Ok(())
    }
}

//! What a description has happen at given times: orders, gates and obstacles that change, and changes in regions.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;
use throng::navigation::{Group, GroupId, ObstacleId, Order, Zone};
use throng::{CharacterId, Region, Scene};

use super::cues::Cues;
use super::lasting::LastingChanges;
use super::lift::Lift;
use crate::desc::{At, ChangeDesc, RegionDesc};

#[derive(Clone, Deserialize, Serialize)]
pub enum Action {
    Order {
        group: GroupId,
        settings: Group,
        order: Order,
    },
    /// Changes the barrier at this index.
    Toggle(usize),
    Change {
        name: String,
        region: RegionDesc,
        index: usize,
    },
}

#[derive(Clone, Deserialize, Serialize)]
pub enum BarrierKind {
    Gate(String),
    /// It has a handle while it is in the way.
    Obstacle(Zone, Option<ObstacleId>),
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Barrier {
    pub kind: BarrierKind,
    /// What shows it.
    pub block: CharacterId,
    pub is_closed: bool,
    /// `None` for one that is hidden while it is out of the way.
    #[serde(default)]
    pub lift: Option<Lift>,
}

impl Barrier {
    pub fn set(&mut self, scene: &mut Scene, is_closed: bool) -> Result<()> {
        self.is_closed = is_closed;
        scene.set_hidden(self.block, !is_closed && self.lift.is_none())?;
        match &mut self.kind {
            BarrierKind::Gate(name) => scene.set_gate(name, !is_closed)?,
            BarrierKind::Obstacle(zone, id) => {
                id.take().into_iter().try_for_each(|id| scene.remove_obstacle(id))?;
                *id = is_closed.then(|| scene.add_obstacle(*zone)).transpose()?;
            }
        }
        Ok(())
    }

    /// Shows what a controller has done to a gate, and moves one that is lifted.
    fn follow(&mut self, scene: &mut Scene) -> Result<()> {
        if let BarrierKind::Gate(name) = &self.kind
            && scene.is_gate_open(name)? == self.is_closed
        {
            self.set(scene, !self.is_closed)?;
        }
        self.lift.iter_mut().try_for_each(|lift| lift.step(scene, self.block, self.is_closed))
    }
}

/// A snapshot keeps this too.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Timeline {
    /// Each with its time in seconds, from the latest.
    waiting: Vec<(f32, Action)>,
    pub barriers: Vec<Barrier>,
    pub cues: Cues<Action>,
    lasting: LastingChanges,
}

impl Timeline {
    /// Actions of one time happen in the order in which they were added.
    pub fn add(&mut self, at_s: f32, action: Action) {
        self.waiting.insert(self.waiting.partition_point(|&(other_s, _)| other_s > at_s), (at_s, action));
    }

    /// As [`add`](Self::add), but with a `cue` the time counts from whenever that comes.
    pub fn add_after(&mut self, cue: Option<&str>, at_s: f32, action: Action) {
        match cue {
            Some(cue) => self.cues.add(cue, at_s, action),
            None => self.add(at_s, action),
        }
    }

    /// Does all that is due by the scene's time.
    pub fn run(&mut self, scene: &mut Scene) -> Result<()> {
        let now_s = scene.time().as_secs_f32() + 1e-4;
        self.cues.take_due(now_s).into_iter().for_each(|(at_s, action)| self.add(at_s, action));
        while let Some((at_s, action)) = self.waiting.pop_if(|(at_s, _)| *at_s <= now_s) {
            match action {
                Action::Order { group, settings, order } => {
                    scene.set_group(group, settings)?;
                    scene.order(group, order)?;
                }
                Action::Toggle(index) => {
                    let barrier = &mut self.barriers[index];
                    barrier.set(scene, !barrier.is_closed)?;
                }
                Action::Change { name, region, index } => {
                    apply(scene, region.region()?, &region.changes[index]).at(&[
                        "regions",
                        &name,
                        "changes",
                        &index.to_string(),
                    ])?;
                    if region.changes[index].for_s.is_some() {
                        self.lasting.start(at_s, &region, &region.changes[index]);
                    }
                }
            }
        }
        self.barriers.iter_mut().try_for_each(|barrier| barrier.follow(scene))?;
        self.lasting.run(scene, now_s)
    }
}

/// Tries each change where nobody is, so that a wrong name shows before its time comes.
pub(super) fn check_changes(scene: &mut Scene, region: &RegionDesc) -> Result<()> {
    let nowhere = Region::Sphere { center: Vec3::Y * -1e6, radius_m: 0.0 };
    let mut changes = region.changes.iter().enumerate();
    changes.try_for_each(|(index, change)| apply(scene, nowhere, change).at(&["changes", &index.to_string()]))
}

fn apply(scene: &mut Scene, region: Region, change: &ChangeDesc) -> Result<()> {
    change.floats.iter().try_for_each(|(name, &value)| scene.set_float_within(region, name, value))?;
    change.bools.iter().try_for_each(|(name, &value)| scene.set_bool_within(region, name, value))?;
    change.trigger.iter().try_for_each(|name| scene.trigger_within(region, name))?;
    if change.impulse != Vec3::ZERO || change.outwards != 0.0 {
        scene.apply_impulse_within(region, change.impulse, change.outwards)?;
    }
    Ok(())
}

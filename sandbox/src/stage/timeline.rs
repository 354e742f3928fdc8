//! What a description has happen at given times: orders, gates, crossings and obstacles that change, and changes in regions.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::navigation::{Group, GroupId, ObstacleId, Order, Zone};
use throng::{CharacterId, Scene};

use super::changes::{self, LastingChanges};
use super::cues::Cues;
use super::lift::Lift;
use crate::desc::{At, CrossingDesc, RegionDesc};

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
    /// Each with its name, and whether it is open.
    pub crossings: Vec<(String, CrossingDesc, bool)>,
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
        for (name, crossing, is_open) in &mut self.crossings {
            if crossing.is_open_at(scene.time().as_secs_f64() + 1e-4) != *is_open {
                *is_open ^= true;
                scene.set_crossing(name, *is_open)?;
            }
        }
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
                    changes::apply(scene, region.region()?, &region.changes[index]).at(&[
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

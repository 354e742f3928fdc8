//! Where walkers come from.

use serde::{Deserialize, Serialize};

use super::group::Walking;
use crate::animation::graph::Graph;
use crate::animation::ik::Ik;
use crate::scene::actors::SharedTables;
use crate::scene::handles::{GroupId, ModelId};
use crate::world::zone::Zone;

/// Spawns members of a group at a steady rate, at random places on the floor of a zone.
///
/// Each stays unseen until there is room for it, and then has an event of the kind [`Entered`](crate::EventKind::Entered). While
/// many wait, or the scene is full, the source makes no more.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[must_use]
pub struct Source {
    pub(crate) model: ModelId,
    pub(super) zone: Zone,
    pub(super) group: GroupId,
    pub(super) per_s: f32,
    pub(super) total: u64,
    pub(super) walking: Walking,
    pub(super) speed_spread: f32,
    pub(super) scale: f32,
    pub(super) seed: u32,
    #[serde(skip)]
    pub(crate) graph: Option<Graph>,
    #[serde(skip)]
    pub(crate) ik: Option<Ik>,
    /// Goals of `ik` by name, with the heights at which they aim.
    pub(super) aims_at_enemy: Vec<(String, f32)>,
}

impl Source {
    /// So many a second, for ever. They walk at 1.34 m/s, give or take a ninth.
    pub fn new(model: ModelId, zone: Zone, group: GroupId, per_s: f32) -> Self {
        let walking = Walking::at(1.34);
        Self {
            model,
            zone,
            group,
            per_s,
            total: u64::MAX,
            walking,
            speed_spread: 0.11,
            scale: 1.0,
            seed: 0,
            graph: None,
            ik: None,
            aims_at_enemy: Vec::new(),
        }
    }

    pub(in crate::scene) fn tables(&self) -> impl Iterator<Item = SharedTables> + use<> {
        self.graph.clone().map(SharedTables::Graph).into_iter().chain(self.ik.clone().map(SharedTables::Ik))
    }

    /// Stops after so many.
    pub fn total(self, total: u64) -> Self {
        Self { total, ..self }
    }

    /// How they walk. Each one's speed differs from this one's by up to the share `speed_spread`.
    pub fn walking(self, walking: Walking, speed_spread: f32) -> Self {
        Self { walking, speed_spread, ..self }
    }

    /// Starts this graph on each, at a random phase.
    pub fn graph(self, graph: &Graph) -> Self {
        Self { graph: Some(graph.clone()), ..self }
    }

    /// Gives each these IK goals.
    pub fn ik(self, ik: &Ik) -> Self {
        Self { ik: Some(ik.clone()), ..self }
    }

    /// Has one of those goals [aim at the nearest enemy](crate::Scene::aim_at_enemy).
    pub fn aim_at_enemy(mut self, goal: &str, height_m: f32) -> Self {
        self.aims_at_enemy.push((goal.to_owned(), height_m));
        self
    }

    /// Metres in a unit of the model. Default 1.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Gives other places, speeds and looks.
    pub fn seeded(self, seed: u32) -> Self {
        Self { seed, ..self }
    }
}

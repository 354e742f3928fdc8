//! What a navigation mesh is made from, beside triangles: the size of those who walk, and the areas.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::world::zone::Zone;

/// Who a level's walkable surface is made for. The default is a person.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct WalkerShape {
    /// How far their centres keep from walls and ledges. A passage of three times this is always open. Default 0.25.
    pub radius_m: f32,
    /// The headroom that they need. Default 1.8.
    pub height_m: f32,
    /// The highest step that they take, up or down. It is at most a third of their height. Default 0.4.
    pub step_m: f32,
    /// The steepest slope that they walk on, up to 1.05 (60 degrees). Default 0.8 (46 degrees).
    pub slope_rad: f32,
}

impl Default for WalkerShape {
    fn default() -> Self {
        Self { radius_m: 0.25, height_m: 1.8, step_m: 0.4, slope_rad: 0.8 }
    }
}

/// A part of a level whose cost can change while a scene runs. The mesh is cut along its sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Area {
    pub zone: Zone,
    pub is_gate: bool,
}

impl Area {
    /// A closed gate keeps walkers' centres a radius away, as a wall does, and stops those whose heads it would meet.
    pub(super) fn widened_zone(&self, shape: &WalkerShape) -> Zone {
        if !self.is_gate {
            return self.zone;
        }
        let lower = Vec3::Y * (shape.height_m - shape.step_m);
        Zone { center: self.zone.center - 0.5 * lower, size_m: self.zone.size_m + lower, ..self.zone }
            .widened(shape.radius_m)
    }
}

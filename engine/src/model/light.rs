//! Lights that come with a model.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::JointId;

/// A light at a joint's origin, shining along the joint's -Z.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Light {
    /// For messages.
    pub name: String,
    /// What it rides on.
    pub joint: JointId,
    /// Its shape.
    pub kind: LightKind,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// The distance at which it has faded out, if it ever does.
    pub range_m: Option<f32>,
}

impl Light {
    /// A white light without a range.
    pub fn new(joint: JointId, kind: LightKind, intensity: f32) -> Self {
        Self { name: String::new(), joint, kind, color: Vec3::ONE, intensity, range_m: None }
    }
}

/// The shapes of glTF's punctual lights.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays.
    Directional,
    /// Equal in all directions.
    Point,
    /// A cone.
    Spot {
        /// The angle from the axis at which it starts to fade.
        inner_rad: f32,
        /// The angle from the axis at which it is dark.
        outer_rad: f32,
    },
}

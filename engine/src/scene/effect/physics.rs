//! What particles, bodies and cloth move in.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{ForceField, MAX_COLLIDERS, MAX_FIELDS, Obstacle, World};

use super::ranges::{amount, extents, length, signed, vector};
use crate::SceneError;
use crate::scene::error::{direction, require};

/// It is checked when it is drawn, and may change between frames.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Physics {
    /// In m/s². Default 9.81 down.
    pub gravity: Vec3,
    /// The air's velocity, which drag pulls things towards.
    pub wind: Vec3,
    /// How much the wind on cloth varies, as a share of its speed. Default 0.5.
    pub gustiness: f32,
    /// Whether there is ground to collide with: the scene's terrain, or else y = 0. Default on.
    pub floor: bool,
    /// For particles and bodies; at most 32.
    pub colliders: Vec<Collider>,
    /// For particles and bodies; at most 16.
    pub fields: Vec<Field>,
}

/// A solid that nothing moves, and that is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "super::tagged::ColliderTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Collider {
    Sphere { center: Vec3, radius_m: f32 },
    Capsule { from: Vec3, to: Vec3, radius_m: f32 },
    Box { center: Vec3, size_m: Vec3, rotation: Quat },
}

/// An acceleration, in m/s², that fades evenly from its centre to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "super::tagged::FieldTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Field {
    /// Towards the centre, or away from it if `pull` is negative.
    Attractor { center: Vec3, radius_m: f32, pull: f32 },
    /// `whirl` goes anticlockwise about the axis, and `pull` towards it.
    Vortex { center: Vec3, radius_m: f32, axis: Vec3, whirl: f32, pull: f32 },
}

impl Default for Physics {
    fn default() -> Self {
        let (wind, colliders, fields) = Default::default();
        Self { gravity: Vec3::NEG_Y * 9.81, wind, gustiness: 0.5, floor: true, colliders, fields }
    }
}

impl Collider {
    pub(super) fn pack(self) -> Result<Obstacle, SceneError> {
        let (center, rotation, size_m, radius_m) = match self {
            Self::Sphere { center, radius_m } => (center, Quat::IDENTITY, Vec3::ZERO, radius_m),
            Self::Capsule { from, to, radius_m } => {
                vector("a collider's from", from).and(vector("a collider's to", to))?;
                let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
                (from.midpoint(to), turn, Vec3::Y * from.distance(to), radius_m)
            }
            Self::Box { center, size_m, rotation } => (center, rotation, size_m, 0.0),
        };
        vector("a collider's center", center)?;
        extents("a collider's size_m", size_m).and(amount("a collider's radius_m", radius_m))?;
        require(rotation.length_squared().is_normal(), "a collider's rotation", "finite and not zero", rotation)?;
        Ok(Obstacle { center, radius_m, rotation: rotation.normalize().into(), half_m: size_m / 2.0, pad: 0 })
    }
}

impl Field {
    pub(super) fn pack(self) -> Result<ForceField, SceneError> {
        let (center, radius_m, axis, whirl, pull) = match self {
            Self::Attractor { center, radius_m, pull } => (center, radius_m, Vec3::ZERO, 0.0, pull),
            Self::Vortex { center, radius_m, axis, whirl, pull } => {
                direction("a field's axis", axis).map(|()| (center, radius_m, axis.normalize(), whirl, pull))?
            }
        };
        vector("a field's center", center).and(length("a field's radius_m", radius_m))?;
        signed("a field's whirl", whirl).and(signed("a field's pull", pull))?;
        Ok(ForceField { center, radius_m, axis, pull, whirl, ..ForceField::default() })
    }
}

impl Physics {
    /// Whether it can be simulated. Each frame that has particles, bodies or cloth asks this too.
    pub fn check(&self) -> Result<(), SceneError> {
        self.pack().map(drop)
    }

    /// Checked, and without the frame's ticks.
    pub(crate) fn pack(&self) -> Result<World, SceneError> {
        let (colliders, fields) = (self.colliders.len(), self.fields.len());
        vector("gravity", self.gravity).and(vector("wind", self.wind)).and(amount("gustiness", self.gustiness))?;
        require(colliders <= MAX_COLLIDERS as usize, "the number of colliders", "at most 32", colliders)?;
        require(fields <= MAX_FIELDS as usize, "the number of fields", "at most 16", fields)?;
        let mut world = World {
            gravity: self.gravity,
            wind: self.wind,
            gustiness: self.gustiness,
            has_floor: self.floor.into(),
            obstacle_count: colliders as u32,
            field_count: fields as u32,
            ..World::default()
        };
        world
            .obstacles
            .iter_mut()
            .zip(&self.colliders)
            .try_for_each(|(to, from)| from.pack().map(|packed| *to = packed))?;
        world.fields.iter_mut().zip(&self.fields).try_for_each(|(to, from)| from.pack().map(|packed| *to = packed))?;
        Ok(world)
    }
}

//! What particles, bodies and cloth move in.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{MAX_COLLIDERS, MAX_FIELDS, TICKS_PER_S, World};

use super::collider::Collider;
use super::field::Field;
use super::ranges::{amount, vector};
use crate::scene::error::{SceneError, require};

/// The world that particles, bodies and cloth move in. It is checked when it is drawn, and may change between frames.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Physics {
    /// The acceleration of free fall, in m/s². Default 9.81 down.
    pub gravity: Vec3,
    /// The air's velocity, which drag pulls things towards.
    pub wind: Vec3,
    /// How much the wind on cloth varies, as a share of its speed. Default 0.5.
    pub gustiness: f32,
    /// Whether there is ground to collide with: the scene's terrain, or else y = 0. Default on.
    pub floor: bool,
    /// The solids that particles and bodies collide with; at most 32.
    pub colliders: Vec<Collider>,
    /// The force fields that act on particles and bodies; at most 16.
    pub fields: Vec<Field>,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            gravity: Vec3::NEG_Y * 9.81,
            wind: Vec3::ZERO,
            gustiness: 0.5,
            floor: true,
            colliders: Vec::new(),
            fields: Vec::new(),
        }
    }
}

/// The factor by which linear drag multiplies a speed in one tick.
pub(super) fn damping_per_tick(drag_per_s: f32) -> f32 {
    (-drag_per_s / TICKS_PER_S as f32).exp()
}

/// A scene's physics as the kernels take it. It is checked and packed again only when it has changed.
#[derive(Clone, Default)]
pub(crate) struct PackedPhysics {
    source: Option<Physics>,
    pub world: World,
}

impl PackedPhysics {
    pub fn follow(&mut self, physics: &Physics) -> Result<(), SceneError> {
        if self.source.as_ref() != Some(physics) {
            *self = Self { world: physics.pack()?, source: Some(physics.clone()) };
        }
        Ok(())
    }
}

impl Physics {
    /// Checks that it can be simulated, as each frame with particles, bodies or cloth does.
    pub fn check(&self) -> Result<(), SceneError> {
        self.pack().map(drop)
    }

    /// Checks it, and packs it for the kernels. A frame fills in its own ticks.
    pub(crate) fn pack(&self) -> Result<World, SceneError> {
        let colliders = self.colliders.len();
        let fields = self.fields.len();
        vector("gravity", self.gravity)?;
        vector("wind", self.wind)?;
        amount("gustiness", self.gustiness)?;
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
        for (packed, collider) in world.obstacles.iter_mut().zip(&self.colliders) {
            *packed = collider.pack()?;
        }
        for (packed, field) in world.fields.iter_mut().zip(&self.fields) {
            *packed = field.pack()?;
        }
        Ok(world)
    }
}

//! Rigid bodies.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{self, BodyRecord};

use super::physics::damping_per_tick;
use super::ranges::{amount, divisor, fraction, vector};
use crate::scene::error::{SceneError, require};

/// A rigid body. It is a solid sphere around a character's origin, whatever its model looks like and however it is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Body {
    /// The sphere's radius. Default 0.5.
    pub radius_m: f32,
    /// Its mass. Default 1.
    pub mass_kg: f32,
    /// The share of its speed that a bounce leaves. Two bodies take the lesser of theirs. Default 0.4.
    pub restitution: f32,
    /// The coefficient of Coulomb friction. Two bodies take the geometric mean of theirs. Default 0.5.
    pub friction: f32,
    /// Linear drag: its speed relative to the wind falls by a factor of e in 1 / this seconds.
    pub drag_per_s: f32,
    /// The same drag on its spin, which is what stops it from rolling. Default 0.5.
    pub spin_drag_per_s: f32,
    /// Whether nothing but the host moves it.
    pub is_static: bool,
    /// Its velocity at the start.
    pub velocity: Vec3,
    /// Its angular velocity at the start, in radians a second about the vector's direction.
    pub spin: Vec3,
    /// A spring that holds it; `None` for a free body.
    pub spring: Option<Spring>,
    /// How it is stepped. Default semi-implicit Euler.
    pub integrator: Integrator,
}

/// How a body's velocity and position are stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Integrator {
    /// Each step moves it by the new velocity. Energy stays bounded, and a bouncing body loses a little.
    #[default]
    SemiImplicitEuler,
    /// Each step moves it by the old velocity. Springs and orbits gain energy, so use it only to show that.
    ExplicitEuler,
    /// Velocity Verlet: exact in free fall, and of second order. It evaluates the forces twice in a step.
    Verlet,
}

/// Pulls a body towards a point, in proportion to its distance.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spring {
    /// The point that it pulls towards, in the world.
    pub anchor: Vec3,
    /// The spring constant, in newtons a metre. A step of 1/60 s allows at most 3,600 for each kilogram.
    pub stiffness: f32,
}

impl Spring {
    /// A spring to `anchor`, with a `stiffness` in newtons a metre.
    pub fn new(anchor: Vec3, stiffness: f32) -> Self {
        Self { anchor, stiffness }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(0.5, 1.0)
    }
}

impl Body {
    /// A free body at rest.
    pub fn new(radius_m: f32, mass_kg: f32) -> Self {
        Self {
            radius_m,
            mass_kg,
            restitution: 0.4,
            friction: 0.5,
            drag_per_s: 0.0,
            spin_drag_per_s: 0.5,
            is_static: false,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            spring: None,
            integrator: Integrator::default(),
        }
    }

    /// Checks it, and packs it for the kernels. The scene fills in the record's character, position and rotation.
    pub(crate) fn pack(&self) -> Result<BodyRecord, SceneError> {
        let Self { radius_m, mass_kg, restitution, friction, velocity, spin, .. } = *self;
        let Spring { anchor, stiffness } = self.spring.unwrap_or(Spring::new(Vec3::ZERO, 0.0));
        divisor("radius_m", radius_m)?;
        divisor("mass_kg", mass_kg)?;
        fraction("restitution", restitution)?;
        amount("friction", friction)?;
        amount("drag_per_s", self.drag_per_s)?;
        amount("spin_drag_per_s", self.spin_drag_per_s)?;
        vector("velocity", velocity)?;
        vector("spin", spin)?;
        vector("spring.anchor", anchor)?;
        let is_stable = (0.0..=3600.0 * mass_kg).contains(&stiffness);
        require(is_stable, "spring.stiffness", "from 0 to 3,600 times mass_kg", stiffness)?;
        Ok(BodyRecord {
            velocity,
            radius_m,
            spin,
            inverse_mass: if self.is_static { 0.0 } else { 1.0 / mass_kg },
            restitution,
            friction,
            damping: damping_per_tick(self.drag_per_s),
            spin_damping: damping_per_tick(self.spin_drag_per_s),
            anchor,
            stiffness,
            integrator: match self.integrator {
                Integrator::SemiImplicitEuler => layout::SEMI_IMPLICIT_EULER,
                Integrator::ExplicitEuler => layout::EXPLICIT_EULER,
                Integrator::Verlet => layout::VERLET,
            },
            ..BodyRecord::default()
        })
    }
}

//! Rigid bodies.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{self, BodyRecord};

use super::ranges::{amount, damping, length, share, vector};
use crate::SceneError;

/// A solid ball around a character's origin, whatever its model looks like and however it is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Body {
    /// Default 0.5.
    pub radius_m: f32,
    /// Default 1.
    pub mass_kg: f32,
    /// The share of its speed that a bounce leaves. Two bodies take the lesser of theirs. Default 0.4.
    pub restitution: f32,
    /// Coulomb's coefficient. Two bodies take the geometric mean of theirs. Default 0.5.
    pub friction: f32,
    /// Its speed through the air falls by a factor of e in 1 / this seconds.
    pub drag_per_s: f32,
    /// The same for its spin, which is what stops it rolling. Default 0.5.
    pub spin_drag_per_s: f32,
    /// Nothing but the host moves it.
    pub is_static: bool,
    /// At the start.
    pub velocity: Vec3,
    /// At the start, in radians a second about its direction.
    pub spin: Vec3,
    /// `None` for a free body.
    pub spring: Option<Spring>,
    /// Default semi-implicit Euler.
    pub integrator: Integrator,
}

/// How a body's velocity and position are stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Integrator {
    /// The new velocity moves it. Energy stays bounded, and a bouncing body loses a little.
    #[default]
    SemiImplicitEuler,
    /// The old velocity moves it. Springs and orbits gain energy, so it is for showing that.
    ExplicitEuler,
    /// Velocity Verlet: exact in free fall, and of second order, for a second look at the forces.
    Verlet,
}

/// Pulls a body towards a point, in proportion to its distance.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spring {
    /// In the world.
    pub anchor: Vec3,
    /// In newtons a metre. A step of 1/60 s allows at most 3,600 for each kilogram.
    pub stiffness: f32,
}

impl Spring {
    /// To `anchor`, in newtons a metre.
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
    /// At rest.
    pub fn new(radius_m: f32, mass_kg: f32) -> Self {
        let (drag_per_s, is_static, velocity, spin, spring, integrator) = Default::default();
        Self {
            radius_m,
            mass_kg,
            restitution: 0.4,
            friction: 0.5,
            drag_per_s,
            spin_drag_per_s: 0.5,
            is_static,
            velocity,
            spin,
            spring,
            integrator,
        }
    }

    /// Checked, and without its character and its place.
    pub(crate) fn pack(&self) -> Result<BodyRecord, SceneError> {
        let Self { radius_m, mass_kg, restitution, friction, velocity, spin, .. } = *self;
        let Spring { anchor, stiffness } = self.spring.unwrap_or(Spring::new(Vec3::ZERO, 0.0));
        length("radius_m", radius_m).and(length("mass_kg", mass_kg))?;
        share("restitution", restitution).and(amount("friction", friction))?;
        amount("drag_per_s", self.drag_per_s).and(amount("spin_drag_per_s", self.spin_drag_per_s))?;
        vector("velocity", velocity).and(vector("spin", spin)).and(vector("spring.anchor", anchor))?;
        let steady = (0.0..=3600.0 * mass_kg).contains(&stiffness);
        crate::scene::error::require(steady, "spring.stiffness", "from 0 to 3,600 times mass_kg", stiffness)?;
        Ok(BodyRecord {
            velocity,
            radius_m,
            spin,
            inverse_mass: if self.is_static { 0.0 } else { 1.0 / mass_kg },
            restitution,
            friction,
            damping: damping(self.drag_per_s),
            spin_damping: damping(self.spin_drag_per_s),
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

//! Inverse kinematics: goals that bend a blended pose towards targets in the world.
//!
//! An [`Ik`] says which joints may move. [`Scene::set_ik`](crate::Scene::set_ik) gives it to a character, and
//! [`Scene::aim`](crate::Scene::aim) gives one of its goals a target.

mod compile;
mod error;
mod goal;
mod goal_id;
pub(crate) mod solve;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec3;

pub use error::{IkDefect, IkError};
pub use goal::{Chain, Goal};
pub use goal_id::{GoalId, UnknownGoal};

use crate::Model;

/// A checked set of goals for one model. They are solved in order, and clones share their data.
#[derive(Clone)]
pub struct Ik(pub(crate) Arc<compile::Tables>);

impl Ik {
    /// Checks named goals against `model`. With their ancestors, they may involve 48 joints.
    pub fn new<'a>(model: &Model, goals: impl IntoIterator<Item = (&'a str, Goal)>) -> Result<Self, IkError> {
        compile::compile(model, goals.into_iter()).map(|tables| Self(Arc::new(tables)))
    }
}

impl std::fmt::Debug for Ik {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ik").field("model", &self.0.model.name()).field("goals", &self.0.names).finish()
    }
}

/// One character's target for one goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Aim(pub(crate) throng_shaders::layout::IkAim);

impl Aim {
    /// A point in the world, at full weight.
    pub fn at(target: Vec3) -> Self {
        Self(throng_shaders::layout::IkAim { target, weight: 1.0, pole: Vec3::ZERO, has_pole: 0 })
    }

    /// A point in the world for a two-bone goal's middle joint to bend towards. Without one, it bends as it is animated.
    pub fn pole(self, pole: Vec3) -> Self {
        Self(throng_shaders::layout::IkAim { pole, has_pole: 1, ..self.0 })
    }

    /// How strongly the goal applies, from 0 to 1. At 0 the animation plays alone, and the goal costs nothing.
    pub fn weight(self, weight: f32) -> Self {
        Self(throng_shaders::layout::IkAim { weight, ..self.0 })
    }

    /// The point that was given to [`at`](Self::at).
    pub fn target(&self) -> Vec3 {
        self.0.target
    }

    /// The point that was given to [`pole`](Self::pole), if any.
    pub fn pole_target(&self) -> Option<Vec3> {
        (self.0.has_pole != 0).then_some(self.0.pole)
    }

    /// What was given to [`weight`](Self::weight), or else 1.
    pub fn blend_weight(&self) -> f32 {
        self.0.weight
    }
}

//! Inverse kinematics: goals that bend a blended pose towards targets in the world.
//!
//! An [`Ik`] says which joints may move. [`Scene::set_ik`](crate::Scene::set_ik) gives it to a character, and
//! [`Scene::aim`](crate::Scene::aim) gives one of its goals a target.

mod compile;
mod goal_id;
pub(crate) mod solve;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec3;

use crate::Model;
pub use goal_id::{GoalId, UnknownGoal};

/// A checked set of goals for one model. They are solved in order, and clones share their data.
#[derive(Clone)]
pub struct Ik(pub(crate) Arc<compile::Tables>);

/// Why goals do not suit a model. The message names the goal and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IkError(String);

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

/// Joints to turn, by their names. A direction is in model space, in the rest pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    TwoBone([String; 3]),
    Chain(Chain),
    LookAt { joint: String, forward: Vec3, most_rad: f32 },
    Feet { pelvis: String, legs: Vec<[String; 3]> },
}

impl Goal {
    /// An arm or a leg, solved exactly: the upper joint, the middle one, and the tip that goes to the target.
    pub fn two_bone(joints: [&str; 3]) -> Self {
        Self(Kind::TwoBone(joints.map(str::to_owned)))
    }

    /// Any chain, solved by cyclic coordinate descent.
    pub fn chain(chain: Chain) -> Self {
        Self(Kind::Chain(chain))
    }

    /// Turns a joint by at most `most_rad` from its animation, so that `forward` points at the target.
    pub fn look_at(joint: &str, forward: Vec3, most_rad: f32) -> Self {
        Self(Kind::LookAt { joint: joint.to_owned(), forward, most_rad })
    }

    /// Lowers the pelvis and bends each leg (hip, knee, ankle), so that feet stand on the scene's
    /// [`Terrain`](crate::Terrain) as the clips have them stand on y = 0. It needs no target, and starts at full weight.
    pub fn feet(pelvis: &str, legs: &[[&str; 3]]) -> Self {
        Self(Kind::Feet { pelvis: pelvis.to_owned(), legs: legs.iter().map(|leg| leg.map(str::to_owned)).collect() })
    }
}

/// The joints from one down to a tip.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Chain {
    ends: [String; 2],
    /// A joint, its hinge's axis if it is one, and its range.
    limits: Vec<(String, Option<Vec3>, [f32; 2])>,
    tolerance_m: f32,
    steps: u32,
}

impl Chain {
    /// Every joint from `first` to the parent of `tip` turns freely, for at most 200 steps or until the tip is within
    /// 0.2 mm.
    pub fn new(first: &str, tip: &str) -> Self {
        Self { ends: [first, tip].map(str::to_owned), limits: Vec::new(), tolerance_m: 2e-4, steps: 200 }
    }

    /// Keeps a joint within this angle of its rest rotation. At 0 it is rigid.
    pub fn ball(mut self, joint: &str, most_rad: f32) -> Self {
        self.limits.push((joint.to_owned(), None, [-most_rad, most_rad]));
        self
    }

    /// Lets a joint turn only about `axis`, by angles in this range from its rest rotation.
    pub fn hinge(mut self, joint: &str, axis: Vec3, range_rad: std::ops::RangeInclusive<f32>) -> Self {
        self.limits.push((joint.to_owned(), Some(axis), [*range_rad.start(), *range_rad.end()]));
        self
    }

    /// Stops once the tip is this near, or after this many steps, from 1 to 256.
    pub fn until(self, tolerance_m: f32, steps: u32) -> Self {
        Self { tolerance_m, steps, ..self }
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

    /// From 0, the animation alone and no cost, to 1.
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

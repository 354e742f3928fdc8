//! The goals that an application asks for, before they are checked against a model.

use glam::Vec3;

/// Joints to turn, by their names. A direction is in model space, in the rest pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(pub(super) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    TwoBone([String; 3]),
    Chain(Chain),
    LookAt { joint: String, forward: Vec3, max_rad: f32 },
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

    /// Turns a joint by at most `max_rad` from its animation, so that `forward` points at the target.
    pub fn look_at(joint: &str, forward: Vec3, max_rad: f32) -> Self {
        Self(Kind::LookAt { joint: joint.to_owned(), forward, max_rad })
    }

    /// Lowers the pelvis and bends each leg (hip, knee, ankle), so that feet stand on the scene's
    /// [level](crate::Scene::set_level) or [`Terrain`](crate::Terrain) as the clips have them stand on y = 0.
    /// It needs no target, and starts at full weight.
    pub fn feet(pelvis: &str, legs: &[[&str; 3]]) -> Self {
        Self(Kind::Feet { pelvis: pelvis.to_owned(), legs: legs.iter().map(|leg| leg.map(str::to_owned)).collect() })
    }
}

/// The joints from one down to a tip.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Chain {
    /// The first joint and the tip.
    pub(super) ends: [String; 2],
    pub(super) limits: Vec<JointLimit>,
    pub(super) tolerance_m: f32,
    pub(super) steps: u32,
}

/// How far one joint of a chain may turn from its rest rotation.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct JointLimit {
    pub joint: String,
    /// `None` for a ball joint.
    pub hinge_axis: Option<Vec3>,
    pub range_rad: [f32; 2],
}

impl Chain {
    /// Every joint from `first` to the parent of `tip` turns freely, for at most 200 steps or until the tip is within
    /// 0.2 mm.
    pub fn new(first: &str, tip: &str) -> Self {
        Self { ends: [first, tip].map(str::to_owned), limits: Vec::new(), tolerance_m: 2e-4, steps: 200 }
    }

    /// Keeps a joint within this angle of its rest rotation. At 0 it is rigid.
    pub fn ball(mut self, joint: &str, max_rad: f32) -> Self {
        self.limits.push(JointLimit { joint: joint.to_owned(), hinge_axis: None, range_rad: [-max_rad, max_rad] });
        self
    }

    /// Lets a joint turn only about `axis`, by angles in this range from its rest rotation.
    pub fn hinge(mut self, joint: &str, axis: Vec3, range_rad: std::ops::RangeInclusive<f32>) -> Self {
        let range_rad = [*range_rad.start(), *range_rad.end()];
        self.limits.push(JointLimit { joint: joint.to_owned(), hinge_axis: Some(axis), range_rad });
        self
    }

    /// Stops once the tip is this near, or after this many steps, from 1 to 256.
    pub fn until(self, tolerance_m: f32, steps: u32) -> Self {
        Self { tolerance_m, steps, ..self }
    }
}

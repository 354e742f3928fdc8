//! Why goals do not suit a model.

use glam::Vec3;

use crate::model::UnknownName;
use crate::text::quoted;

/// Why goals do not suit a model. The message names the goal and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("goal {}: {defect}", quoted(.goal))]
#[non_exhaustive]
pub struct IkError {
    /// The name of the goal at fault.
    pub goal: String,
    /// What is wrong with it.
    pub defect: IkDefect,
}

/// What is wrong with one goal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum IkDefect {
    /// An earlier goal has the same name.
    #[error("another goal has this name")]
    DuplicateName,
    /// The set has more than this many goals.
    #[error("a set has at most {0} goals")]
    TooManyGoals(usize),
    /// The goals so far involve too many joints, counting their ancestors.
    #[error("with their ancestors the goals involve {count} joints, and the limit is {limit}")]
    #[non_exhaustive]
    TooManyJoints {
        /// How many they involve.
        count: usize,
        /// How many they may involve.
        limit: usize,
    },
    /// The model has no joint of a name that the goal gives.
    #[error(transparent)]
    UnknownJoint(#[from] UnknownName),
    /// A joint is not a descendant of the one that the goal gives before it.
    #[error("{} is not below {}", quoted(.lower), quoted(.upper))]
    #[non_exhaustive]
    NotBelow {
        /// The joint that should be the ancestor.
        upper: String,
        /// The joint that should be the descendant.
        lower: String,
    },
    /// A direction or an axis is zero or not finite.
    #[error("a direction must be finite and not zero, but is {0}")]
    Direction(Vec3),
    /// Two joints of a limb coincide in the rest pose.
    #[error("two of its joints are in one place")]
    ZeroLengthBone,
    /// A chain's tolerance or its number of steps is out of range.
    #[error("it needs a tolerance of 0 or more, and from 1 to 256 steps")]
    Convergence,
    /// A chain has a limit for a joint that it does not turn.
    #[error("{} is not among the joints that turn, {turning:?}", quoted(.joint))]
    #[non_exhaustive]
    NotInChain {
        /// The joint that has the limit.
        joint: String,
        /// The joints that the chain turns.
        turning: Vec<String>,
    },
    /// A joint's limit is an empty range, or is not finite.
    #[error("the limit of {} runs from {min_rad} to {max_rad}", quoted(.joint))]
    #[non_exhaustive]
    LimitRange {
        /// The joint that has the limit.
        joint: String,
        /// The start of the range.
        min_rad: f32,
        /// The end of the range.
        max_rad: f32,
    },
    /// The largest angle of a look-at goal is negative or not a number.
    #[error("its largest angle must be 0 or more, but is {0}")]
    LookAngle(f32),
    /// A goal for feet has no leg.
    #[error("it needs a leg")]
    NoLegs,
}

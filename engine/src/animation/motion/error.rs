//! Why a clip cannot be borrowed, retargeted or cleaned.

use super::Bone;
use crate::model::{ModelError, UnknownName};
use crate::text::{escaped, listed, quoted};

/// Why a clip cannot be borrowed, retargeted or cleaned.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MotionError {
    /// No [`Bone`] has this name.
    #[error("there is no bone named {}; there are {}", quoted(.0), list(Bone::all()))]
    UnknownBone(String),
    /// A model has no joint of the name that was given for a bone.
    #[error(transparent)]
    UnknownJoint(#[from] UnknownName),
    /// The id is not of one of the model's clips.
    #[error("{} has no clip {index}; it has {count}", escaped(.model))]
    #[non_exhaustive]
    UnknownClip {
        /// The model's name.
        model: String,
        /// The id's index.
        index: usize,
        /// How many clips the model has.
        count: usize,
    },
    /// The model whose clips were asked for has none.
    #[error("{} has no clip", escaped(.model))]
    #[non_exhaustive]
    NoClips {
        /// The model's name.
        model: String,
    },
    /// A clip moves joints or morphs that the target has no counterpart for, and the two are not humanoids.
    #[error(
        "clip {} of {} moves {}, which cannot be bound by name to the skeleton of {}. Nor can it be retargeted as a \
         humanoid's: {reason}",
        quoted(.clip), escaped(.made_for), listed(.names), escaped(.model)
    )]
    #[non_exhaustive]
    Unbound {
        /// The clip's name.
        clip: String,
        /// The name of the model that has the clip.
        made_for: String,
        /// The name of the model that is to play it.
        model: String,
        /// The joints and morphs, as the clip's model names them.
        names: Vec<String>,
        /// Why retargeting failed.
        reason: Box<Self>,
    },
    /// A clip's numbers are out of range for the model that is to play it.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// Bones that retargeting needs have no joint.
    #[error("{} has no joint for {}; name them in the joint map, from {joints:?}", escaped(.model), list(.bones))]
    #[non_exhaustive]
    MissingBones {
        /// The model's name.
        model: String,
        /// The bones.
        bones: Vec<Bone>,
        /// The names of the model's joints.
        joints: Vec<String>,
    },
    /// A bone's joint cannot be that part of a body.
    #[error("{}: joint {} cannot be {bone}: {reason}; correct the joint map", escaped(.model), quoted(.joint))]
    #[non_exhaustive]
    WrongJoint {
        /// The model's name.
        model: String,
        /// The bone.
        bone: Bone,
        /// The joint's name.
        joint: String,
        /// What speaks against it.
        reason: JointDefect,
    },
    /// The model that is to move does not stand in its rest pose.
    #[error(
        "{}: its rest pose is not of someone standing; export it in a T-pose or an A-pose, or correct the joint map",
        escaped(.model)
    )]
    #[non_exhaustive]
    NotStanding {
        /// The model's name.
        model: String,
    },
    /// The clip's frames would take too much memory.
    #[error("clip {} lasts {duration_s} s, and the limit for its joints and rate is {limit_s} s; split it", quoted(.clip))]
    #[non_exhaustive]
    TooLong {
        /// The clip's name.
        clip: String,
        /// Its duration.
        duration_s: f32,
        /// The duration that would fit.
        limit_s: f32,
    },
    /// An argument is out of its range.
    #[error("{what} is {value}, but must be {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The argument.
        what: &'static str,
        /// Its value.
        value: f32,
        /// Its range.
        rule: AllowedRange,
    },
}

/// Why a joint cannot be the bone that a joint map says it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JointDefect {
    /// The map gives the same joint for another bone.
    #[error("it is another bone already")]
    AlreadyMapped,
    /// The joint is above a bone that should be above it.
    #[error("it carries a bone that it should hang from")]
    Inverted,
    /// The bone above the joint would have no length.
    #[error("it is at the same place as the bone above it")]
    ZeroLength,
}

/// The values that an argument may have.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AllowedRange {
    /// Any finite number from 0.
    #[error("finite, and 0 or more")]
    NotNegative,
    /// A time from 0 to this duration of the clip, in seconds.
    #[error("from 0 to the clip's {0} s")]
    WithinClip(f32),
    /// A time no earlier than this start of the range, in seconds.
    #[error("no earlier than its start at {0} s")]
    NotBefore(f32),
}

fn list(bones: impl IntoIterator<Item = impl ToString>) -> String {
    bones.into_iter().map(|bone| bone.to_string()).collect::<Vec<_>>().join(", ")
}

pub(super) fn not_negative(what: &'static str, value: f32) -> Result<(), MotionError> {
    let rule = AllowedRange::NotNegative;
    if value.is_finite() && value >= 0.0 { Ok(()) } else { Err(MotionError::Invalid { what, value, rule }) }
}

//! Why pieces do not make a model.

use crate::text::{escaped, listed};

/// A model has no clip, joint, morph, material or part of the name that was asked for. The message lists the names it has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{model} has no {kind} named {name:?}; it has {known:?}")]
#[non_exhaustive]
pub struct UnknownName {
    /// The model's name.
    pub model: String,
    /// What was looked for: "clip", "joint", "morph", "material" or "part".
    pub kind: &'static str,
    /// The name that was asked for.
    pub name: String,
    /// The model's names of that kind.
    pub known: Vec<String>,
}

/// Why the pieces do not make a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {element}: {defect}", escaped(.model))]
#[non_exhaustive]
pub struct ModelError {
    /// The model's name.
    pub model: String,
    /// The piece at fault, such as `mesh 3 "Body"`.
    pub element: String,
    /// What is wrong with it.
    pub defect: Defect,
}

/// What is wrong with one piece of a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// An id or index points past the end of its list.
    #[error("{what} {index} is out of range: there are {count}")]
    #[non_exhaustive]
    OutOfRange {
        /// What it points to.
        what: &'static str,
        /// Its value.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// A number is infinite or not a number.
    #[error("{what} is not finite: {value}")]
    #[non_exhaustive]
    NotFinite {
        /// The field, and the position in it.
        what: String,
        /// The number.
        value: f32,
    },
    /// A list's length does not fit the others'.
    #[error("has {found} {what}, but needs {expected}")]
    #[non_exhaustive]
    WrongLength {
        /// The list.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The length that would fit.
        expected: usize,
    },
    /// A list that must not be empty is.
    #[error("has no {0}")]
    Empty(&'static str),
    /// A joint's parent is not an earlier joint.
    #[error("its parent, joint {0}, does not come before it; add parents first")]
    ParentNotEarlier(usize),
    /// A key is earlier than the one before it.
    #[error("key {key} is at {time_s} s, earlier than the key before it at {previous_s} s")]
    #[non_exhaustive]
    KeysOutOfOrder {
        /// The key's position in its track.
        key: usize,
        /// Its time.
        time_s: f32,
        /// The time of the key before it.
        previous_s: f32,
    },
    /// A vertex has weight on a joint that its skin lacks.
    #[error(
        "vertex {vertex} uses joint {joint}, which is out of range: its skin has {joint_count} joints; \
         export the mesh together with its whole armature"
    )]
    #[non_exhaustive]
    JointOutOfRange {
        /// The vertex.
        vertex: usize,
        /// The position in the skin that it asks for.
        joint: u16,
        /// How many joints the skin has.
        joint_count: usize,
    },
    /// A clip of another model moves joints or morphs that have no counterpart in this one.
    #[error(
        "it is a clip of {}, and moves {}, which cannot be bound to this skeleton by name",
        escaped(.made_for), listed(.names)
    )]
    #[non_exhaustive]
    Unbound {
        /// The name of the model that the clip came out of.
        made_for: String,
        /// The joints and morphs, as that model names them.
        names: Vec<String>,
    },
}

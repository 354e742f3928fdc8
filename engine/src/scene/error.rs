//! Changes that a scene refuses.

use std::fmt::Display;

/// Why a change to a [`Scene`](crate::Scene) was refused. The scene is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// What the handle stood for has been removed, or is in another scene.
    #[error("this {kind} has been removed, or belongs to another scene")]
    StaleHandle {
        /// A character, a model, a light or an emitter.
        kind: &'static str,
    },
    /// A value is out of range, or not finite.
    #[error("{field} must be {rule}, but is {value}")]
    Invalid {
        /// Which one.
        field: &'static str,
        /// What it must be.
        rule: &'static str,
        /// What it is.
        value: String,
    },
    /// The character's model has no such clip, joint, morph, material or part.
    #[error("{model} has no {kind} {index}; it has {count}")]
    NotInModel {
        /// The model's name.
        model: String,
        /// What it is.
        kind: &'static str,
        /// What was asked for.
        index: usize,
        /// How many the model has.
        count: usize,
    },
    /// The characters do not fit.
    #[error("{wanted} characters do not fit: the memory budget and the device have room for {limit}")]
    Full {
        /// How many there would be, at least.
        wanted: usize,
        /// How many there can be.
        limit: usize,
    },
    /// The characters that have graphs, IK, steering and the like do not fit.
    #[error("the memory budget and the device have no room to give {actors} characters more than one clip")]
    NoRoomToAnimate {
        /// How many there would be.
        actors: usize,
    },
    /// The character's graph or IK has nothing of this name.
    #[error("this character has no {kind} named {name:?}; it has {known:?}")]
    UnknownName {
        /// A kind of parameter, or a goal.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// What there is of that kind.
        known: Vec<String>,
    },
    /// A graph or a set of IK goals was built from another `Model` than the character's.
    #[error(
        "this was built for another Model ({made_for}) than the character's ({model}), or for another copy of it; build it \
         from the PreparedModel's model()"
    )]
    OtherModel {
        /// The name of its model.
        made_for: String,
        /// The name of the character's.
        model: String,
    },
    /// The call does not suit what the character is doing.
    #[error("{reason}")]
    Refused {
        /// Why, and what to do.
        reason: &'static str,
    },
    /// The model does not fit the device.
    #[error("{model} is too large for this device: its {buffer} take {bytes} bytes, and a buffer holds {limit}")]
    ModelTooLarge {
        /// Its name.
        model: String,
        /// The part of it that is too large.
        buffer: &'static str,
        /// That part's size.
        bytes: u64,
        /// The device's largest buffer.
        limit: u64,
    },
}

#[inline]
pub(crate) fn require(
    holds: bool,
    field: &'static str,
    rule: &'static str,
    value: impl Display,
) -> Result<(), SceneError> {
    #[cold]
    fn invalid(field: &'static str, rule: &'static str, value: &dyn Display) -> SceneError {
        SceneError::Invalid { field, rule, value: value.to_string() }
    }
    if holds { Ok(()) } else { Err(invalid(field, rule, &value)) }
}

pub(super) fn not_negative(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.is_finite() && value >= 0.0, field, "finite and not negative", value)
}

pub(super) fn positive(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.is_finite() && value > 0.0, field, "finite and positive", value)
}

pub(super) fn light(field: &'static str, color: glam::Vec3) -> Result<(), SceneError> {
    require(color.is_finite() && color.min_element() >= 0.0, field, "finite and not negative", color)
}

pub(super) fn direction(field: &'static str, vector: glam::Vec3) -> Result<(), SceneError> {
    require(vector.try_normalize().is_some(), field, "finite and not zero", vector)
}

pub(super) fn in_model(model: &crate::Model, kind: &'static str, index: usize, count: usize) -> Result<(), SceneError> {
    if index < count {
        Ok(())
    } else {
        Err(SceneError::NotInModel { model: model.name().to_owned(), kind, index, count })
    }
}

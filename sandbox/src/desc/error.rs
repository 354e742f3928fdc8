//! Errors that know where in a scene file they come from.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, anyhow, ensure};
use throng::SceneError;
use throng::glam::Vec3;
use throng::text::{quoted, suggestion};

/// An error with the keys of the value that caused it.
///
/// It displays as its cause alone, which suits a scene that came from flags. `SceneFile::explain` adds the place.
#[derive(Debug)]
pub(super) struct KeyedError {
    pub keys: Vec<String>,
    /// Whether `keys` start at the top of the file, so that callers add no more.
    is_from_top: bool,
    cause: anyhow::Error,
}

impl fmt::Display for KeyedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for KeyedError {}

pub trait At<T> {
    /// Puts these keys in front of those that the error has already.
    fn at(self, keys: &[&str]) -> Result<T>;

    /// As `at`, with keys from the top of the file. It is for a table that the caller only refers to by name.
    fn at_top(self, keys: &[&str]) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> At<T> for Result<T, E> {
    fn at(self, keys: &[&str]) -> Result<T> {
        self.map_err(|error| {
            let mut keyed = error.into().downcast().unwrap_or_else(|cause: anyhow::Error| {
                // The engine's fields have the files' names.
                let field = match cause.downcast_ref() {
                    Some(SceneError::Invalid { field, .. }) if !field.contains(' ') => Some((*field).to_owned()),
                    _ => None,
                };
                KeyedError { keys: Vec::from_iter(field), is_from_top: false, cause }
            });
            if !keyed.is_from_top {
                keyed.keys.splice(..0, keys.iter().map(|&key| key.to_owned()));
            }
            keyed.into()
        })
    }

    fn at_top(self, keys: &[&str]) -> Result<T> {
        self.at(keys).map_err(|mut error| {
            if let Some(keyed) = error.downcast_mut::<KeyedError>() {
                keyed.is_from_top = true;
            }
            error
        })
    }
}

/// Whether a value of the scene caused it, and not the device or the user.
pub fn has_a_key(error: &anyhow::Error) -> bool {
    error.is::<KeyedError>()
}

/// The error without its place.
pub fn cause_of(error: &anyhow::Error) -> &anyhow::Error {
    error.downcast_ref::<KeyedError>().map_or(error, |keyed| &keyed.cause)
}

/// The `kind` of thing that has this name.
pub fn find<'a, T>(all: &'a BTreeMap<String, T>, kind: &str, name: &str) -> Result<&'a T> {
    let known = || all.keys().map(String::as_str);
    all.get(name).ok_or_else(|| anyhow!("there is no {kind} named {}; {}", quoted(name), suggestion(name, known())))
}

/// Unless it `holds`, fails at the key `field` with "FIELD must be RULE, but is VALUE".
pub fn require(holds: bool, field: &str, rule: &str, value: impl fmt::Debug) -> Result<()> {
    let check = || {
        ensure!(holds, "{field} must be {rule}, but is {value:?}");
        Ok(())
    };
    check().at(&[field])
}

pub(super) fn require_finite(field: &str, vector: Vec3) -> Result<()> {
    require(vector.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", vector.to_array())
}

pub(super) fn require_direction(field: &str, vector: Vec3) -> Result<()> {
    require(vector.try_normalize().is_some(), field, "finite and not zero", vector.to_array())
}

pub(super) fn require_not_negative(field: &str, value: f32) -> Result<()> {
    require(value.is_finite() && value >= 0.0, field, "finite and not negative", value)
}

pub(super) fn require_color(field: &str, color: Vec3) -> Result<()> {
    require(color.is_finite() && color.min_element() >= 0.0, field, "finite and not negative", color.to_array())
}

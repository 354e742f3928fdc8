//! Errors that know where in a scene file they come from.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, anyhow, ensure};
use throng::SceneError;
use throng::glam::Vec3;
use throng::text::{quoted, suggestion};

/// It shows as its cause alone, which suits a scene that came from flags.
#[derive(Debug)]
pub(super) struct Mistake {
    pub keys: Vec<String>,
    is_from_top: bool,
    cause: anyhow::Error,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Mistake {}

pub trait At<T> {
    /// Says that an error is of what stands under these keys, above any that it has already.
    fn at(self, keys: &[&str]) -> Result<T>;

    /// The same for what is only named where it is used: these keys are from the top of the file.
    fn at_top(self, keys: &[&str]) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> At<T> for Result<T, E> {
    fn at(self, keys: &[&str]) -> Result<T> {
        self.map_err(|error| {
            let mut mistake = error.into().downcast().unwrap_or_else(|cause: anyhow::Error| {
                // The engine's fields have the files' names.
                let field = match cause.downcast_ref() {
                    Some(SceneError::Invalid { field, .. }) if !field.contains(' ') => Some((*field).to_owned()),
                    _ => None,
                };
                Mistake { keys: Vec::from_iter(field), is_from_top: false, cause }
            });
            if !mistake.is_from_top {
                mistake.keys.splice(..0, keys.iter().map(|&key| key.to_owned()));
            }
            mistake.into()
        })
    }

    fn at_top(self, keys: &[&str]) -> Result<T> {
        self.at(keys).map_err(|mut error| {
            error.downcast_mut::<Mistake>().into_iter().for_each(|mistake| mistake.is_from_top = true);
            error
        })
    }
}

/// The error without its place.
pub fn cause_of(error: &anyhow::Error) -> &anyhow::Error {
    error.downcast_ref::<Mistake>().map_or(error, |mistake| &mistake.cause)
}

/// The `kind` of thing that has this name.
pub fn find<'a, T>(all: &'a BTreeMap<String, T>, kind: &str, name: &str) -> Result<&'a T> {
    let known = || all.keys().map(String::as_str);
    all.get(name).ok_or_else(|| anyhow!("there is no {kind} named {}; {}", quoted(name), suggestion(name, known())))
}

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

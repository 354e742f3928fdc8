//! What is wrong with a graph.

use std::fmt::Display;

use crate::message::quoted;
use crate::model::UnknownName;

/// Why a graph cannot be read or built. The message names the file, the element and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GraphError(pub(super) String);

pub(super) type Result<T> = std::result::Result<T, GraphError>;

impl GraphError {
    pub(super) fn within(self, place: &str) -> Self {
        if place.is_empty() { self } else { Self(format!("{place}: {}", self.0)) }
    }
}

impl From<UnknownName> for GraphError {
    fn from(error: UnknownName) -> Self {
        Self(error.to_string())
    }
}

/// Runs the checks of one named element.
pub(super) fn inside<T>(kind: &str, name: &str, check: impl FnOnce() -> Result<T>) -> Result<T> {
    check().map_err(|error| error.within(&format!("{kind} {}", quoted(name))))
}

pub(super) fn ensure(holds: bool, message: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(GraphError(message.to_string())) }
}

pub(super) fn in_range(field: &str, value: f32, low: f32, high: f32) -> Result<f32> {
    ensure((low..=high).contains(&value), format_args!("{field} must be from {low} to {high}, but is {value}"))
        .map(|()| value)
}

/// The place of a name among `names`.
pub(super) fn find<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<u32> {
    let unknown = || {
        GraphError(format!(
            "there is no {kind} named {}; there are {:?}",
            quoted(name),
            names.clone().collect::<Vec<_>>()
        ))
    };
    names.clone().position(|known| known == name).map(|at| at as u32).ok_or_else(unknown)
}

pub(super) fn all_distinct<'a>(kind: &str, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    names.try_for_each(|name| ensure(seen.insert(name), format_args!("two {kind}s are named {}", quoted(name))))
}

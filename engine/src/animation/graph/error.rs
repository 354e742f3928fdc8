//! What is wrong with a graph.

use std::fmt::Display;

use crate::model::UnknownName;
use crate::text::quoted;

/// Why a graph cannot be read or built. The message names the file, the line, the element and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct GraphError {
    message: String,
    /// The keys and indices that lead to the wrong value in a file.
    pub(super) keys: Vec<String>,
}

pub(super) type Result<T> = std::result::Result<T, GraphError>;

impl GraphError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), keys: Vec::new() }
    }

    pub(super) fn within(self, place: &str) -> Self {
        if place.is_empty() { self } else { Self { message: format!("{place}: {}", self.message), ..self } }
    }
}

impl From<UnknownName> for GraphError {
    fn from(error: UnknownName) -> Self {
        Self::new(error)
    }
}

pub(super) trait At<T>: Sized {
    /// Says that an error is of what stands under this key, above any that it has already.
    fn at(self, key: impl ToString) -> Result<T>;

    /// The same for one item of a list.
    fn at_item(self, list: &str, index: usize) -> Result<T> {
        self.at(index).at(list)
    }
}

impl<T, E: Into<GraphError>> At<T> for std::result::Result<T, E> {
    fn at(self, key: impl ToString) -> Result<T> {
        self.map_err(|error| {
            let mut error: GraphError = error.into();
            error.keys.insert(0, key.to_string());
            error
        })
    }
}

/// Runs the checks of one named element.
pub(super) fn inside<T>(kind: &str, name: &str, check: impl FnOnce() -> Result<T>) -> Result<T> {
    check().map_err(|error| error.within(&format!("{kind} {}", quoted(name))))
}

pub(super) fn ensure(holds: bool, message: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(GraphError::new(message)) }
}

pub(super) fn in_range(key: &str, value: f32, low: f32, high: f32) -> Result<f32> {
    let holds = (low..=high).contains(&value);
    ensure(holds, format_args!("{key} must be from {low} to {high}, but is {value}")).at(key).map(|()| value)
}

/// The place of a name among `names`.
pub(super) fn find<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<u32> {
    let unknown = || {
        GraphError::new(format!(
            "there is no {kind} named {}; there are {:?}",
            quoted(name),
            names.clone().collect::<Vec<_>>()
        ))
    };
    names.clone().position(|known| known == name).map(|at| at as u32).ok_or_else(unknown)
}

/// Of a list's names, each with its index.
pub(super) fn all_distinct<'a>(kind: &str, names: impl Iterator<Item = (usize, &'a String)>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for (index, name) in names {
        ensure(seen.insert(name), format_args!("two {kind}s are named {}", quoted(name))).at("name").at(index)?;
    }
    Ok(())
}

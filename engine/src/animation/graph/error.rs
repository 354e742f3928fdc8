//! What is wrong with a graph.

use super::defect::GraphDefect;

use crate::model::UnknownName;
use crate::text::quoted;

/// Why a graph cannot be read or built. The message names the file, the line, the element and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}{defect}")]
pub struct GraphError {
    /// The start of the message: the file, the line and the elements, each followed by a colon.
    location: String,
    defect: Box<GraphDefect>,
    /// The keys and indices that lead to the wrong value in a file.
    pub(super) keys: Vec<String>,
}

pub(super) type Result<T> = std::result::Result<T, GraphError>;

impl GraphError {
    /// What is wrong, without where.
    pub fn defect(&self) -> &GraphDefect {
        &self.defect
    }

    /// Puts `outer`, which is a file, a line or an element, before the location so far.
    pub(super) fn within(self, outer: &str) -> Self {
        if outer.is_empty() { self } else { Self { location: format!("{outer}: {}", self.location), ..self } }
    }
}

impl From<GraphDefect> for GraphError {
    fn from(defect: GraphDefect) -> Self {
        Self { location: String::new(), defect: Box::new(defect), keys: Vec::new() }
    }
}

impl From<UnknownName> for GraphError {
    fn from(error: UnknownName) -> Self {
        GraphDefect::NotInModel(error).into()
    }
}

pub(super) trait At<T>: Sized {
    /// Records that an error concerns the value under this key. The key goes before those that the error has already.
    fn at(self, key: impl ToString) -> Result<T>;

    /// Records that an error concerns one item of a list.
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

pub(super) fn ensure(holds: bool, defect: GraphDefect) -> Result<()> {
    if holds { Ok(()) } else { Err(defect.into()) }
}

/// Returns `value` if it is from `min` to `max`.
pub(super) fn in_range(key: &'static str, value: f32, min: f32, max: f32) -> Result<f32> {
    ensure((min..=max).contains(&value), GraphDefect::OutOfRange { key, value, min, max }).at(key)?;
    Ok(value)
}

/// The index of `name` among `names`.
pub(super) fn find<'a>(kind: &'static str, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<u32> {
    match names.clone().position(|known| known == name) {
        Some(index) => Ok(index as u32),
        None => Err(GraphDefect::UnknownName { kind, name: name.to_owned(), known: names.cloned().collect() }.into()),
    }
}

/// Refuses a list in which a name repeats. Each name comes with its index in the list.
pub(super) fn all_distinct<'a>(kind: &'static str, names: impl Iterator<Item = (usize, &'a String)>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for (index, name) in names {
        if !seen.insert(name) {
            return Err(GraphDefect::DuplicateName { kind, name: name.clone() }).at("name").at(index);
        }
    }
    Ok(())
}

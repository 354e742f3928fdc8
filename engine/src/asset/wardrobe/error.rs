//! What is wrong with a wardrobe, and where.

use crate::model::{ModelError, OtherSkeleton};
use crate::text::toml_file::{self, TomlError};
use crate::text::{escaped, listed, quoted, suggestion};

/// Why a wardrobe cannot be read or built. The message names the file, the line and the cause. For a wardrobe that was made in
/// code, it names the element as a file's keys would.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}{defect}")]
pub struct WardrobeError {
    /// The start of the message.
    location: String,
    defect: Box<WardrobeDefect>,
}

impl WardrobeError {
    /// What is wrong, without where.
    pub fn defect(&self) -> &WardrobeDefect {
        &self.defect
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { location: format!("{}: {}", escaped(file), self.location), ..self }
    }
}

impl From<TomlError> for WardrobeError {
    fn from(error: TomlError) -> Self {
        Self { location: String::new(), defect: Box::new(WardrobeDefect::File(error)) }
    }
}

/// What is wrong with a wardrobe, as [`WardrobeError::defect`] gives it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WardrobeDefect {
    /// The text is not a wardrobe's TOML.
    #[error(transparent)]
    File(TomlError),
    /// It names a part, material, joint, morph, slot, choice or picture that does not exist.
    #[error("there is no {kind} named {}; {advice}", quoted(.name))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The name that it is most like, or the names that there are.
        advice: String,
    },
    /// Two slots, or two choices of one slot, have the same name.
    #[error("two {kind}s are named {}", quoted(.name))]
    #[non_exhaustive]
    DuplicateName {
        /// "slot" or "choice".
        kind: &'static str,
        /// The name that they share.
        name: String,
    },
    /// A number is outside its range, or a range runs backwards.
    #[error("{key} must be from {min} to {max}{}, but is {value}", if .value.starts_with('[') { ", with the smaller number first" } else { "" })]
    #[non_exhaustive]
    OutOfRange {
        /// The number's key in a file.
        key: &'static str,
        /// Its value.
        value: String,
        /// The least value that it may have.
        min: f32,
        /// The largest value that it may have.
        max: f32,
    },
    /// It has more of something than a wardrobe may.
    #[error("it has {count} {what}, and the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What there is too much of.
        what: &'static str,
        /// How many it has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// After some earlier choices, the rules leave a slot with none.
    #[error("the rules cannot be met: slot {} has no choice left after {}; give it one that suits that", quoted(.slot), listed(.after))]
    #[non_exhaustive]
    NoChoiceLeft {
        /// The slot's name.
        slot: String,
        /// The choices that rule all of its own out, as `slot.choice`.
        after: Vec<String>,
    },
    /// The rules never allow this choice.
    #[error("the rules cannot be met: no look that they allow has {}", quoted(.0))]
    NeverAllowed(String),
    /// A file of parts is for another skeleton.
    #[error(transparent)]
    OtherSkeleton(OtherSkeleton),
    /// What the wardrobe makes is not a valid model.
    #[error(transparent)]
    Model(ModelError),
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

/// A value of a description, as the keys and indices that lead to it.
#[derive(Clone)]
pub(crate) struct Place<'a> {
    /// The TOML that the description came from; empty if it was made in code.
    text: &'a str,
    keys: Vec<String>,
}

impl<'a> Place<'a> {
    pub(super) fn root(text: &'a str) -> Self {
        Self { text, keys: Vec::new() }
    }

    pub fn at(&self, key: impl ToString) -> Self {
        Self { text: self.text, keys: self.keys.iter().cloned().chain([key.to_string()]).collect() }
    }

    /// Each item of the list under `key`, with its place.
    pub(super) fn list<'l, T>(
        &self,
        key: &str,
        items: &'l [T],
    ) -> impl Iterator<Item = (Self, &'l T)> + use<'a, 'l, T> {
        let list = self.at(key);
        items.iter().enumerate().map(move |(index, item)| (list.at(index), item))
    }

    /// `line N: `, or the keys.
    pub fn location(&self) -> String {
        match toml_file::place(self.text, &self.keys) {
            line if line.is_empty() && !self.keys.is_empty() => format!("{}: ", escaped(&self.keys.join("."))),
            line => line,
        }
    }

    pub fn error(&self, defect: WardrobeDefect) -> WardrobeError {
        WardrobeError { location: self.location(), defect: Box::new(defect) }
    }

    pub fn require(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), WardrobeError> {
        if holds { Ok(()) } else { Err(self.error(WardrobeDefect::Other(message()))) }
    }

    pub fn at_most(&self, what: &'static str, count: usize, limit: usize) -> Result<(), WardrobeError> {
        if count <= limit { Ok(()) } else { Err(self.error(WardrobeDefect::TooMany { what, count, limit })) }
    }

    /// Checks the range under `key`.
    pub(super) fn within(
        &self,
        key: &'static str,
        [from, to]: [f32; 2],
        [min, max]: [f32; 2],
    ) -> Result<(), WardrobeError> {
        if [min, from, to, max].is_sorted() {
            return Ok(());
        }
        let value = if from.total_cmp(&to).is_eq() { from.to_string() } else { format!("[{from}, {to}]") };
        Err(self.at(key).error(WardrobeDefect::OutOfRange { key, value, min, max }))
    }

    pub fn unknown<'n>(
        &self,
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> WardrobeError {
        let mut seen = std::collections::HashSet::new();
        let advice = suggestion(name, known.into_iter().filter(|&known| !known.is_empty() && seen.insert(known)));
        self.error(WardrobeDefect::UnknownName { kind, name: name.to_owned(), advice })
    }

    /// The index of everything that has this name. There is at least one.
    pub fn find_all<'n>(
        &self,
        kind: &'static str,
        name: &str,
        names: impl Iterator<Item = &'n String> + Clone,
    ) -> Result<Vec<usize>, WardrobeError> {
        let found: Vec<_> = names.clone().enumerate().filter(|(_, own)| *own == name).map(|(index, _)| index).collect();
        if found.is_empty() { Err(self.unknown(kind, name, names.map(String::as_str))) } else { Ok(found) }
    }
}

//! Reads a graph from TOML.

use std::collections::BTreeMap;
use std::path::Path;

use crate::text::toml_file;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::GraphDesc;
use super::error::{GraphError, Result};
use crate::animation::curve::Easing;
use crate::text::escaped;

/// Of the file format.
pub(super) const VERSION: i64 = 1;

/// Where a description came from, for messages. Both are empty for one that was made in code.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    file: String,
    text: String,
}

/// Two descriptions are equal if they say the same, wherever they were written.
impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Source {
    /// Adds the file and the line to an error.
    pub fn locate(&self, error: GraphError) -> GraphError {
        let line = toml_file::place(&self.text, &error.keys);
        match line.trim_end_matches(": ") {
            "" => error.within(&self.file),
            line if self.file.is_empty() => error.within(line),
            line => error.within(&format!("{line} of {}", self.file)),
        }
    }
}

impl GraphDesc {
    /// Reads a TOML file in any usual encoding. `docs/animation.md` has the format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = escaped(&path.as_ref().to_string_lossy());
        let text = toml_file::read(path.as_ref(), "a graph").map_err(GraphError::new);
        let mut desc = text.and_then(|text| Self::from_toml(&text)).map_err(|error| error.within(&file))?;
        desc.source.file = file;
        Ok(desc)
    }

    /// The same from text.
    pub fn from_toml(text: &str) -> Result<Self> {
        let mut desc: Self = toml_file::parse(text, "a graph", VERSION).map_err(GraphError::new)?;
        desc.source.text = toml_file::tidied(text);
        Ok(desc)
    }
}

pub(super) fn easing<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Easing, D::Error> {
    String::deserialize(from)?.parse().map_err(D::Error::custom)
}

pub(super) fn number_or_bool<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<f32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, true or false")]
    enum Either {
        Number(f32),
        Bool(bool),
    }
    Either::deserialize(from).map(|either| match either {
        Either::Number(number) => number,
        Either::Bool(truth) => truth.into(),
    })
}

pub(super) fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a condition in quotes, or a list of them")]
    enum Either {
        One(String),
        Many(Vec<String>),
    }
    Either::deserialize(from).map(|either| match either {
        Either::One(one) => vec![one],
        Either::Many(many) => many,
    })
}

/// TOML reads a bare `hand.R = 1` as a table within a table, and rigs are full of such names.
pub(super) fn dotted_weights<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<BTreeMap<String, f32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a weight")]
    enum Either {
        Weight(f32),
        Below(BTreeMap<String, Either>),
    }
    let (mut left, mut weights) = (Vec::from_iter(BTreeMap::<String, Either>::deserialize(from)?), BTreeMap::new());
    while let Some((name, either)) = left.pop() {
        match either {
            Either::Weight(weight) => weights.extend([(name, weight)]),
            Either::Below(below) => {
                left.extend(below.into_iter().map(|(rest, either)| (format!("{name}.{rest}"), either)))
            }
        }
    }
    Ok(weights)
}

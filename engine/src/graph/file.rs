//! Reads a graph from TOML.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::GraphDesc;
use super::error::{GraphError, Result, ensure};
use crate::curve::Easing;
use crate::message::{escaped, shortened};

/// Of the file format.
pub(super) const VERSION: i64 = 1;
const MOST_BYTES: u64 = 16 << 20;

impl GraphDesc {
    /// Reads a TOML file in any usual encoding. `docs/animation.md` has the format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (source, mut bytes) = (escaped(&path.as_ref().to_string_lossy()), Vec::new());
        let read = std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        let desc = read.map_err(|error| GraphError(error.to_string())).and_then(|length| {
            ensure(length as u64 <= MOST_BYTES, "it is over 16 MiB, which no graph is")?;
            Self::from_toml(&crate::import::decode_text(&bytes))
        });
        desc.map_err(|error| error.within(&source)).map(|desc| Self { source, ..desc })
    }

    /// The same from text.
    pub fn from_toml(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<i64>,
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let explain = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let place = before.map(|before| format!("line {}", before.matches('\n').count() + 1));
            GraphError(shortened(error.message(), 400)).within(&place.unwrap_or_default())
        };
        match toml::from_str::<Versioned>(&text).map_err(explain)?.version {
            Some(VERSION) => toml::from_str(&text).map_err(explain),
            Some(other) => {
                Err(GraphError(format!("it is of version {other}, and this Throng reads version {VERSION}")))
            }
            None => Err(GraphError(format!("a graph must start with `version = {VERSION}`"))),
        }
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

//! Deserialisers for the fields that a graph file may write in more than one way.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::animation::curve::Easing;

pub(super) fn easing<'de, D: Deserializer<'de>>(from: D) -> Result<Easing, D::Error> {
    String::deserialize(from)?.parse().map_err(D::Error::custom)
}

pub(super) fn number_or_bool<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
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

pub(super) fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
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
pub(super) fn dotted_weights<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, f32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a weight")]
    enum Either {
        Weight(f32),
        Below(BTreeMap<String, Either>),
    }
    let mut left = Vec::from_iter(BTreeMap::<String, Either>::deserialize(from)?);
    let mut weights = BTreeMap::new();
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

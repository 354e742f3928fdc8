//! The values that have a short form in a wardrobe's TOML.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use glam::Vec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::srgb::linear_from_srgb;
use crate::text::quoted;

/// A value that may be written as one string instead. Unlike an untagged enum, it keeps the errors of its long form.
pub(super) struct OrText<T>(pub T);

pub(super) trait FromText: Sized {
    const EXPECTED: &str;
    /// Whether its long form is a list, and not a table.
    const IS_LIST: bool = false;
    fn from_text(text: &str) -> Result<Self, String>;
}

impl<'de, T: FromText + Deserialize<'de>> Deserialize<'de> for OrText<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(OrTextVisitor(PhantomData)).map(Self)
    }
}

struct OrTextVisitor<T>(PhantomData<T>);

impl<'de, T: FromText + Deserialize<'de>> Visitor<'de> for OrTextVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(T::EXPECTED)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        if !T::IS_LIST {
            return Err(A::Error::invalid_type(Unexpected::Seq, &self));
        }
        T::deserialize(SeqAccessDeserializer::new(items))
    }
}

impl FromText for Vec<String> {
    const EXPECTED: &str = "a name in quotes, or a list of them";
    const IS_LIST: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(vec![text.to_owned()])
    }
}

pub(super) fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    OrText::deserialize(from).map(|names| names.0)
}

/// A file of parts.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PartsFile {
    pub file: String,
    /// For a prop, the joint that carries it.
    pub joint: Option<String>,
    /// The name that its meshes get.
    pub name: Option<String>,
}

impl FromText for PartsFile {
    const EXPECTED: &str = "a path in quotes, or a table of a file and a joint";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { file: text.to_owned(), joint: None, name: None })
    }
}

pub(super) fn parts_files<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PartsFile>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(|OrText(file)| file).collect())
}

/// Linear RGB, which a file writes as sRGB in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Color(pub Vec3);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits: Option<Vec<_>> =
            text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
        let bytes = match digits.as_deref() {
            Some(&[red, green, blue]) => [red, green, blue].map(|digit| 17 * digit),
            Some(digits) if digits.len() == 6 => [0, 2, 4].map(|at| 16 * digits[at] + digits[at + 1]),
            _ => return Err(format!("{} is not a colour; write one as \"#c08040\"", quoted(&text))),
        };
        Ok(Self(bytes.map(|byte| linear_from_srgb(byte as f32 / 255.0)).into()))
    }
}

/// The two ends of a range, which a file may write as one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span(pub [f32; 2]);

impl From<RangeInclusive<f32>> for Span {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self(range.into_inner().into())
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number, or a range such as [0.9, 1.1]")]
        enum Either {
            Number(f32),
            Range([f32; 2]),
        }
        Either::deserialize(from).map(|either| match either {
            Either::Number(number) => Self([number; 2]),
            Either::Range(ends) => Self(ends),
        })
    }
}

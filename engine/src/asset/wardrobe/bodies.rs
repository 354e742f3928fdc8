//! Bodies as they are written: the ranges that builds are sampled from.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::items::{Item, strings};
use super::short_forms::{Span, one_or_many};

/// How many builds a body has if it has a range, and does not say.
const USUAL_BUILDS: usize = 4;

/// A family of builds. Characters of one build share their poses, so a body has a few, which are spread over its ranges.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Body {
    name: String,
    weight: f32,
    #[serde(deserialize_with = "one_or_many")]
    parts: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    hides: Vec<String>,
    builds: Option<usize>,
    pub(super) height: Span,
    pub(super) morphs: BTreeMap<String, Span>,
    pub(super) joints: Vec<Joints>,
}

impl Default for Body {
    fn default() -> Self {
        Self::new("")
    }
}

impl Body {
    /// The model as it is, with a weight of 1.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            weight: 1.0,
            parts: Vec::new(),
            hides: Vec::new(),
            builds: None,
            height: Span([1.0; 2]),
            morphs: BTreeMap::new(),
            joints: Vec::new(),
        }
    }

    /// As [`Item::weight`].
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// As [`Item::wears`], for a body that has meshes of its own.
    pub fn wears(self, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { parts: strings(parts), ..self }
    }

    /// As [`Item::hides`].
    pub fn hides(self, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { hides: strings(parts), ..self }
    }

    /// How many builds it has. The default is 4 if it has any range, and otherwise 1.
    pub fn builds(self, count: usize) -> Self {
        Self { builds: Some(count), ..self }
    }

    /// Its size, as a multiple of the model's from 0.25 to 4.
    pub fn height(self, range: RangeInclusive<f32>) -> Self {
        Self { height: range.into(), ..self }
    }

    /// Holds the morphs of this name at a weight from -1 to 1, whatever the clips say.
    pub fn morph(mut self, name: impl Into<String>, range: RangeInclusive<f32>) -> Self {
        self.morphs.insert(name.into(), range.into());
        self
    }

    /// Changes the proportions or the posture of some joints. Its feet stay on the ground.
    pub fn joints(mut self, joints: Joints) -> Self {
        self.joints.push(joints);
        self
    }

    pub(super) fn build_count(&self) -> usize {
        let of_joints = self.joints.iter().flat_map(|joints| [&joints.scale, &joints.bow_rad, &joints.tilt_rad]);
        let has_range = of_joints.chain(self.morphs.values()).chain([&self.height]).any(|Span([from, to])| from != to);
        self.builds.unwrap_or(if has_range { USUAL_BUILDS } else { 1 })
    }

    /// It as a choice of the slot `body`.
    pub(super) fn item(&self) -> Item {
        Item::new(&self.name).weight(self.weight).wears(&self.parts).hides(&self.hides)
    }
}

/// What a body does to some joints, and so to all that is below them. In one build they all get the same values.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Joints {
    #[serde(deserialize_with = "one_or_many")]
    pub(super) names: Vec<String>,
    pub(super) scale: Span,
    pub(super) bow_rad: Span,
    pub(super) tilt_rad: Span,
}

impl Default for Joints {
    fn default() -> Self {
        Self { names: Vec::new(), scale: Span([1.0; 2]), bow_rad: Span([0.0; 2]), tilt_rad: Span([0.0; 2]) }
    }
}

impl Joints {
    /// The joints of these names, unchanged so far.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: strings(names), ..Self::default() }
    }

    /// Scales them, by a factor from 0.25 to 4.
    pub fn scale(self, range: RangeInclusive<f32>) -> Self {
        Self { scale: range.into(), ..self }
    }

    /// Turns them about the model's +X axis, which leans a spine forwards. The angle is from -1.6 to 1.6.
    pub fn bow_rad(self, range: RangeInclusive<f32>) -> Self {
        Self { bow_rad: range.into(), ..self }
    }

    /// Turns them about the model's +Z axis, which leans a spine to its right.
    pub fn tilt_rad(self, range: RangeInclusive<f32>) -> Self {
        Self { tilt_rad: range.into(), ..self }
    }
}

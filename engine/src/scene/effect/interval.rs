//! A range that each particle draws a random value from.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::scene::error::{SceneError, require};

/// Each particle draws a value uniformly from `least` to `most`. One number, or an array of two, converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(from = "IntervalText", into = "IntervalText")]
#[allow(missing_docs, reason = "the fields' names say all")]
pub struct Interval {
    pub least: f32,
    pub most: f32,
}

/// The two ways in which a file can write an interval.
#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, or the least and the most as [1, 2]")]
enum IntervalText {
    One(f32),
    Two([f32; 2]),
}

impl From<IntervalText> for Interval {
    fn from(text: IntervalText) -> Self {
        match text {
            IntervalText::One(value) => value.into(),
            IntervalText::Two(ends) => ends.into(),
        }
    }
}

impl From<Interval> for IntervalText {
    fn from(Interval { least, most }: Interval) -> Self {
        if least == most { Self::One(least) } else { Self::Two([least, most]) }
    }
}

impl From<f32> for Interval {
    fn from(value: f32) -> Self {
        [value; 2].into()
    }
}

impl From<[f32; 2]> for Interval {
    fn from([least, most]: [f32; 2]) -> Self {
        Self { least, most }
    }
}

impl Interval {
    /// Checks both ends with `check_end`, and their order. Returns the least in `x` and the most in `y`.
    pub(super) fn pack(
        self,
        field: &'static str,
        check_end: fn(&'static str, f32) -> Result<(), SceneError>,
    ) -> Result<Vec2, SceneError> {
        check_end(field, self.least)?;
        check_end(field, self.most)?;
        let ends = Vec2::new(self.least, self.most);
        require(self.least <= self.most, field, "the least and then the most", ends)?;
        Ok(ends)
    }
}

//! `[marks.NAME]`.

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize};
use throng::glam::Vec3;
use throng::{Mark, SceneError};

use super::error::At;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Outline,
    Ring,
    Bar,
}

/// The fields are those of [`Mark`], which also has their defaults.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct MarkDesc {
    kind: Kind,
    #[serde(default, deserialize_with = "one_or_many")]
    when: Vec<String>,
    /// The float that fills a bar.
    value: Option<String>,
    full: Option<f32>,
    color: Option<Vec3>,
    empty_color: Option<Vec3>,
    width_px: Option<f32>,
    size_m: Option<f32>,
    range_m: Option<f32>,
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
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

impl MarkDesc {
    /// The mark, checked as far as it can be without a scene.
    pub fn mark(&self) -> Result<Mark> {
        let mut mark = match (self.kind, &self.value) {
            (Kind::Outline, _) => Mark::outline(),
            (Kind::Ring, _) => Mark::ring(),
            (Kind::Bar, Some(value)) => Mark::bar(value),
            (Kind::Bar, None) => return Err(anyhow!("a bar needs a `value`, which names the float that fills it")),
        };
        let for_bars = [
            ("value", self.value.is_some()),
            ("full", self.full.is_some()),
            ("empty_color", self.empty_color.is_some()),
        ];
        if let Some((key, _)) = for_bars.into_iter().find(|&(_, is_given)| is_given && self.kind != Kind::Bar) {
            return Err(anyhow!("this is for a bar")).at(&[key]);
        }
        if self.kind == Kind::Outline && self.size_m.is_some() {
            return Err(anyhow!("this is for a ring or a bar")).at(&["size_m"]);
        }
        mark.when.clone_from(&self.when);
        mark.full = self.full.unwrap_or(mark.full);
        mark.color = self.color.unwrap_or(mark.color);
        mark.empty_color = self.empty_color.unwrap_or(mark.empty_color);
        mark.width_px = self.width_px.unwrap_or(mark.width_px);
        mark.size_m = self.size_m;
        mark.range_m = self.range_m;
        self.locate(mark.check())?;
        Ok(mark)
    }

    /// Gives the scene's refusal of the mark the key that is at fault.
    pub fn locate<T>(&self, outcome: Result<T, SceneError>) -> Result<T> {
        match &outcome {
            Err(SceneError::InMark { text, .. }) if self.when.contains(text) => outcome.at(&["when"]),
            Err(SceneError::InMark { .. }) => outcome.at(&["value"]),
            _ => outcome.at(&[]),
        }
    }
}

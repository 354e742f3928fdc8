//! `[crowds.NAME]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize};
use throng::DeviceKind;
use throng::glam::Vec3;

use super::error::require;
use super::formation::Formation;
use super::level::BoxDesc;
use super::orders::{OrderDesc, SourceDesc};

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CrowdDesc {
    /// Names among the scene's models. An empty list stands for the built-in character.
    pub models: Vec<String>,
    /// `None` chooses a count that suits the device.
    pub count: Option<usize>,
    /// Whether it keeps its count when the scene is given another in all.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fixed_count: bool,
    pub position: Vec3,
    pub formation: Formation,
    /// From +Z towards +X. Without it, the formation decides.
    pub facing_rad: Option<f32>,
    /// Whether each has a size, a colour, a look, a phase and a facing of its own.
    pub vary: bool,
    pub tint: Option<Vec3>,
    /// Rolls the looks of its characters anew, and leaves them where they are.
    pub look_seed: u32,
    /// What all of them have from these slots of their wardrobes.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub choices: BTreeMap<String, String>,
    /// For palettes and materials by their names, the colours of which each character gets one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub colors: BTreeMap<String, Vec<Vec3>>,
    /// By name or index. If there are any, the characters stay on the spot.
    #[serde(deserialize_with = "names_or_indices")]
    pub clips: Vec<String>,
    pub graph: Option<PathBuf>,
    /// If there are any, the characters circle the position, each ring at the next of these speeds.
    pub laps_m_s: Vec<f32>,
    /// The name of the rigid body that each character is.
    pub body: Option<String>,
    pub carries: Vec<Carried>,
    /// A CSV file with a row for each character, in place of the formation.
    pub places: Option<PathBuf>,
    /// A box over whose floors the characters are spread, in place of the formation.
    pub within: Option<BoxDesc>,
    /// The name of the destination that it sets off for.
    pub go_to: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<OrderDesc>,
    pub source: Option<SourceDesc>,
    pub team: Option<u32>,
    /// This and all below are for a crowd that [takes orders](Self::takes_orders).
    pub sight_m: Option<f32>,
    pub speed_m_s: Option<f32>,
    pub radius_m: Option<f32>,
    pub time_gap_s: Option<f32>,
    /// Whether IK plants its feet on stairs and slopes.
    pub plants_feet: Option<bool>,
    /// Whether its heads turn to the nearest enemy.
    pub watches_enemy: Option<bool>,
}

impl Default for CrowdDesc {
    fn default() -> Self {
        Self {
            models: Vec::new(),
            count: None,
            fixed_count: false,
            position: Vec3::ZERO,
            formation: Formation::default(),
            facing_rad: None,
            vary: true,
            tint: None,
            look_seed: 0,
            choices: BTreeMap::new(),
            colors: BTreeMap::new(),
            clips: Vec::new(),
            graph: None,
            laps_m_s: Vec::new(),
            body: None,
            carries: Vec::new(),
            orders: Vec::new(),
            places: None,
            within: None,
            go_to: None,
            source: None,
            team: None,
            sight_m: None,
            speed_m_s: None,
            radius_m: None,
            time_gap_s: None,
            plants_feet: None,
            watches_enemy: None,
        }
    }
}

/// The count of a crowd that leaves it to the device.
pub fn default_count(device: DeviceKind) -> usize {
    match device {
        DeviceKind::Discrete => 100_000,
        DeviceKind::Software => 2_000,
        _ => 20_000,
    }
}

fn names_or_indices<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name or an index")]
    enum Either {
        Name(String),
        Index(usize),
    }
    let text = |either| match either {
        Either::Name(name) => name,
        Either::Index(index) => index.to_string(),
    };
    Ok(Vec::deserialize(from)?.into_iter().map(text).collect())
}

/// One thing that each character of a crowd carries. If it has a model, its light and its emitter are on that model.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Carried {
    pub model: Option<String>,
    pub cloth: Option<String>,
    /// The cloth's texture.
    pub picture: Option<PathBuf>,
    /// The cloth's colour. Without it, each has its own.
    pub tint: Option<Vec3>,
    pub light: Option<String>,
    pub emitter: Option<String>,
    pub joint: Option<String>,
    /// The emitter bursts at this marker of the graph.
    pub marker: Option<String>,
    /// Markers that are farther than this from the camera make no particles.
    pub range_m: Option<f32>,
    /// Only the middle one of each so many characters carries it.
    pub every: Option<usize>,
    /// Where the model is while its bearer is at rest, in metres from the bearer's origin. Without it, at the joint.
    pub position: Option<Vec3>,
    /// Euler angles about X, Y and Z, which are applied in the order Y, X, Z.
    pub turn_rad: Vec3,
    /// Whether each copy of the model has a colour of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub vary: bool,
}

impl Carried {
    pub fn is_empty(&self) -> bool {
        [&self.model, &self.cloth, &self.light, &self.emitter].iter().all(|it| it.is_none())
    }
}

impl CrowdDesc {
    /// Whether it is a group of the level.
    pub fn takes_orders(&self) -> bool {
        self.go_to.is_some() || !self.orders.is_empty() || self.source.is_some() || self.team.is_some()
    }

    /// What is left of it without the keys that can change while it runs.
    pub fn without_looks(&self) -> Self {
        Self { look_seed: 0, choices: BTreeMap::new(), ..self.clone() }
    }

    pub(super) fn check_colors(&self) -> Result<()> {
        self.colors.iter().try_for_each(|(name, colors)| {
            let is_valid = |color: &Vec3| color.to_array().iter().all(|channel| (0.0..=4.0).contains(channel));
            let shown = Vec::from_iter(colors.iter().map(Vec3::to_array));
            require(!colors.is_empty() && colors.iter().all(is_valid), name, "one or more colours from 0 to 4", shown)
        })
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.graph.iter_mut().chain(&mut self.places).chain(self.carries.iter_mut().flat_map(|item| &mut item.picture))
    }
}

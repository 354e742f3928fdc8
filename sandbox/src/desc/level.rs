//! `[level]`, with `[gates.NAME]`, `[areas.NAME]`, `[obstacles.NAME]` and `[destinations.NAME]`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use throng::glam::{Vec2, Vec3, vec3};
use throng::navigation::{Destination, Zone};

use super::error::{At, require, require_color, require_finite, require_not_negative};
use super::piece::Piece;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelDesc {
    pub file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// What is walked on and run into in place of `file`, which is then only drawn.
    pub collider: Option<PathBuf>,
    /// The number of characters that a built-in level is made for. Without it, those of the crowds.
    pub capacity: Option<usize>,
    /// Metres in a unit of those files.
    pub scale: Option<f32>,
    /// The sides along x and z of a flat floor at y = 0, around the origin.
    pub ground_m: Option<Vec2>,
    pub terrain: Option<TerrainDesc>,
    /// Without it, the largest `radius_m` that a crowd has, or else the engine's default.
    pub radius_m: Option<f32>,
    pub height_m: Option<f32>,
    pub step_m: Option<f32>,
    pub slope_rad: Option<f32>,
}

impl LevelDesc {
    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.file.iter_mut().chain(&mut self.collider).chain(self.terrain.as_mut().map(|terrain| &mut terrain.file))
    }

    pub(super) fn check(&self) -> Result<()> {
        let has_something = self.file.is_some()
            || self.collider.is_some()
            || self.ground_m.is_some()
            || self.terrain.is_some()
            || !self.pieces.is_empty();
        ensure!(has_something, "a level needs a `file`, `pieces`, `ground_m` or a `terrain`");
        if let Some(TerrainDesc { spacing_m, height_m, .. }) = self.terrain {
            require(spacing_m.is_normal() && spacing_m > 0.0, "spacing_m", "positive", spacing_m).at(&["terrain"])?;
            require_not_negative("height_m", height_m).at(&["terrain"])?;
        }
        if let Some(sides) = self.ground_m {
            require(
                sides.is_finite() && sides.min_element() > 0.0,
                "ground_m",
                "two positive lengths",
                sides.to_array(),
            )?;
        }
        self.pieces.iter().enumerate().try_for_each(|(index, piece)| piece.check().at(&["pieces", &index.to_string()]))
    }
}

/// A height map around the origin, seen from above with +X to the right and +Z downwards.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { file = \"hills.png\", spacing_m = 1, height_m = 10 }")]
pub struct TerrainDesc {
    pub file: PathBuf,
    /// From one pixel to the next.
    pub spacing_m: f32,
    /// The height of white. Black is at y = 0.
    pub height_m: f32,
}

/// An upright box between two corners, turned about its middle.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { min = [0, 0, 0], max = [2, 2, 2] }")]
pub struct BoxDesc {
    pub min: Vec3,
    pub max: Vec3,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub turn_rad: f32,
}

fn is_zero(value: &f32) -> bool {
    *value == 0.0
}

impl BoxDesc {
    pub fn zone(&self) -> Zone {
        Zone::between(self.min, self.max).turned(self.turn_rad)
    }

    pub(super) fn check(&self) -> Result<()> {
        require_finite("min", self.min).and(require_finite("max", self.max))?;
        require(self.turn_rad.is_finite(), "turn_rad", "finite", self.turn_rad)
    }
}

/// A gate or an obstacle, which is drawn as a box while it is in the way.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BarrierDesc {
    #[serde(rename = "box")]
    pub zone: BoxDesc,
    /// Whether it starts in the way. A gate does not by default, and an obstacle does.
    pub closed: Option<bool>,
    /// The times at which it changes between the two.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub toggle_s: Vec<f32>,
    #[serde(default = "timber")]
    pub color: Vec3,
    /// The name of a model that is drawn in place of the box, with its origin in the middle of the box's bottom.
    pub model: Option<String>,
    /// While it is out of the way it is lifted this far, and not hidden.
    pub rise_m: Option<f32>,
    /// This and all below are for an obstacle. It goes round these points in x and z.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Vec2>,
    pub speed_m_s: Option<f32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub draggable: bool,
}

fn timber() -> Vec3 {
    vec3(0.25, 0.12, 0.05)
}

impl BarrierDesc {
    pub fn moves(&self) -> bool {
        self.draggable || !self.path.is_empty()
    }

    pub(super) fn check_gate(&self) -> Result<()> {
        ensure!(!self.moves(), "a gate stays where it is; `path` and `draggable` are for an obstacle");
        self.check()
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_always_there = self.closed != Some(false) && self.toggle_s.is_empty();
        ensure!(
            !self.moves() || is_always_there,
            "an obstacle that moves is always in the way, so it takes neither `closed = false` nor `toggle_s`"
        );
        ensure!(self.speed_m_s.is_none() || !self.path.is_empty(), "`speed_m_s` is for an obstacle with a `path`");
        for point in &self.path {
            require(point.abs().cmple(Vec2::splat(1e5)).all(), "path", "finite, within 1e5", point.to_array())?;
        }
        let speed_m_s = self.speed_m_s.unwrap_or_default();
        require((0.0..=100.0).contains(&speed_m_s), "speed_m_s", "from 0 to 100", speed_m_s)?;
        self.zone.check().at(&["box"])?;
        self.toggle_s.iter().try_for_each(|&at_s| require_not_negative("toggle_s", at_s))?;
        require(self.toggle_s.is_sorted(), "toggle_s", "in order", &self.toggle_s)?;
        self.rise_m.iter().try_for_each(|&rise_m| require_not_negative("rise_m", rise_m))?;
        require_color("color", self.color)
    }
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AreaDesc {
    #[serde(rename = "box")]
    pub zone: BoxDesc,
    pub cost: f32,
}

impl AreaDesc {
    pub(super) fn check(&self) -> Result<()> {
        self.zone.check().at(&["box"])?;
        require((0.1..=1000.0).contains(&self.cost), "cost", "from 0.1 to 1,000", self.cost)
    }
}

/// It has one of its first four fields.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct DestinationDesc {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<BoxDesc>,
    pub point: Option<Vec3>,
    /// The name of the crowd whose first character it is.
    pub leader: Option<String>,
    pub team: Option<u32>,
    pub within_m: Option<f32>,
    /// Whether whoever arrives is despawned.
    pub leave: bool,
}

impl DestinationDesc {
    /// What it is if it has a point or boxes.
    pub fn fixed(&self) -> Option<Destination> {
        let zones = (!self.boxes.is_empty()).then(|| Destination::zones(self.boxes.iter().map(BoxDesc::zone)));
        self.point.map(Destination::point).or(zones)
    }

    pub(super) fn check(&self) -> Result<()> {
        let given = [!self.boxes.is_empty(), self.point.is_some(), self.leader.is_some(), self.team.is_some()];
        if given.into_iter().filter(|&is_given| is_given).count() != 1 {
            bail!("a destination has just one of `boxes`, `point`, `leader` and `team`");
        }
        if self.within_m.is_some() && !self.boxes.is_empty() {
            return Err(anyhow!("this is not for `boxes`; make them larger instead")).at(&["within_m"]);
        }
        self.boxes.iter().enumerate().try_for_each(|(index, zone)| zone.check().at(&["boxes", &index.to_string()]))
    }
}

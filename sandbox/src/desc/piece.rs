//! A model's `pieces`.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::glam::Vec3;
use throng::text::toml_file::{needed, refuse_unused};

use super::error::{require, require_color, require_finite};

/// A plain solid. Colours are linear, and `glow` is the light that it gives off.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "Table")]
pub enum Piece {
    Capsule { from: Vec3, to: Vec3, radius_m: f32, color: Option<Vec3>, glow: Option<Vec3> },
    Box { center: Vec3, size_m: Vec3, color: Option<Vec3>, glow: Option<Vec3> },
}

impl Piece {
    pub(super) fn check(&self) -> Result<()> {
        let is_size = |metres: f32| metres > 0.0 && metres <= 1e9;
        match *self {
            Self::Capsule { from, to, radius_m, .. } => {
                require_finite("from", from).and(require_finite("to", to))?;
                require(is_size(radius_m), "radius_m", "positive, and at most 1e9", radius_m)?;
            }
            Self::Box { center, size_m, .. } => {
                require_finite("center", center)?;
                let sides = size_m.to_array();
                require(sides.into_iter().all(is_size), "size_m", "positive, and at most 1e9", sides)?;
            }
        }
        let (Self::Capsule { color, glow, .. } | Self::Box { color, glow, .. }) = *self;
        require_color("color", color.unwrap_or_default())?;
        require_color("glow", glow.unwrap_or_default())
    }
}

/// Read as a plain table, in which a mistake has a line of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"box\", center = [0, 0, 0], size_m = [1, 1, 1] }")]
struct Table {
    kind: Kind,
    from: Option<Vec3>,
    to: Option<Vec3>,
    radius_m: Option<f32>,
    center: Option<Vec3>,
    size_m: Option<Vec3>,
    color: Option<Vec3>,
    glow: Option<Vec3>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Capsule,
    Box,
}

impl TryFrom<Table> for Piece {
    type Error = String;

    fn try_from(mut table: Table) -> Result<Self, String> {
        let Table { color, glow, .. } = table;
        let piece = match table.kind {
            Kind::Capsule => Self::Capsule {
                from: needed("piece", "from", &mut table.from)?,
                to: needed("piece", "to", &mut table.to)?,
                radius_m: needed("piece", "radius_m", &mut table.radius_m)?,
                color,
                glow,
            },
            Kind::Box => Self::Box {
                center: needed("piece", "center", &mut table.center)?,
                size_m: needed("piece", "size_m", &mut table.size_m)?,
                color,
                glow,
            },
        };
        let left_over = [
            table.from.map(|_| "from"),
            table.to.map(|_| "to"),
            table.radius_m.map(|_| "radius_m"),
            table.center.map(|_| "center"),
            table.size_m.map(|_| "size_m"),
        ];
        refuse_unused("piece", left_over).map(|()| piece)
    }
}

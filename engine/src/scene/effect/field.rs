//! Force fields, which act on particles and bodies.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::ForceField;

use super::ranges::{divisor, signed, vector};
use crate::scene::error::{SceneError, direction};
use crate::text::toml_file::{needed, refuse_unused};

/// An acceleration, in m/s², that fades linearly from its centre to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "FieldTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Field {
    /// Pulls towards the centre, or away from it if `pull` is negative.
    Attractor { center: Vec3, radius_m: f32, pull: f32 },
    /// `whirl` goes anticlockwise about the axis, and `pull` towards it.
    Vortex { center: Vec3, radius_m: f32, axis: Vec3, whirl: f32, pull: f32 },
}

impl Field {
    /// Checks it, and packs it for the kernels, to which an attractor is a vortex without an axis.
    pub(super) fn pack(self) -> Result<ForceField, SceneError> {
        let field = match self {
            Self::Attractor { center, radius_m, pull } => {
                ForceField { center, radius_m, pull, ..ForceField::default() }
            }
            Self::Vortex { center, radius_m, axis, whirl, pull } => {
                direction("a field's axis", axis)?;
                ForceField { center, radius_m, axis: axis.normalize(), pull, whirl, ..ForceField::default() }
            }
        };
        vector("a field's center", field.center)?;
        divisor("a field's radius_m", field.radius_m)?;
        signed("a field's whirl", field.whirl)?;
        signed("a field's pull", field.pull)?;
        Ok(field)
    }
}

/// A field as a file has it: one table with the keys of every kind, of which `kind` decides the ones that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `kind`, a `center` and a `radius_m`")]
struct FieldTable {
    kind: FieldKind,
    center: Vec3,
    radius_m: f32,
    pull: Option<f32>,
    axis: Option<Vec3>,
    whirl: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FieldKind {
    Attractor,
    Vortex,
}

impl TryFrom<FieldTable> for Field {
    type Error = String;

    fn try_from(table: FieldTable) -> Result<Self, String> {
        let FieldTable { kind, center, radius_m, mut pull, mut axis, mut whirl } = table;
        let field = match kind {
            FieldKind::Attractor => Self::Attractor { center, radius_m, pull: needed("field", "pull", &mut pull)? },
            FieldKind::Vortex => Self::Vortex {
                center,
                radius_m,
                axis: needed("field", "axis", &mut axis)?,
                whirl: needed("field", "whirl", &mut whirl)?,
                pull: pull.unwrap_or_default(),
            },
        };
        refuse_unused("field", [axis.map(|_| "axis"), whirl.map(|_| "whirl")])?;
        Ok(field)
    }
}

//! The shapes that emitters emit from.

use std::f32::consts::PI;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{SHAPE_BOX, SHAPE_DISC, SHAPE_POINT, SHAPE_SPHERE, SHAPE_SURFACE};

use super::ranges::{amount, extents};
use crate::scene::error::{SceneError, require};
use crate::text::toml_file::{needed, refuse_unused};

/// Where particles are born, uniformly distributed, and the direction in which they start.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "ShapeTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Shape {
    /// At one point, in all directions.
    Point,
    /// At one point, within an angle of the emitter's direction.
    Cone { angle_rad: f32 },
    /// Within a sphere, outwards.
    Sphere { radius_m: f32 },
    /// Within a box whose +Y is the emitter's direction, in that direction.
    Box { size_m: Vec3 },
    /// On a disc, along the emitter's direction, which is its normal.
    Disc { radius_m: f32 },
    /// On the triangles of the character that it is [anchored](crate::Anchor) to, as posed, along their normals. Each
    /// triangle emits in proportion to its area at rest. To emit from a mesh, anchor it to a character of a static model.
    Surface,
}

/// A shape as the emit kernel reads it.
pub(super) struct PackedShape {
    /// One of the `SHAPE_` constants.
    pub kind: u32,
    pub half_size_m: Vec3,
    /// The half-angle of the cone around the shape's own direction, from which each particle draws its direction.
    pub spread_rad: f32,
}

fn check_angle(field: &'static str, angle_rad: f32) -> Result<(), SceneError> {
    // The margin lets a file write pi as 3.142.
    require((0.0..=PI + 1e-3).contains(&angle_rad), field, "from 0 to pi", angle_rad)
}

impl Shape {
    /// Checks and packs it, with its emitter's `spread_rad`.
    pub(super) fn pack(self, spread_rad: f32) -> Result<PackedShape, SceneError> {
        check_angle("spread_rad", spread_rad)?;
        Ok(match self {
            Self::Point => PackedShape { kind: SHAPE_POINT, half_size_m: Vec3::ZERO, spread_rad: PI },
            Self::Cone { angle_rad } => {
                check_angle("shape.angle_rad", angle_rad)?;
                PackedShape { kind: SHAPE_POINT, half_size_m: Vec3::ZERO, spread_rad: angle_rad }
            }
            Self::Sphere { radius_m } => {
                amount("shape.radius_m", radius_m)?;
                PackedShape { kind: SHAPE_SPHERE, half_size_m: Vec3::splat(radius_m), spread_rad }
            }
            Self::Box { size_m } => {
                extents("shape.size_m", size_m)?;
                PackedShape { kind: SHAPE_BOX, half_size_m: size_m / 2.0, spread_rad }
            }
            Self::Disc { radius_m } => {
                amount("shape.radius_m", radius_m)?;
                PackedShape { kind: SHAPE_DISC, half_size_m: Vec3::splat(radius_m), spread_rad }
            }
            Self::Surface => PackedShape { kind: SHAPE_SURFACE, half_size_m: Vec3::ZERO, spread_rad },
        })
    }
}

/// A shape as a file has it: one table with the keys of every kind, of which `kind` decides the ones that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"point\" }")]
struct ShapeTable {
    kind: ShapeKind,
    angle_rad: Option<f32>,
    radius_m: Option<f32>,
    size_m: Option<Vec3>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShapeKind {
    Point,
    Cone,
    Sphere,
    Box,
    Disc,
    Surface,
}

impl TryFrom<ShapeTable> for Shape {
    type Error = String;

    fn try_from(ShapeTable { kind, mut angle_rad, mut radius_m, mut size_m }: ShapeTable) -> Result<Self, String> {
        let shape = match kind {
            ShapeKind::Point => Self::Point,
            ShapeKind::Cone => Self::Cone { angle_rad: needed("shape", "angle_rad", &mut angle_rad)? },
            ShapeKind::Sphere => Self::Sphere { radius_m: needed("shape", "radius_m", &mut radius_m)? },
            ShapeKind::Box => Self::Box { size_m: needed("shape", "size_m", &mut size_m)? },
            ShapeKind::Disc => Self::Disc { radius_m: needed("shape", "radius_m", &mut radius_m)? },
            ShapeKind::Surface => Self::Surface,
        };
        let left_over = [angle_rad.map(|_| "angle_rad"), radius_m.map(|_| "radius_m"), size_m.map(|_| "size_m")];
        refuse_unused("shape", left_over)?;
        Ok(shape)
    }
}

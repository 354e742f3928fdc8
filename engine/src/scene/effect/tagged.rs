//! Shapes, colliders and fields as files have them: tables in which `kind` decides the other keys.

use crate::text::toml_file::{needed, refuse_unused};
use glam::{Quat, Vec3};
use serde::Deserialize;

use super::{Collider, Field, Shape};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"point\" }")]
pub(super) struct ShapeTable {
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
        refuse_unused("shape", left_over).map(|()| shape)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"sphere\", center = [0, 1, 0], radius_m = 1 }")]
pub(super) struct ColliderTable {
    kind: ColliderKind,
    center: Option<Vec3>,
    radius_m: Option<f32>,
    from: Option<Vec3>,
    to: Option<Vec3>,
    size_m: Option<Vec3>,
    rotation: Option<Quat>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ColliderKind {
    Sphere,
    Capsule,
    Box,
}

impl TryFrom<ColliderTable> for Collider {
    type Error = String;

    fn try_from(mut table: ColliderTable) -> Result<Self, String> {
        let collider = match table.kind {
            ColliderKind::Sphere => Self::Sphere {
                center: needed("collider", "center", &mut table.center)?,
                radius_m: needed("collider", "radius_m", &mut table.radius_m)?,
            },
            ColliderKind::Capsule => Self::Capsule {
                from: needed("collider", "from", &mut table.from)?,
                to: needed("collider", "to", &mut table.to)?,
                radius_m: needed("collider", "radius_m", &mut table.radius_m)?,
            },
            ColliderKind::Box => Self::Box {
                center: needed("collider", "center", &mut table.center)?,
                size_m: needed("collider", "size_m", &mut table.size_m)?,
                rotation: table.rotation.take().unwrap_or_default(),
            },
        };
        let left_over = [
            table.center.map(|_| "center"),
            table.radius_m.map(|_| "radius_m"),
            table.from.map(|_| "from"),
            table.to.map(|_| "to"),
            table.size_m.map(|_| "size_m"),
            table.rotation.map(|_| "rotation"),
        ];
        refuse_unused("collider", left_over).map(|()| collider)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `kind`, a `center` and a `radius_m`")]
pub(super) struct FieldTable {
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
        refuse_unused("field", [axis.map(|_| "axis"), whirl.map(|_| "whirl")]).map(|()| field)
    }
}

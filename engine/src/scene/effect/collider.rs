//! The static shapes that particles and bodies collide with.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::Obstacle;

use super::ranges::{amount, extents, vector};
use crate::scene::error::{SceneError, require};
use crate::text::toml_file::{needed, refuse_unused};

/// A solid that nothing moves, and that is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "ColliderTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Collider {
    Sphere { center: Vec3, radius_m: f32 },
    Capsule { from: Vec3, to: Vec3, radius_m: f32 },
    Box { center: Vec3, size_m: Vec3, rotation: Quat },
}

impl Collider {
    /// Checks it, and packs it for the kernels, to which every collider is a rounded box.
    pub(super) fn pack(self) -> Result<Obstacle, SceneError> {
        match self {
            Self::Sphere { center, radius_m } => rounded_box(center, Quat::IDENTITY, Vec3::ZERO, radius_m),
            Self::Capsule { from, to, radius_m } => {
                vector("a collider's from", from)?;
                vector("a collider's to", to)?;
                let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
                rounded_box(from.midpoint(to), rotation, Vec3::Y * from.distance(to), radius_m)
            }
            Self::Box { center, size_m, rotation } => rounded_box(center, rotation, size_m, 0.0),
        }
    }
}

/// All the points within `radius_m` of a box.
fn rounded_box(center: Vec3, rotation: Quat, size_m: Vec3, radius_m: f32) -> Result<Obstacle, SceneError> {
    vector("a collider's center", center)?;
    extents("a collider's size_m", size_m)?;
    amount("a collider's radius_m", radius_m)?;
    require(rotation.length_squared().is_normal(), "a collider's rotation", "finite and not zero", rotation)?;
    Ok(Obstacle { center, radius_m, rotation: rotation.normalize().into(), half_m: size_m / 2.0, pad: 0 })
}

/// A collider as a file has it: one table with the keys of every kind, of which `kind` decides the ones that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"sphere\", center = [0, 1, 0], radius_m = 1 }")]
struct ColliderTable {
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
        refuse_unused("collider", left_over)?;
        Ok(collider)
    }
}

//! A finished level.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::asset::prepare::SceneryChunk;
use crate::world::bvh::Bvh;
use crate::world::navmesh::{Area, Footing, NavMesh, WalkerShape};

/// The costs that a metre of an area may have.
pub(crate) const COSTS: std::ops::RangeInclusive<f32> = 0.1..=1000.0;

#[derive(Clone, Debug)]
pub(crate) struct NamedArea {
    pub name: String,
    pub area: Area,
    /// What it starts with.
    pub cost: f32,
    pub is_crossing: bool,
}

pub(crate) struct Baked {
    pub shape: WalkerShape,
    pub mesh: NavMesh,
    pub triangles: Bvh,
    /// The mesh numbers them from 1.
    pub areas: Vec<NamedArea>,
    pub scenery: Vec<SceneryChunk>,
}

/// Static scenery with the surface that can be walked on, for [`Scene::set_level`](crate::Scene::set_level). Clones share their
/// data.
#[derive(Clone)]
pub struct Level(pub(crate) Arc<Baked>);

/// Why nobody can stand at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misplaced {
    /// Something solid lies between it and the floor beside it.
    #[error("is inside a wall")]
    InWall,
    /// There is no floor near it.
    #[error("is not on a floor")]
    NoFloor,
}

impl Level {
    /// Who it was made for.
    pub fn walker_shape(&self) -> WalkerShape {
        self.0.shape
    }

    /// The least and the greatest corner of the box around all that can be walked on or run into.
    pub fn bounds(&self) -> [Vec3; 2] {
        let bounds = self.0.triangles.bounds();
        [bounds.low, bounds.high]
    }

    /// The number of convex polygons in its navigation mesh.
    pub fn polygon_count(&self) -> usize {
        self.0.mesh.polygons.len()
    }

    /// The memory that its navigation mesh takes on a device.
    pub fn mesh_bytes(&self) -> usize {
        self.0.mesh.bytes()
    }

    /// Where a walker stands who is placed at `point`. That is on the floor within a metre above or below, and a radius from
    /// any wall.
    pub fn stand_at(&self, point: Vec3) -> Result<Vec3, Misplaced> {
        self.footing(point).map(|footing| footing.position)
    }

    /// The nearest place to stand, however far. It looks at the whole level, so it is slow.
    pub fn nearest_floor(&self, point: Vec3) -> Vec3 {
        self.0.mesh.nearest(point)
    }

    /// How far a ray goes from `from` until it meets one of the level's triangles, if that is within `length_m`.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, length_m: f32) -> Option<f32> {
        self.0.triangles.cast_ray(from, direction.try_normalize()?, length_m)
    }

    pub(crate) fn footing(&self, point: Vec3) -> Result<Footing, Misplaced> {
        let knee = Vec3::Y * (self.0.shape.step_m + 0.05);
        let Some(footing) = self.0.mesh.locate(point) else {
            let is_enclosed = self.0.triangles.encloses(point + knee);
            return Err(if is_enclosed { Misplaced::InWall } else { Misplaced::NoFloor });
        };
        let aside = (point - footing.position).with_y(0.0);
        let is_cut_off = aside.xz().length() > 0.01
            && self.cast_ray(footing.position + knee, aside, aside.length() - 0.01).is_some();
        if is_cut_off { Err(Misplaced::InWall) } else { Ok(footing) }
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Level")
            .field("bounds", &self.bounds())
            .field("polygons", &self.polygon_count())
            .finish_non_exhaustive()
    }
}

//! Collects what a level is made from, and builds it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{NavCorner, NavParams, NavPolygon};

use super::baked::{Baked, COSTS, Level, NamedArea};
use super::error::{LevelError, require};
use super::instances::{self, affine_of};
use crate::asset::prepare::{CacheKey, PlacedPart};
use crate::world::bvh::{Bvh, Triangle};
use crate::world::navmesh::{self, Area, NavMesh, WalkerShape};
use crate::world::zone::Zone;
use crate::{Model, Preparer, Terrain, Transform};

const MOST_TRIANGLES: usize = 1 << 25;
const MOST_AREAS: usize = 4096;
/// Past this, a float's steps are too coarse for a walker's.
const FARTHEST_M: f32 = 1e5;

#[derive(Clone, Debug)]
struct Piece {
    model: Model,
    transform: Transform,
    is_drawn: bool,
    is_solid: bool,
}

/// Makes a [`Level`] from models and terrain. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LevelBuilder {
    pieces: Vec<Piece>,
    terrains: Vec<Terrain>,
    shape: WalkerShape,
    areas: Vec<NamedArea>,
    preparer: Preparer,
}

impl LevelBuilder {
    /// An empty level, for people.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a model at rest, which is drawn, walked on and run into.
    pub fn model(self, model: &Model, transform: Transform) -> Self {
        self.add(Piece { model: model.clone(), transform, is_drawn: true, is_solid: true })
    }

    /// Adds a model that is only drawn, such as foliage or a backdrop. One that is added many times, here or as a
    /// [`model`](Self::model), is prepared and stored once for each scale that it has, and instanced.
    pub fn scenery(self, model: &Model, transform: Transform) -> Self {
        self.add(Piece { model: model.clone(), transform, is_drawn: true, is_solid: false })
    }

    /// Adds a model that is not drawn: a simpler stand-in for the scenery, or a level that the application draws itself.
    pub fn collider(self, model: &Model, transform: Transform) -> Self {
        self.add(Piece { model: model.clone(), transform, is_drawn: false, is_solid: true })
    }

    fn add(mut self, piece: Piece) -> Self {
        self.pieces.push(piece);
        self
    }

    /// Adds a terrain to walk on. It is drawn once it is also the scene's [`terrain`](crate::Scene::terrain).
    pub fn terrain(mut self, terrain: &Terrain) -> Self {
        self.terrains.push(terrain.clone());
        self
    }

    /// Makes the surface for walkers of this size.
    pub fn walkers(self, shape: WalkerShape) -> Self {
        Self { shape, ..self }
    }

    /// Adds a gate, which starts open. Once it is [closed](crate::Scene::set_gate) it is a wall.
    pub fn gate(mut self, name: impl Into<String>, zone: Zone) -> Self {
        let area = Area { zone, is_gate: true };
        self.areas.push(NamedArea { name: name.into(), area, cost: 1.0, is_crossing: false });
        self
    }

    /// Adds a crossing, which starts open. While it is [closed](crate::Scene::set_crossing), walkers wait at its edge, and
    /// those who are on it hurry off. Routes lead over it all the same, and count each metre as `cost` metres, from 0.1 to
    /// 1,000. Any number may share a name, and then open and close together.
    pub fn crossing(mut self, name: impl Into<String>, zone: Zone, cost: f32) -> Self {
        let area = Area { zone, is_gate: false };
        self.areas.push(NamedArea { name: name.into(), area, cost, is_crossing: true });
        self
    }

    /// Adds an area in which routes count each metre as `cost` metres, from 0.1 to 1,000, until that is
    /// [changed](crate::Scene::set_area_cost). Where two overlap, the later counts.
    pub fn area(mut self, name: impl Into<String>, zone: Zone, cost: f32) -> Self {
        let area = Area { zone, is_gate: false };
        self.areas.push(NamedArea { name: name.into(), area, cost, is_crossing: false });
        self
    }

    /// Uses this preparer's cache, its progress and its choice about textures.
    pub fn preparer(self, preparer: Preparer) -> Self {
        Self { preparer, ..self }
    }

    /// Finds the walkable surface and prepares the scenery, on all cores.
    pub fn build(&self) -> Result<Level, LevelError> {
        self.check()?;
        let triangles = self.triangles()?;
        let mesh = self.navigation_mesh(&triangles)?;
        let drawn = self.pieces.iter().filter(|piece| piece.is_drawn).map(|piece| (&piece.model, piece.transform));
        let scenery = instances::prepare(drawn, &self.preparer)?;
        self.preparer.progress.report(1.0)?;
        Ok(Level(Arc::new(Baked { shape: self.shape, mesh, triangles, areas: self.areas.clone(), scenery })))
    }

    fn check(&self) -> Result<(), LevelError> {
        let WalkerShape { radius_m, height_m, step_m, slope_rad } = self.shape;
        require((0.01..=100.0).contains(&radius_m), "radius_m", "from 0.01 to 100", radius_m)?;
        require((0.05..=1000.0).contains(&height_m), "height_m", "from 0.05 to 1,000", height_m)?;
        require((0.0..=height_m / 3.0).contains(&step_m), "step_m", "from 0 to a third of height_m", step_m)?;
        require((0.0..=1.05).contains(&slope_rad), "slope_rad", "from 0 to 1.05", slope_rad)?;
        let is_slim = radius_m * slope_rad.tan() <= 0.7 * height_m;
        require(is_slim, "slope_rad", "so gentle that it rises at most 0.7 of height_m over radius_m", slope_rad)?;
        for Piece { transform: Transform { position, rotation, scale }, .. } in &self.pieces {
            require(
                position.abs().max_element() <= FARTHEST_M && position.is_finite(),
                "position",
                "within 1e5 m",
                position,
            )?;
            require(
                rotation.length_squared().is_normal(),
                "rotation",
                "a finite quaternion that is not zero",
                rotation,
            )?;
            require(scale.to_array().iter().all(|it| (1e-6..=1e6).contains(it)), "scale", "from 1e-6 to 1e6", scale)?;
        }
        require(self.areas.len() <= MOST_AREAS, "the number of gates and areas", "at most 4,096", self.areas.len())?;
        let mut names = HashMap::new();
        for NamedArea { name, area, cost, is_crossing } in &self.areas {
            require(area.zone.is_valid(), "a gate or an area", "finite, with no negative side", area.zone)?;
            require(COSTS.contains(cost), "an area's cost", "from 0.1 to 1,000", cost)?;
            if names.insert(name, *is_crossing).is_some_and(|was_crossing| !(was_crossing && *is_crossing)) {
                return Err(LevelError::RepeatedName(name.clone()));
            }
        }
        Ok(())
    }

    fn triangles(&self) -> Result<Bvh, LevelError> {
        let solid = || self.pieces.iter().filter(|piece| piece.is_solid);
        let of_model = |model: &Model| {
            model.parts().iter().map(|it| model.meshes()[it.mesh.index()].indices.len() / 3).sum::<usize>()
        };
        let of_terrains = self.terrains.iter().map(|terrain| 2 * (terrain.size - 1).element_product() as usize);
        let count: usize = solid().map(|piece| of_model(&piece.model)).chain(of_terrains).sum();
        require(
            count <= MOST_TRIANGLES,
            "the number of triangles to walk on or run into",
            "at most 33 million",
            count,
        )?;
        let mut triangles: Vec<_> = self.terrains.iter().flat_map(triangles_of).collect();
        for piece in solid() {
            PlacedPart::all_of(&piece.model, affine_of(&piece.transform))
                .iter()
                .for_each(|part| triangles.extend(part.triangles()));
        }
        if triangles.is_empty() {
            return Err(LevelError::Empty);
        }
        let triangles = Bvh::new(triangles);
        let (bounds, most_m2) = (triangles.bounds(), navmesh::most_area_m2(&self.shape));
        if navmesh::covered_area_m2(bounds.size().xz(), &self.shape) > most_m2 {
            return Err(LevelError::TooLarge { size_m: bounds.size(), most_m2 });
        }
        let farthest = bounds.low.abs().max(bounds.high.abs());
        require(
            farthest.max_element() <= FARTHEST_M,
            "the level's farthest corner",
            "within 1e5 m of the origin",
            farthest,
        )?;
        Ok(triangles)
    }

    fn navigation_mesh(&self, triangles: &Bvh) -> Result<NavMesh, LevelError> {
        let areas: Vec<_> = self.areas.iter().map(|named| named.area).collect();
        let key = || {
            let layout = [size_of::<NavParams>(), size_of::<NavPolygon>(), size_of::<NavCorner>()];
            let options = postcard::to_stdvec(&(layout, self.shape, &areas)).expect("every list has a length");
            CacheKey::of([&options[..], bytemuck::cast_slice(&triangles.triangles)])
        };
        let bake = || navmesh::bake(triangles, self.shape, &areas, &self.preparer.progress.stage(0.0, 0.7));
        let mesh = self.preparer.cached(key, NavMesh::from_bytes, NavMesh::to_bytes, bake)?;
        if mesh.polygons.is_empty() {
            let bounds = triangles.bounds();
            return Err(LevelError::NoFloor { low: bounds.low, high: bounds.high, width_m: 2.0 * self.shape.radius_m });
        }
        let in_use: HashSet<_> = mesh.polygons.iter().map(|polygon| polygon.area).collect();
        match (1..).zip(&self.areas).find(|(number, _)| !in_use.contains(number)) {
            Some((_, NamedArea { name, area: Area { zone, .. }, .. })) => {
                Err(LevelError::Adrift { name: name.clone(), zone: *zone, nearest: mesh.nearest(zone.center) })
            }
            None => Ok(mesh),
        }
    }
}

/// Each square is cut along the diagonal that is drawn.
fn triangles_of(terrain: &Terrain) -> impl Iterator<Item = Triangle> {
    let squares = (0..terrain.size.y - 1).flat_map(|z| (0..terrain.size.x - 1).map(move |x| UVec2::new(x, z)));
    squares.flat_map(|square| {
        let [near, right, far, left] = [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::Y].map(|corner| {
            let (at, place) = (square + corner, terrain.origin + (square + corner).as_vec2() * terrain.spacing_m);
            Vec3::new(place.x, terrain.heights[(at.y * terrain.size.x + at.x) as usize], place.y)
        });
        [[near, far, right], [near, left, far]]
    })
}

impl Level {
    /// A level of one model, for people. A [`LevelBuilder`] has the options.
    pub fn new(model: &Model) -> Result<Self, LevelError> {
        LevelBuilder::new().model(model, Transform::IDENTITY).build()
    }
}

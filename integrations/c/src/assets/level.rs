//! Building levels

use throng::glam::vec2;
use throng::model::{Binding, Joint, Mesh, ModelBuilder, Part};
use throng::navigation::{Level, LevelBuilder, WalkerShape};
use throng::{Model, Terrain, Transform};

use super::model::{ThrongModelDesc, preparer};
use crate::boundary::prelude::*;

/// What a piece of a level is for.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongRole {
    /// It is drawn, walked on and run into.
    Solid,
    /// It is walked on and run into, but not drawn: the role of what you draw yourself.
    Collider,
    /// It is only drawn.
    Scenery,
}

/// A piece of a level: a model at rest, or else triangles. Those need not be closed, joined or wound alike.
#[repr(C)]
pub struct ThrongLevelPiece {
    pub role: Raw<ThrongRole>,
    pub transform: ThrongTransform,
    pub model: In<ThrongModelDesc>,
    pub positions: In<ThrongVec3>,
    pub position_count: usize,
    /// Three for each triangle.
    pub indices: In<u32>,
    pub index_count: usize,
}

/// Heights on a square grid, in rows along +X that follow one another along +Z. It is drawn as the environment's
/// ground.
#[repr(C)]
pub struct ThrongTerrain {
    /// `columns` * `rows` of them, or null for no terrain.
    pub heights: In<f32>,
    pub columns: u32,
    pub rows: u32,
    /// Where the first is.
    pub origin_x: f32,
    pub origin_z: f32,
    /// Default 1.
    pub spacing_m: f32,
}

/// A box that is a wall while it is closed. It starts open.
#[repr(C)]
pub struct ThrongGate {
    pub name: In<c_char>,
    pub zone: ThrongZone,
}

/// Floor on which routes count each metre as `cost` metres, from 0.1 to 1,000. Default 1.
#[repr(C)]
pub struct ThrongArea {
    pub name: In<c_char>,
    pub zone: ThrongZone,
    pub cost: f32,
}

/// A level, as in docs/levels.md. It needs a piece or a terrain to walk on.
#[repr(C)]
pub struct ThrongLevelDesc {
    pub struct_size: usize,
    pub pieces: In<ThrongLevelPiece>,
    pub piece_count: usize,
    pub terrain: ThrongTerrain,
    pub gates: In<ThrongGate>,
    pub gate_count: usize,
    pub areas: In<ThrongArea>,
    pub area_count: usize,
    /// How far walkers' centres keep from walls and ledges. Default 0.25.
    pub radius_m: f32,
    /// The headroom that they need. Default 1.8.
    pub height_m: f32,
    /// The highest step. Default 0.4.
    pub step_m: f32,
    /// The steepest slope. Default 0.8.
    pub slope_rad: f32,
    /// As for a model.
    pub cache_folder: In<c_char>,
}

pub(crate) struct BuiltLevel {
    pub level: Level,
    pub terrain: Option<Terrain>,
}

impl Object for BuiltLevel {
    const KIND: &'static str = "level";
}

/// Finds the walkable surface and prepares the scenery, on all cores. It locks nothing.
#[unsafe(no_mangle)]
pub extern "C" fn throng_level_create(desc: In<ThrongLevelDesc>, out_level: Out<ThrongLevel>) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_level.one("out_level")?);
        let mut shape = WalkerShape::default();
        shape.radius_m = desc.radius_m.or(shape.radius_m);
        shape.height_m = desc.height_m.or(shape.height_m);
        shape.step_m = desc.step_m.or(shape.step_m);
        shape.slope_rad = desc.slope_rad.or(shape.slope_rad);
        let mut builder = LevelBuilder::new().walkers(shape).preparer(preparer(&desc.cache_folder)?);
        for (index, piece) in desc.pieces.slice(desc.piece_count, "pieces")?.iter().enumerate() {
            builder = piece.add_to(builder).map_err(|error| error.at("pieces", index))?;
        }
        let terrain = desc.terrain.build()?;
        builder = terrain.iter().fold(builder, LevelBuilder::terrain);
        for gate in desc.gates.slice(desc.gate_count, "gates")? {
            builder = builder.gate(gate.name.text("a gate's name")?, gate.zone.into());
        }
        for area in desc.areas.slice(desc.area_count, "areas")? {
            builder = builder.area(area.name.text("an area's name")?, area.zone.into(), area.cost.or(1.0));
        }
        let level = builder.build().map_err(Error::asset)?;
        out.set(ThrongLevel { id: registry::add(BuiltLevel { level, terrain }) })
    })
}

/// Gives up the handle. The scenes that have the level keep it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_level_destroy(level: ThrongLevel) -> ThrongResult {
    call(|| registry::remove::<BuiltLevel>(level.id))
}

/// Where a walker stands who is placed at `point`: on the floor within a metre above or below, and a radius from any
/// wall. It is THRONG_RESULT_INVALID_ARGUMENT if nobody can stand there.
#[unsafe(no_mangle)]
pub extern "C" fn throng_level_stand_at(
    level: ThrongLevel,
    point: ThrongVec3,
    out_place: Out<ThrongVec3>,
) -> ThrongResult {
    call(|| {
        let (built, out, point) = (registry::get::<BuiltLevel>(level.id)?, out_place.one("out_place")?, point.into());
        let place = built.level.stand_at(point).map_err(|cause| Error::invalid(format!("{point} {cause}")))?;
        out.set(place.into())
    })
}

impl ThrongLevelPiece {
    fn add_to(&self, builder: LevelBuilder) -> Result<LevelBuilder> {
        let role = self.role.among("role", [ThrongRole::Solid, ThrongRole::Collider, ThrongRole::Scenery])?;
        let model = match (self.model.optional_desc("model")?, self.index_count) {
            (Some(desc), 0) => desc.import()?,
            (None, 1..) => self.triangles()?,
            _ => return Err(Error::invalid("give either a model or triangles")),
        };
        Ok(match role {
            ThrongRole::Solid => builder.model(&model, self.transform.into()),
            ThrongRole::Collider => builder.collider(&model, self.transform.into()),
            ThrongRole::Scenery => builder.scenery(&model, self.transform.into()),
        })
    }

    fn triangles(&self) -> Result<Model> {
        let positions = self.positions.slice(self.position_count, "positions")?.iter().map(|&at| at.into()).collect();
        let indices = self.indices.slice(self.index_count, "indices")?.to_vec();
        let mut builder = ModelBuilder::new("triangles");
        let root = builder.add_joint(Joint::new("root", None, Transform::IDENTITY));
        let mesh = builder.add_mesh(Mesh::triangles("triangles", positions, indices));
        builder.add_part(Part::new(mesh, Binding::Rigid(root)));
        builder.build().map_err(Error::asset)
    }
}

impl ThrongTerrain {
    fn build(&self) -> Result<Option<Terrain>> {
        let count = (self.columns as usize).saturating_mul(self.rows as usize);
        if self.heights.is_null() && count == 0 {
            return Ok(None);
        }
        let heights = self.heights.slice(count, "terrain.heights")?.to_vec();
        let origin = vec2(self.origin_x, self.origin_z);
        Terrain::new(origin, self.spacing_m.or(1.0), self.columns as usize, heights).map(Some).map_err(Error::invalid)
    }
}

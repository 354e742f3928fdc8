//! [`PreparedModel`], and the steps that make one.

use std::ops::Range;
use std::sync::Arc;

use throng_shaders::layout::{LodInfo, MAX_LODS, NONE};

use super::builds;
use super::chains::{Chains, is_animated};
use super::derived::Derived;
use super::emitting::Emitting;
use super::keys::Keys;
use super::packed::{Packed, reach_of};
use super::program::Extra;
use super::textures::Textures;
use crate::animation::Reach;
use crate::asset::lod::{self, Geometry};
use crate::model::Model;

const _: () = assert!(lod::MAX_LODS <= MAX_LODS as usize);

/// A model with its levels of detail (LODs), bounds, mipmaps and packed clips, ready for a [`Scene`](crate::Scene).
/// Clones share their data.
#[derive(Clone)]
pub struct PreparedModel(pub(crate) Arc<Packed>);

/// One level of detail (LOD) of a [`PreparedModel`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailLevel {
    /// The largest distance between it and the exact surface while they are animated, in model units.
    pub error: f32,
    /// How many vertices it has. Those of parts that nobody in a pose shows are not skinned.
    pub vertices: u32,
    /// How many triangles are drawn for it; with a wardrobe, the most for any look.
    pub triangles: u32,
    /// How many joints are posed for it.
    pub joints: u32,
    /// Whether it came with the model, as one of its [authored LODs](Model::authored_lods).
    pub is_authored: bool,
    /// Whether the software rasteriser can draw it, which is the fast way for small triangles.
    pub is_software: bool,
}

impl PreparedModel {
    /// Packs a model, and what has been derived from it, for the shaders.
    pub(super) fn pack(model: &Model, derived: Derived, image_lender: Option<Arc<Packed>>) -> Self {
        let clips = derived.clip_infos(model);
        let Derived { mut geometry, mip_chains, .. } = derived;
        let (keys, skeleton) = rayon::join(|| Keys::new(model), || Reach::new(model));
        let extremes = skeleton.extremes();
        let Chains { lods, first_parted, is_authored, surface, software, mut programs } =
            Chains::new(model, &mut geometry, &extremes);
        let (query, _) = programs.add(model, &geometry, &geometry.lods[0], Extra::EveryJoint);
        let query_lod = LodInfo { vertex_count: if is_animated(model) { lods[0].vertex_count } else { 0 }, ..query };
        let emitting = Emitting::new(model, &geometry, |lod| surface.extents(&geometry, lod, &extremes));
        let surface = surface.finish();
        let textures = Textures::new(&geometry.pipeline_keys, mip_chains);
        let largest_error = lods.iter().map(|lod| lod.error).fold(0.0, f32::max);
        let Geometry { pipeline_keys, exact_vertices, .. } = geometry;
        let parents = model.joints().iter().map(|joint| joint.parent.map_or(NONE, |parent| parent.index() as u32));
        Self(Arc::new(Packed {
            extremes,
            loose_reach: reach_of(&clips).max(skeleton.loose() + largest_error),
            skeleton,
            parents: parents.collect(),
            model: model.clone(),
            builds: builds::pack(model),
            lods,
            first_parted,
            is_authored,
            query_lod,
            clips,
            pipeline_keys,
            surface,
            software,
            programs,
            keys,
            emitting,
            textures,
            image_lender,
            exact_vertices,
        }))
    }

    /// The model that it was made from.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// Its LODs, from the exact one to the coarsest.
    pub fn levels(&self) -> Vec<DetailLevel> {
        self.describe(self.0.main_chain())
    }

    /// The LODs of a character that hides parts, in which each part has triangles of its own. A model with a wardrobe has only
    /// these, and a model of one part has none.
    pub fn part_levels(&self) -> Vec<DetailLevel> {
        let has_any = self.0.lods[self.0.first_parted].part_count != 0;
        if has_any { self.describe(self.0.parted_chain()) } else { Vec::new() }
    }

    fn describe(&self, rows: Range<usize>) -> Vec<DetailLevel> {
        let packed = &*self.0;
        let describe = |row: usize| {
            let mut triangles_by_part = vec![0; packed.model.part_numbers()];
            for range in packed.surface.ranges.iter().flatten().filter(|range| range.lod as usize == row) {
                triangles_by_part[range.part as usize] += range.triangle_count;
            }
            let lod = &packed.lods[row];
            DetailLevel {
                error: lod.error,
                vertices: lod.vertex_count,
                triangles: packed.model.dearest_look(&triangles_by_part),
                joints: lod.step_count,
                is_authored: packed.is_authored[row],
                is_software: lod.software_step_count != 0,
            }
        };
        rows.map(describe).collect()
    }
}

impl std::fmt::Debug for PreparedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PreparedModel").field("name", &self.model().name()).field("levels", &self.levels()).finish()
    }
}

//! [`PreparedModel`], and the steps that make one.

use std::sync::Arc;

use throng_shaders::layout::{LodInfo, MAX_LODS, NONE};

use super::derived::Derived;
use super::emitting::Emitting;
use super::keys::Keys;
use super::packed::{Packed, reach_of};
use super::program::Programs;
use super::software::SoftwareSurface;
use super::surface::Surface;
use super::textures::Textures;
use crate::animation::Reach;
use crate::asset::lod::{self, Geometry};
use crate::model::{Binding, Model};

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
    /// How many vertices are skinned for it.
    pub vertices: u32,
    /// How many triangles are drawn for it.
    pub triangles: u32,
    /// How many joints are posed for it.
    pub joints: u32,
    /// Whether it came with the model, as one of its [authored LODs](Model::authored_lods).
    pub is_authored: bool,
    /// Whether the software rasteriser can draw it, which is the fast way for small triangles.
    pub is_software: bool,
    /// Whether its parts can be hidden. A character that hides any uses only such LODs.
    pub has_parts: bool,
}

impl PreparedModel {
    /// Packs a model, and what has been derived from it, for the shaders.
    pub(super) fn pack(model: &Model, derived: Derived) -> Self {
        let clips = derived.clip_infos(model);
        let Derived { mut geometry, mip_chains, .. } = derived;
        let vertex_keys = geometry.lods.iter_mut().flat_map(|lod| lod.assign_keys(&geometry.pipeline_keys)).collect();
        let ((keys, skeleton), strips) =
            rayon::join(|| (Keys::new(model), Reach::new(model)), || SoftwareSurface::strips(&geometry));

        let skinned = model.parts().iter().any(|part| matches!(part.binding, Binding::Skinned(_)));
        let is_animated = skinned || !model.clips().is_empty() || !model.morphs().is_empty();
        let mut surface = Surface::new(model, &geometry, vertex_keys, is_animated);
        let mut programs = Programs::default();
        let mut lods = Vec::new();
        for lod in &geometry.lods {
            let (mut info, slots) = programs.add(model, &geometry, lod, false);
            surface.add(&geometry, lod, &slots, &mut info);
            lods.push(if is_animated { info } else { LodInfo { palette_size: 0, step_count: 0, ..info } });
        }
        let mut software = SoftwareSurface::default();
        let extremes = skeleton.extremes();
        for ((lod, info), strips) in geometry.lods.iter().zip(&mut lods).zip(strips).rev() {
            software.add(&geometry, lod, strips, info, || surface.extents(&geometry, lod, &extremes));
        }
        let (query, _) = programs.add(model, &geometry, &geometry.lods[0], true);
        let query_lod = LodInfo { vertex_count: if is_animated { lods[0].vertex_count } else { 0 }, ..query };

        let emitting = Emitting::new(&geometry, |lod| surface.extents(&geometry, lod, &extremes));
        let surface = surface.finish();
        let textures = Textures::new(&geometry.pipeline_keys, mip_chains);
        let is_authored = geometry.lods.iter().map(|lod| lod.is_authored).collect();
        let Geometry { pipeline_keys, exact_vertices, .. } = geometry;
        let parents = model.joints().iter().map(|joint| joint.parent.map_or(NONE, |parent| parent.index() as u32));
        Self(Arc::new(Packed {
            extremes,
            loose_reach: reach_of(&clips).max(skeleton.loose() + lods[lods.len() - 1].error),
            skeleton,
            parents: parents.collect(),
            model: model.clone(),
            lods,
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
            exact_vertices,
        }))
    }

    /// The model that it was made from.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// Its LODs, from the exact one to the coarsest.
    pub fn levels(&self) -> Vec<DetailLevel> {
        let triangles = |index| {
            let ranges = self.0.surface.ranges.iter().flatten();
            ranges.filter(|range| range.lod == index).map(|range| range.triangle_count).sum()
        };
        let describe = |(index, lod): (u32, &LodInfo)| DetailLevel {
            error: lod.error,
            vertices: lod.vertex_count,
            triangles: triangles(index),
            joints: lod.step_count,
            is_authored: self.0.is_authored[index as usize],
            is_software: lod.software_step_count != 0,
            has_parts: lod.merged == 0,
        };
        (0..).zip(&self.0.lods).map(describe).collect()
    }
}

impl std::fmt::Debug for PreparedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PreparedModel").field("name", &self.model().name()).field("levels", &self.levels()).finish()
    }
}

//! Packs a model's two chains of LODs: the merged one, and the per-part one for characters that hide parts.

use rayon::prelude::*;
use throng_shaders::layout::LodInfo;

use super::program::{Extra, Programs};
use super::software::{SoftwareSurface, Strips};
use super::surface::{Placement, Surface};
use crate::asset::lod::{Geometry, Lod};
use crate::model::{Binding, Model};

/// The fields are as in [`Packed`](super::Packed).
pub(super) struct Chains {
    pub lods: Vec<LodInfo>,
    pub first_parted: usize,
    pub is_authored: Vec<bool>,
    pub surface: Surface,
    pub software: SoftwareSurface,
    pub programs: Programs,
}

/// What all of a model's LODs are packed from.
#[derive(Clone, Copy)]
struct Source<'a> {
    model: &'a Model,
    geometry: &'a Geometry,
    extremes: &'a [(f32, f32)],
}

pub(super) fn is_animated(model: &Model) -> bool {
    let is_skinned = model.parts().iter().any(|part| matches!(part.binding, Binding::Skinned(_)));
    is_skinned || !model.clips().is_empty() || !model.morphs().is_empty() || !model.builds().is_empty()
}

/// Sorts the primitives of the per-part LODs by part, and returns the pipeline key of each vertex of each LOD.
fn arrange(model: &Model, geometry: &mut Geometry) -> Vec<u32> {
    let Geometry { lods, parted_lods, pipeline_keys, .. } = geometry;
    let by_part = if model.wardrobe().is_some() { lods.len() } else { 1 };
    lods[..by_part].iter_mut().chain(parted_lods.iter_mut()).for_each(|lod| lod.sort_by_part(pipeline_keys));
    lods.iter_mut().chain(parted_lods).flat_map(|lod| lod.assign_keys(pipeline_keys)).collect()
}

impl Chains {
    /// `extremes` is from [`Reach::extremes`](crate::animation::Reach::extremes).
    pub fn new(model: &Model, geometry: &mut Geometry, extremes: &[(f32, f32)]) -> Self {
        let vertex_keys = arrange(model, geometry);
        let mut chains = Self {
            lods: Vec::new(),
            first_parted: 0,
            is_authored: Vec::new(),
            surface: Surface::new(model, geometry, vertex_keys, is_animated(model)),
            software: SoftwareSurface::default(),
            programs: Programs::default(),
        };
        let source = Source { model, geometry, extremes };
        let part_count = model.part_numbers() as u32;
        if model.wardrobe().is_some() {
            chains.add(source, geometry.lods.iter().collect(), part_count);
            return chains;
        }
        chains.add(source, geometry.lods.iter().collect(), 0);
        chains.first_parted = chains.lods.len();
        chains.software.first_parted_triangle = chains.software.triangles.len();
        if model.parts().len() > 1 {
            chains.add(source, geometry.lods[..1].iter().chain(&geometry.parted_lods).collect(), part_count);
        } else {
            // Nothing is left of a character that hides its only part.
            chains.lods.push(LodInfo::default());
            chains.is_authored.push(false);
        }
        chains
    }

    fn add(&mut self, Source { model, geometry, extremes }: Source, chain: Vec<&Lod>, part_count: u32) {
        let first_row = self.lods.len();
        for &lod in &chain {
            let (posing, slots) = self.programs.add(model, geometry, lod, Extra::Parts(part_count));
            // Both chains start with the exact LOD, whose vertices and indices are stored once.
            let is_stored = first_row > 0 && self.lods.len() == first_row;
            let placement =
                if is_stored { Placement { first_vertex: 0, first_index: 0 } } else { self.surface.add(lod, &slots) };
            self.surface.add_ranges(geometry, lod, self.lods.len() as u32, placement, part_count != 0);
            let info = LodInfo {
                first_vertex: placement.first_vertex,
                vertex_count: lod.vertices.len() as u32,
                is_resized: lod.is_resized.into(),
                ..posing
            };
            self.lods.push(if is_animated(model) { info } else { LodInfo { palette_size: 0, step_count: 0, ..info } });
            self.is_authored.push(lod.is_authored);
        }
        let strips: Vec<_> =
            chain.par_iter().with_max_len(1).map(|lod| Strips::new(geometry, lod, part_count)).collect();
        for ((lod, info), strips) in chain.into_iter().zip(&mut self.lods[first_row..]).zip(strips).rev() {
            if let Some(strips) = strips {
                self.software.add(model, geometry, lod, strips, &self.surface.extents(geometry, lod, extremes), info);
            }
        }
    }
}

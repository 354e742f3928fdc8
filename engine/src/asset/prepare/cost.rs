//! What a prepared model costs: its memory on the device, and whatever makes a crowd of it slower than it need be.

use std::collections::BTreeSet;

use throng_shaders::layout::{SKINNING_DUAL, SOFTWARE_TRIANGLE_BITS};

use super::arrays::{ARRAYS, Space};
use super::clips::MAX_PHASES;
use super::software::{MAX_TEXTURE_SETS, MAX_VERTEX_SPAN};
use super::{Packed, PreparedModel};
use crate::asset::lod::PipelineKey;
use crate::model::Topology;
use crate::text::listed;

/// The bytes that a model takes on the device, once, however many characters it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelMemory {
    /// The vertices, triangles and skeletons of all its LODs.
    pub geometry_bytes: u64,
    /// The offsets of its morph targets, in all its LODs.
    pub morph_bytes: u64,
    /// Its clips. Models that have the same clip share most of this.
    pub clip_bytes: u64,
    /// Its textures, with their mip levels. A software driver, or a device without block compression,
    /// needs four times as much for compressed ones.
    pub texture_bytes: u64,
}

impl ModelMemory {
    /// All of it.
    pub fn total_bytes(self) -> u64 {
        self.geometry_bytes + self.morph_bytes + self.clip_bytes + self.texture_bytes
    }
}

/// Something that keeps a model off the fastest way of being drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlowPath {
    /// What it is, and what it costs.
    pub cause: String,
    /// What the artist can do about it.
    pub mend: &'static str,
}

/// A coarsest LOD with more triangles than this is several times the usual. One that keeps its parts may have twice as many.
const MANY_FAR_TRIANGLES: u32 = 100;
/// A clip is reported if its characters can share no poses while they are larger than this.
const SMALL_PX: f32 = 20.0;

impl PreparedModel {
    /// The memory that it takes on the device.
    pub fn memory(&self) -> ModelMemory {
        let packed = &self.0;
        let mut memory = ModelMemory::default();
        let lengths = packed.lengths();
        for kind in &ARRAYS {
            let total = match kind.space {
                Space::MorphDeltas => &mut memory.morph_bytes,
                Space::Tracks => &mut memory.clip_bytes,
                _ => &mut memory.geometry_bytes,
            };
            *total += (lengths[kind.space as usize] * kind.element_bytes) as u64;
        }
        let blocks: BTreeSet<_> = packed.keys.blocks.iter().map(|block| block.id).collect();
        memory.clip_bytes += blocks.iter().map(|block| (block.length * size_of::<u32>()) as u64).sum::<u64>();
        for ((image, _), chain) in &packed.textures.mip_chains {
            let levels = chain.levels(&packed.model.images()[image.index()]);
            memory.texture_bytes += levels.map(|level| level.bytes.len() as u64).sum::<u64>();
        }
        memory
    }

    /// What makes a crowd of it slower than it need be, with the mend for each. Empty for a model that is on the fast path.
    pub fn slow_paths(&self) -> Vec<SlowPath> {
        let (packed, levels) = (&*self.0, self.levels());
        let mut found = packed.slow_surfaces();
        let mut add = |cause: String, mend| found.push(SlowPath { cause, mend });

        if is_too_large_for_software(packed) {
            let cause = format!(
                "its finer LODs pass the software rasteriser's {MAX_VERTEX_SPAN} vertices in a part, {} triangles in all or {} sets \
                 of textures, so the hardware draws it {}",
                1 << SOFTWARE_TRIANGLE_BITS,
                MAX_TEXTURE_SETS[usize::from(packed.first_parted == 0)],
                packed.sizes_of(|lod| packed.lods[lod].software_step_count == 0),
            );
            add(cause, "use fewer vertices, and put its textures in one atlas");
        }
        let far_triangles = levels[levels.len() - 1].triangles;
        if far_triangles > MANY_FAR_TRIANGLES * if packed.first_parted == 0 { 2 } else { 1 } {
            let cause = format!("its coarsest LOD has {far_triangles} triangles, however far away it is");
            add(
                cause,
                "make most of its surface opaque, join its loose pieces, and see that no clip throws a part far away",
            );
        }
        let (given, used) = (packed.model.authored_lods().len(), levels.iter().filter(|lod| lod.is_authored).count());
        if used < given {
            let cause = format!(
                "{} of its {given} authored LODs cannot be used, and generated ones take their place",
                given - used
            );
            add(
                cause,
                "give each fewer vertices and triangles than the one before, in the place of the finest and on its skeleton",
            );
        }
        let unshared = packed
            .model
            .clips()
            .iter()
            .zip(&packed.clips[1..])
            .filter(|(_, info)| 0.5 * info.travel / MAX_PHASES as f32 > 2.0 * packed.clips[0].radius / SMALL_PX);
        let unshared: Vec<_> = unshared.map(|(clip, _)| clip.name.clone()).collect();
        if !unshared.is_empty() {
            let cause = format!("characters of over {SMALL_PX} pixels cannot share poses in {}", listed(&unshared));
            add(cause, "cut a long clip into loops, and replace stepped keys by linear ones");
        }
        if !packed.surface.extra_influences.is_empty() {
            add(
                "some vertices follow more than 4 joints, which slows their skinning".into(),
                "limit the weights to 4 at export",
            );
        }
        if packed.lods[0].skinning == SKINNING_DUAL {
            add(
                "it is skinned by dual quaternions, which takes a dispatch of its own".into(),
                "use linear skinning, with twist joints",
            );
        }
        found
    }
}

/// Whether an LOD of opaque or cut-out triangles is left to the hardware rasteriser, which only its size can cause.
fn is_too_large_for_software(packed: &Packed) -> bool {
    let is_plain = |lod: usize| packed.keys_of(lod).all(|key| Obstacle::of(&packed.pipeline_keys[key]).is_none());
    packed
        .main_chain()
        .any(|lod| packed.lods[lod].software_step_count == 0 && packed.keys_of(lod).count() > 0 && is_plain(lod))
}

/// What keeps a surface from the software rasteriser.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    NoTriangles,
    Blended,
    Mirrored,
}

impl Obstacle {
    fn of(key: &PipelineKey) -> Option<Self> {
        let all = [
            (key.topology != Topology::Triangles, Self::NoTriangles),
            (key.blended, Self::Blended),
            (key.flips, Self::Mirrored),
        ];
        all.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle))
    }
}

impl Packed {
    /// The pipeline keys that an LOD draws with.
    fn keys_of(&self, lod: usize) -> impl Iterator<Item = usize> {
        (0..self.pipeline_keys.len())
            .filter(move |&key| self.surface.ranges[key].iter().any(|range| range.lod as usize == lod))
    }

    /// In words, the sizes on screen at which an LOD is used that `is_affected`, at an error of one pixel.
    fn sizes_of(&self, is_affected: impl Fn(usize) -> bool) -> String {
        let next = self
            .main_chain()
            .rfind(|&lod| is_affected(lod))
            .and_then(|last| self.lods[self.main_chain()].get(last + 1));
        next.map_or("at every distance".into(), |next| {
            format!("while it is over about {:.0} pixels", 2.0 * self.clips[0].radius / next.error)
        })
    }

    /// The names of the materials that are drawn with these keys.
    fn materials_of(&self, keys: &[usize]) -> Vec<String> {
        let ranges = keys.iter().flat_map(|&key| &self.surface.ranges[key]);
        let indices =
            ranges.flat_map(|range| &self.surface.indices[range.first_index as usize..][..range.index_count as usize]);
        let numbers: BTreeSet<_> =
            indices.map(|&index| self.surface.details[index as usize].owner.to_le_bytes()[1]).collect();
        let materials =
            numbers.into_iter().filter_map(|number| self.model.materials().get(usize::from(number.checked_sub(1)?)));
        materials.map(|material| material.name.clone()).filter(|name| !name.is_empty()).collect()
    }

    fn slow_surfaces(&self) -> Vec<SlowPath> {
        let obstacles = [
            (Obstacle::NoTriangles, "lines or points", "delete them, or leave out the part that has them"),
            (
                Obstacle::Blended,
                "blended surfaces",
                "make them opaque or cut-out, which also spares sorting their pixels",
            ),
            (Obstacle::Mirrored, "surfaces that a clip mirrors", "take the negative scale keys out of the clips"),
        ];
        let describe = |(obstacle, what, mend)| {
            let has_it = |&key: &usize| {
                Obstacle::of(&self.pipeline_keys[key]) == Some(obstacle) && !self.surface.ranges[key].is_empty()
            };
            let keys: Vec<_> = (0..self.pipeline_keys.len()).filter(has_it).collect();
            let names = self.materials_of(&keys);
            let which = if names.is_empty() { String::new() } else { format!(" ({})", listed(&names)) };
            let sizes = self.sizes_of(|lod| self.keys_of(lod).any(|key| has_it(&key)));
            let cause = format!("it has {what}{which}, so the hardware rasteriser draws it {sizes}");
            (!keys.is_empty()).then_some(SlowPath { cause, mend })
        };
        obstacles.into_iter().filter_map(describe).collect()
    }
}

//! Divides the memory budget between characters and their poses.

use glam::Vec4;
use throng_shaders::layout::{CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform, LodInfo};

use crate::gpu_scene::Crowd;
use crate::passes::visibility::select::{PoseCapacity, ViewWork};
use crate::scene::{Scene, SceneLimits};

/// A character's fields, its place in the cells' order and back, and its share of the frame's lists.
const BYTES_PER_CHARACTER: usize = size_of::<CharacterTransform>()
    + size_of::<CharacterPlayback>()
    + size_of::<CharacterHeader>()
    + size_of::<CharacterLook>()
    + 2 * size_of::<u32>()
    + ViewWork::BYTES_PER_CHARACTER;

/// Skinned vertices and palette rows are the same size.
const POSE_UNIT: usize = size_of::<Vec4>();

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub bytes: usize,
    pub buffer_bytes: usize,
}

impl Budget {
    /// Characters and actors may take all but an eighth.
    pub fn limits(self) -> SceneLimits {
        let (characters, crowd_bytes) = (self.buffer_bytes / size_of::<CharacterTransform>(), self.bytes / 8 * 7);
        SceneLimits {
            characters,
            buffer_bytes: self.buffer_bytes as u64,
            crowd_bytes,
            character_bytes: BYTES_PER_CHARACTER,
        }
    }

    /// Room for every character at full detail if the budget has it. It is never less than the shared poses of the
    /// coarsest LODs take, which is what degrading ends in. The buffers are large, so sizes move in coarse steps, and
    /// `current` ones stay while they will do. A character asks for at most `each` poses.
    pub fn poses(self, crowd: Crowd, scene: &Scene, each: usize, current: PoseCapacity) -> PoseCapacity {
        let (slots, models) = (crowd.characters.capacity(), crowd.models);
        let (mut most, mut least) = (PoseCapacity::default(), PoseCapacity::default());
        for (slot, model) in models.resident().filter(|(_, model)| model.moves()) {
            let lods = &models.lods.rows[model.first_lod as usize..][..model.prepared.0.lods.len()];
            let characters = scene.models[slot].as_ref().map_or(0, |model| model.characters).next_power_of_two();
            let largest = |size: fn(&LodInfo) -> u32| lods.iter().map(size).max().unwrap_or(0) as usize;
            most.vertices += each * characters * largest(|lod| lod.vertex_count);
            most.palettes += each * characters * largest(|lod| lod.palette_size);
            let coarsest = lods[lods.len() - 1];
            let shared = (each * characters).min(coarsest.shared_count as usize);
            least.vertices += shared * coarsest.vertex_count as usize;
            least.palettes += shared * coarsest.palette_size as usize;
            // Characters that hide parts share the coarsest LOD's phases, at the last LOD whose parts are not merged.
            let hiding = scene.models[slot].as_ref().map_or(0, |model| model.hiding);
            let unmerged = lods.iter().rfind(|lod| lod.merged == 0).filter(|_| hiding > 0 && coarsest.merged != 0);
            if let Some(unmerged) = unmerged {
                let shared = shared.min(each * hiding.next_power_of_two());
                least.vertices += shared * unmerged.vertex_count as usize;
                least.palettes += shared * unmerged.palette_size as usize;
            }
        }
        let step = (self.bytes / 16).max(1);
        let left =
            self.bytes.saturating_sub(slots * BYTES_PER_CHARACTER + scene.actors.bytes()) / step * step / POSE_UNIT;
        let settle = |current: usize, most: usize, room: usize, least: usize| {
            let room = room.min(self.buffer_bytes / POSE_UNIT);
            if (most.max(least)..=room.min(2 * most)).contains(&current) { current } else { most.min(room).max(least) }
        };
        let palettes = settle(current.palettes, most.palettes, left / 4, least.palettes);
        // A tangent adds a quarter to a vertex.
        let for_vertices = if models.skin_tangents() { left / 5 * 3 } else { left - left / 4 };
        let vertices = settle(current.vertices, most.vertices, for_vertices, least.vertices);
        PoseCapacity { vertices, palettes }
    }
}

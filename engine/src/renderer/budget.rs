//! Divides a scene's memory budget between characters and their poses.

use glam::Vec4;
use throng_shaders::layout::{CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform, LodInfo};

use super::Settings;
use crate::gpu::Device;
use crate::gpu_scene::Crowd;
use crate::passes::visibility::select::{PoseCapacity, ViewWork};
use crate::scene::SceneLimits;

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
    bytes: usize,
    /// The most that one buffer can hold.
    buffer_bytes: usize,
}

impl Budget {
    pub fn new(settings: &Settings, device: &Device) -> Self {
        Self {
            bytes: (settings.memory_budget_mib as usize).saturating_mul(1 << 20),
            buffer_bytes: device.max_buffer_bytes() as usize,
        }
    }

    /// Characters and actors may take all but an eighth.
    pub fn limits(self) -> SceneLimits {
        SceneLimits {
            characters: self.buffer_bytes / size_of::<CharacterTransform>(),
            buffer_bytes: self.buffer_bytes as u64,
            crowd_bytes: self.bytes / 8 * 7,
            character_bytes: BYTES_PER_CHARACTER,
        }
    }

    /// Room for every character at full detail if the budget has it. It is never less than the shared poses of the
    /// coarsest LODs take, which is what degrading ends in. The buffers are large, so sizes move in coarse steps, and
    /// `current` ones stay while they will do. A character asks for at most `each` poses.
    pub fn poses(self, crowd: Crowd, actor_bytes: usize, each: usize, current: PoseCapacity) -> PoseCapacity {
        let slots = crowd.characters.capacity();
        let mut most = PoseCapacity::default();
        let mut least = PoseCapacity::default();
        for model in crowd.animated_models() {
            let lods = &crowd.models.lods.rows[model.lod_rows()];
            let characters = model.entry.character_count.next_power_of_two();
            let largest = |size: fn(&LodInfo) -> u32| lods.iter().map(size).max().unwrap_or(0) as usize;
            most.vertices += each * characters * largest(|lod| lod.vertex_count);
            most.palettes += each * characters * largest(|lod| lod.palette_size);
            let coarsest = lods[lods.len() - 1];
            let shared = (each * characters).min(coarsest.shared_count as usize);
            least.vertices += shared * coarsest.vertex_count as usize;
            least.palettes += shared * coarsest.palette_size as usize;
            // Characters that hide parts share the coarsest LOD's phases, at the last LOD whose parts are not merged.
            let hiding = model.entry.hiding_count;
            let unmerged = lods.iter().rfind(|lod| lod.merged == 0).filter(|_| hiding > 0 && coarsest.merged != 0);
            if let Some(unmerged) = unmerged {
                let shared = shared.min(each * hiding.next_power_of_two());
                least.vertices += shared * unmerged.vertex_count as usize;
                least.palettes += shared * unmerged.palette_size as usize;
            }
        }
        let step = (self.bytes / 16).max(1);
        let left = self.bytes.saturating_sub(slots * BYTES_PER_CHARACTER + actor_bytes) / step * step / POSE_UNIT;
        let settle = |current: usize, most: usize, room: usize, least: usize| {
            let room = room.min(self.buffer_bytes / POSE_UNIT);
            if (most.max(least)..=room.min(2 * most)).contains(&current) { current } else { most.min(room).max(least) }
        };
        let palettes = settle(current.palettes, most.palettes, left / 4, least.palettes);
        // A tangent adds a quarter to a vertex.
        let for_vertices = if crowd.skins_tangents() { left / 5 * 3 } else { left - left / 4 };
        let vertices = settle(current.vertices, most.vertices, for_vertices, least.vertices);
        PoseCapacity { vertices, palettes }
    }
}

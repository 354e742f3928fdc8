//! Divides the memory budget. Images, models and pools take what they need first, and a scene's characters and their poses share
//! the rest.

use glam::Vec4;
use throng_shaders::layout::{
    CharacterBounds, CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform, LodInfo, SLOT_BITS,
};

use super::Settings;
use crate::gpu::{Device, MemoryUse};
use crate::gpu_scene::Crowd;
use crate::passes::visibility::select::{PoseCapacity, ViewWork};
use crate::scene::SceneLimits;

/// A character's fields and bounds, its place in the cells' order and back, and its share of the frame's lists.
const BYTES_PER_CHARACTER: usize = size_of::<CharacterTransform>()
    + size_of::<CharacterPlayback>()
    + size_of::<CharacterHeader>()
    + size_of::<CharacterLook>()
    + size_of::<CharacterBounds>()
    + 2 * size_of::<u32>()
    + ViewWork::BYTES_PER_CHARACTER;

/// Skinned vertices and palette rows are the same size.
const POSE_UNIT: usize = size_of::<Vec4>();

/// Room for poses is made for the worst case, which is seldom met. So on a device with plenty, characters and poses start with
/// this much together, or with a seventh of it for the poses alone.
const STARTING_BYTES: usize = 448 << 20;

/// How often the room for poses has been doubled, because a frame was short of it.
#[derive(Clone, Copy)]
pub(super) struct PoseGrowth {
    pub doublings: u32,
    most: u32,
    /// The first frame that has the present room.
    since_frame: u64,
}

impl Default for PoseGrowth {
    fn default() -> Self {
        // By then, the room has passed the largest buffers.
        Self { doublings: 0, most: 5, since_frame: 0 }
    }
}

impl PoseGrowth {
    /// Frame number `frame` has been short of room, and the next to be recorded is `next_frame`.
    pub fn after_shortage(&mut self, frame: u64, next_frame: u64) {
        if frame >= self.since_frame && self.doublings < self.most {
            *self = Self { doublings: self.doublings + 1, since_frame: next_frame, ..*self };
        }
    }

    /// The driver has refused memory that the budget promised, so the last doubling is undone for good.
    pub fn after_refusal(&mut self) {
        if self.doublings > 0 {
            self.doublings -= 1;
            self.most = self.doublings;
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// What [`Settings::memory_budget_mib`] allows one scene's characters and poses.
    allowed: usize,
    /// What the device's budget has left for them.
    available: usize,
    /// Whether the application has set that budget, and so it holds however little it leaves.
    is_chosen: bool,
    /// The most that one buffer can hold, and the most that can be bound whole.
    buffer_bytes: usize,
    binding_bytes: usize,
    /// An application binds the skinned vertices whole, so on its device they are never paged.
    may_page_poses: bool,
    /// `None` if the application has chosen the scene's budget, which is then used at once.
    pose_doublings: Option<u32>,
}

impl Budget {
    pub fn new(settings: &Settings, device: &Device, growth: PoseGrowth) -> Self {
        let MemoryUse { models, physics, picture, .. } = device.memory_use();
        let available = device.budget_or(settings.device_memory_bytes()).saturating_sub(models + physics + picture);
        Self {
            allowed: (settings.memory_budget_mib as usize).saturating_mul(1 << 20),
            available: available.try_into().unwrap_or(usize::MAX),
            is_chosen: settings.device_memory_mib.is_some(),
            buffer_bytes: device.max_buffer_bytes() as usize,
            binding_bytes: device.binding_range() as usize,
            may_page_poses: !device.is_hosted(),
            pose_doublings: (settings.memory_budget_mib >= Settings::NO_SCENE_BUDGET_MIB).then_some(growth.doublings),
        }
    }

    /// What is left after the characters of other scenes.
    pub fn beside(self, other_scenes_bytes: usize) -> Self {
        Self { available: self.available.saturating_sub(other_scenes_bytes), ..self }
    }

    /// What a scene's characters and actors take of it.
    pub fn bytes_of(slots: usize, actor_bytes: usize) -> usize {
        slots * BYTES_PER_CHARACTER + actor_bytes
    }

    /// Other programs may leave a device nothing, and a scene should then be slow and not broken. So the device's budget is taken
    /// to have at least `least`.
    fn bytes(self, least: usize) -> usize {
        self.allowed.min(if self.is_chosen { self.available } else { self.available.max(least) })
    }

    /// What a scene may grow to. Characters and actors may take all but an eighth.
    pub fn limits(self) -> SceneLimits {
        SceneLimits {
            characters: (self.buffer_bytes / size_of::<CharacterTransform>()).min(1 << SLOT_BITS),
            buffer_bytes: self.buffer_bytes as u64,
            crowd_bytes: self.bytes(STARTING_BYTES) / 8 * 7,
            character_bytes: BYTES_PER_CHARACTER,
        }
    }

    /// What a scene must be within to be drawn at all. The device's budget does not count here: it shrinks when other programs
    /// take memory, and a crowd that has been spawned goes on being drawn, from the host's memory if need be.
    pub fn hard_limits(self) -> SceneLimits {
        Self { available: usize::MAX, ..self }.limits()
    }

    /// The bytes that there are for poses beside characters of this size, and the most that one buffer of them may hold.
    fn room_for_poses(self, crowd_bytes: usize) -> (usize, usize) {
        let after_crowd = |bytes: usize| {
            let step = 1 << (bytes / 16).max(1).ilog2();
            bytes.saturating_sub(crowd_bytes) / step * step
        };
        let left = after_crowd(self.bytes(crowd_bytes + STARTING_BYTES / 7));
        let largest = if self.may_page_poses { self.buffer_bytes } else { self.binding_bytes };
        let Some(doublings) = self.pose_doublings else { return (left, largest) };
        let grown = |bytes: usize| bytes.saturating_mul(1 << doublings);
        (left.min(grown(after_crowd(STARTING_BYTES).max(STARTING_BYTES / 7))), largest.min(grown(self.binding_bytes)))
    }

    /// Room for every character at full detail if the budget has it. It is never less than the shared poses of the
    /// coarsest LODs take, which is what degrading ends in. The buffers are large, so sizes move in coarse steps, and
    /// `current` ones stay while they will do. In each view, a character asks for at most `each` poses. With `views` of 2, the
    /// poses of one view can stay for the next.
    pub fn poses(
        self,
        crowd: Crowd,
        actor_bytes: usize,
        each: usize,
        views: usize,
        current: PoseCapacity,
    ) -> PoseCapacity {
        let slots = crowd.characters.capacity();
        let mut most = PoseCapacity::default();
        let mut least = PoseCapacity::default();
        for model in crowd.animated_models() {
            let lods = &crowd.models.lods.rows[model.lod_rows()];
            let characters = model.entry.character_count.next_power_of_two();
            let largest = |size: fn(&LodInfo) -> u32| lods.iter().map(size).max().unwrap_or(0) as usize;
            most.vertices += views * each * characters * largest(|lod| lod.vertex_count);
            most.palettes += each * characters * largest(|lod| lod.palette_size);
            // Degrading ends in the coarsest LOD of each chain that is in use.
            let main = (lods[model.packed().main_chain().len() - 1], characters);
            let hiding = model.entry.hiding_count;
            let parted = (hiding > 0 && model.packed().first_parted != 0)
                .then(|| (lods[lods.len() - 1], hiding.next_power_of_two()));
            for (coarsest, characters) in std::iter::once(main).chain(parted) {
                let shared = (each * characters).min(coarsest.shared_count as usize);
                least.vertices += shared * coarsest.vertex_count as usize;
                least.palettes += shared * coarsest.palette_size as usize;
            }
        }
        let (left, buffer_bytes) = self.room_for_poses(Self::bytes_of(slots, actor_bytes));
        // The skinned vertices and their tangents start with a copy of those that nothing animates.
        let placed = crowd.model_store.placed_count();
        let left = (left / POSE_UNIT).saturating_sub(placed + placed / 4);
        let in_buffer = buffer_bytes / POSE_UNIT;
        let settle = |current: usize, most: usize, room: usize, least: usize| {
            let will_do = most.min(room - room / 8).max(least)..=room.min(2 * most);
            if will_do.contains(&current) { current } else { most.min(room).max(least) }
        };
        let palettes = settle(current.palettes, most.palettes, in_buffer.min(left / 4), least.palettes);
        // A tangent adds a quarter to a vertex.
        let for_vertices = if crowd.skins_tangents() { left / 5 * 3 } else { left - left / 4 };
        let for_vertices = for_vertices.min(in_buffer.saturating_sub(placed));
        let vertices = settle(current.vertices, most.vertices, for_vertices, least.vertices);
        PoseCapacity { vertices, palettes }
    }
}

//! The characters' fields on the device.

use throng_shaders::layout::{ChangedSlots, CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform};

use super::scatter::Scatter;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::scene::Characters;

pub(crate) struct CharacterBuffers {
    pub transforms: Buffer<CharacterTransform>,
    pub playbacks: Buffer<CharacterPlayback>,
    pub headers: Buffer<CharacterHeader>,
    pub looks: Buffer<CharacterLook>,
    pub own_morphs: Buffer<f32>,
    pub outfits: Buffer<u32>,
    /// The slots whose looks have changed, for the kernel that dresses them.
    to_dress: Buffer<ChangedSlots>,
    /// Slots in use, free ones among them included.
    pub slot_count: u32,
}

/// What an upload has changed, as far as culling cares.
pub(crate) struct CharacterChanges {
    /// The slots whose bounds may differ: they have another place, clip or model, or are hidden or shown. One may come more than once.
    pub bounds: Vec<ChangedSlots>,
    /// How many have moved.
    pub move_count: u32,
}

impl CharacterBuffers {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            transforms: Buffer::new(device, "character transforms", 0)?,
            playbacks: Buffer::new(device, "character playbacks", 0)?,
            headers: Buffer::new(device, "character headers", 0)?,
            looks: Buffer::new(device, "character looks", 0)?,
            own_morphs: Buffer::new(device, "characters' own morph weights", 0)?,
            outfits: Buffer::new(device, "outfits", 0)?,
            to_dress: Buffer::new(device, "characters to dress", 0)?,
            slot_count: 0,
        })
    }

    /// The slots that there is room for.
    pub fn capacity(&self) -> usize {
        self.transforms.len()
    }

    /// Uploads exactly what has changed, field by field.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        characters: &mut Characters,
        most: usize,
    ) -> Result<CharacterChanges, GpuError> {
        self.slot_count = characters.transforms.len() as u32;
        let most_words = recorder.device.max_buffer_bytes() as usize / size_of::<f32>();
        scatter.upload(recorder, &mut self.own_morphs, &mut characters.morphs.values, most_words)?;
        scatter.upload(recorder, &mut self.outfits, &mut characters.outfits.values, most_words)?;
        let replayed = scatter.upload(recorder, &mut self.playbacks, &mut characters.playbacks, most)?;
        let recast = scatter.upload(recorder, &mut self.headers, &mut characters.headers, most)?;
        let changed_looks = scatter.upload(recorder, &mut self.looks, &mut characters.looks, most)?;
        if characters.dressed_count > 0 && !changed_looks.is_empty() {
            self.dress(recorder, &changed_looks)?;
        }
        let moved = scatter.upload(recorder, &mut self.transforms, &mut characters.transforms, most)?;
        let move_count = moved.iter().map(|slots| slots.mask.count_ones()).sum();
        Ok(CharacterChanges { bounds: [moved, replayed, recast].concat(), move_count })
    }

    /// Rolls the looks of those of the `changed` characters that have a wardrobe.
    fn dress(&mut self, recorder: &mut Recorder, changed: &[ChangedSlots]) -> Result<(), GpuError> {
        self.to_dress.resize(changed.len().next_power_of_two().max(self.to_dress.len()))?;
        recorder.upload(&self.to_dress, changed)?;
        Call::compute(&throng_shaders::GPU_SCENE_DRESS_COMP)
            .read("changed", &self.to_dress)
            .read("looks", &self.looks)
            .write("outfits", &self.outfits)
            .push(&(changed.len() as u32))
            .dispatch(recorder, changed.len() as u32 * u32::BITS)
    }
}

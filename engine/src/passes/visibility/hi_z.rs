//! Two-pass Hi-Z occlusion culling. The large characters that showed in the last frame are drawn first, a pyramid is built from
//! their depth, and then every character is tested against it, and so is the space that its shadow falls through. One that is
//! hidden, and casts no shadow that shows, is never posed or skinned.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::HI_Z_LEVELS;

use super::cells::Cells;
use super::select::{Selection, Sets, ViewWork};
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, Purpose, Sampling};
use crate::gpu_scene::Crowd;

pub(crate) struct HiZ {
    /// A bit for each slot, from this view's last frame. It decides only who is drawn first.
    pub was_occluded: Buffer<u32>,
    pyramid: Buffer<f32>,
}

impl HiZ {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            was_occluded: Buffer::new(&device.spending_on(Purpose::Characters), "occluded last frame", 0)?,
            pyramid: Buffer::new(device, "Hi-Z pyramid", 0)?,
        })
    }

    /// Makes room for a depth buffer of `size`, and so many characters' slots.
    pub fn resize(&mut self, recorder: &mut Recorder, size: [u32; 2], slots: usize) -> Result<(), GpuError> {
        let texels = |level: u32| size.map(|side| side.div_ceil(4 << (2 * level)) as usize).iter().product::<usize>();
        self.pyramid.resize((0..HI_Z_LEVELS).map(texels).sum())?;
        recorder.resize(&mut self.was_occluded, slots.div_ceil(32))
    }

    /// Builds the pyramid from what both rasterisers have drawn. Without occluders, its dispatches are empty.
    pub fn build(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        work: &ViewWork,
        depth: &Image,
        visibility_buffer: &Buffer<UVec2>,
    ) -> Result<(), GpuError> {
        for level in 0..HI_Z_LEVELS {
            Call::compute(&shaders::VISIBILITY_HI_Z_REDUCE_COMP)
                .read("view", crowd.view)
                .sample("depth", depth, Sampling::EXACT)
                .read("visibility_buffer", visibility_buffer)
                .write("hi_z", &self.pyramid)
                .push(&level)
                .dispatch_indirect(recorder, &work.hi_z_groups, level as usize)?;
        }
        Ok(())
    }

    /// Lists the characters that show as the late set, and the casters of the shadows that show, with their pose jobs. Without
    /// occluders everything shows, and the pyramid is not read.
    pub fn test(&self, recorder: &mut Recorder, selection: Selection, cells: &Cells) -> Result<(), GpuError> {
        let Selection { crowd, work, .. } = selection;
        work.filling(&shaders::VISIBILITY_HI_Z_TEST_COMP, crowd, crowd.pose_inputs())
            .read("places", &cells.places)
            .read("character_bounds", &cells.character_bounds)
            .read("hi_z", &self.pyramid)
            .write("was_occluded", &self.was_occluded)
            .dispatch_indirect(recorder, &work.visible_groups, 0)?;
        selection.finish_lists(recorder, Sets::LateAndShadows)
    }
}

//! Tests characters against the depth of the large ones that were drawn first.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::HI_Z_LEVELS;

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, Sampling};
use crate::gpu_scene::Crowd;
use crate::passes::visibility::select::ViewWork;

pub(crate) struct HiZ {
    hi_z: Buffer<f32>,
}

impl HiZ {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { hi_z: Buffer::new(device, "depth pyramid", 0)? })
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), GpuError> {
        let texels = |level: u32| size.map(|side| side.div_ceil(4 << (2 * level)) as usize).iter().product::<usize>();
        self.hi_z.resize((0..HI_Z_LEVELS).map(texels).sum()).map(drop)
    }

    /// Lists the characters that show. Without occluders, the pyramid's dispatches are empty and everyone shows.
    pub fn record(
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
                .write("hi_z", &self.hi_z)
                .push(&level)
                .dispatch_indirect(recorder, &work.hi_z_groups, level as usize)?;
        }
        self.list(recorder, crowd, work)
    }

    /// The last step alone, which is all that a view without occluders needs.
    pub fn list(&self, recorder: &mut Recorder, crowd: Crowd, work: &ViewWork) -> Result<(), GpuError> {
        work.filling(&shaders::VISIBILITY_HI_Z_TEST_COMP, crowd, crowd.now())
            .read("transforms", &crowd.characters.transforms)
            .read("actors", &crowd.actors.records)
            .read("hi_z", &self.hi_z)
            .write("was_occluded", &work.was_occluded)
            .dispatch_indirect(recorder, &work.visible_groups, 0)
    }
}

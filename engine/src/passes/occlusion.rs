//! Tests characters against the depth of the large ones that were drawn first.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::PYRAMID_LEVELS;

use super::select::Work;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError, Image, Sampling};
use crate::mirror::Crowd;

pub(crate) struct Occlusion {
    pyramid: Buffer<f32>,
}

impl Occlusion {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { pyramid: Buffer::new(device, "depth pyramid", 0)? })
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), GpuError> {
        let texels = |level: u32| size.map(|side| side.div_ceil(4 << (2 * level)) as usize).iter().product::<usize>();
        self.pyramid.resize((0..PYRAMID_LEVELS).map(texels).sum()).map(drop)
    }

    /// Lists the characters that show. Without occluders, the pyramid's dispatches are empty and everyone shows.
    pub fn record(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        work: &Work,
        depth: &Image,
        far_samples: &Buffer<UVec2>,
    ) -> Result<(), GpuError> {
        for level in 0..PYRAMID_LEVELS {
            Call::compute(&shaders::OCCLUSION_REDUCE_COMP)
                .read("view", crowd.view)
                .sample("depth", depth, Sampling::EXACT)
                .read("samples", far_samples)
                .write("pyramid", &self.pyramid)
                .push(&level)
                .dispatch_indirect(frame, &work.pyramid_groups, level as usize)?;
        }
        self.list(frame, crowd, work)
    }

    /// The last step alone, which is all that a view without occluders needs.
    pub fn list(&self, frame: &mut Frame, crowd: Crowd, work: &Work) -> Result<(), GpuError> {
        work.filling(&shaders::OCCLUSION_TEST_COMP, crowd, crowd.now())
            .read("transforms", &crowd.characters.transforms)
            .read("actors", &crowd.actors.records)
            .read("pyramid", &self.pyramid)
            .write("was_occluded", &work.was_occluded)
            .dispatch_indirect(frame, &work.pick_groups, 0)
    }
}

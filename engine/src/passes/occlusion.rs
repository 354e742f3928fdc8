//! Tests characters against the depth of the large ones that were drawn first.

use glam::UVec2;
use throng_shaders::layout::PYRAMID_LEVELS;

use super::select::Work;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError, Image, Pipeline, Sampler};
use crate::mirror::Crowd;

pub(crate) struct Occlusion {
    pyramid: Buffer<f32>,
    sampler: Sampler,
    reduce: Pipeline,
    test: Pipeline,
}

impl Occlusion {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            pyramid: Buffer::new(device, "depth pyramid", 0)?,
            sampler: Sampler::new(device, "depth for the pyramid", Sampler::exact())?,
            reduce: Pipeline::compute(device, &throng_shaders::OCCLUSION_REDUCE_COMP)?,
            test: Pipeline::compute(device, &throng_shaders::OCCLUSION_TEST_COMP)?,
        })
    }

    /// Lists the characters that show. Without occluders, the pyramid's dispatches are empty and everyone shows.
    pub fn record(
        &mut self,
        frame: &mut Frame,
        crowd: Crowd,
        work: &Work,
        depth: &Image,
        far_samples: &Buffer<UVec2>,
    ) -> Result<(), GpuError> {
        let texels =
            |level: u32| depth.desc.size.map(|side| side.div_ceil(4 << (2 * level)) as usize).iter().product::<usize>();
        self.pyramid.resize((0..PYRAMID_LEVELS).map(texels).sum())?;
        for level in 0..PYRAMID_LEVELS {
            Call::new(&self.reduce)
                .read("view", crowd.view)
                .sample("depth", depth, &self.sampler)
                .read("samples", far_samples)
                .write("pyramid", &self.pyramid)
                .push(&level)
                .dispatch_indirect(frame, &work.pyramid_groups, level as usize)?;
        }
        work.filling(&self.test, crowd)
            .read("transforms", &crowd.characters.transforms)
            .read("actors", &crowd.actors.records)
            .read("pyramid", &self.pyramid)
            .write("was_occluded", &work.was_occluded)
            .dispatch_indirect(frame, &work.pick_groups, 0)
    }
}

//! Morphs and skins vertices, once for the camera and the shadows together.

use throng_shaders::layout::SkinnedVertex;

use super::pose::Batch;
use crate::frame::Call;
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::DeviceModel;

pub(crate) struct SkinKernel(Pipeline);

impl SkinKernel {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Pipeline::compute(device, &throng_shaders::SKIN_SKIN_COMP).map(Self)
    }

    /// One invocation for each vertex of each of the model's jobs.
    pub fn call<'a>(
        &'a self,
        model: &'a DeviceModel,
        batch: Batch<'a>,
        skinned: &'a Buffer<SkinnedVertex>,
    ) -> Call<'a> {
        ["rest_vertices", "extras", "extra_influences", "morph_deltas"]
            .into_iter()
            .fold(Call::new(&self.0), |call, name| call.read(name, model.buffer(name)))
            .read("levels", batch.levels)
            .read("work", batch.work)
            .read("palettes", batch.palettes)
            .write("skinned_vertices", skinned)
            .push(&model.params())
    }
}

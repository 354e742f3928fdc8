//! Morphs and skins vertices, once for the camera and the shadows together.

use throng_shaders::layout::SkinnedVertex;

use super::Variants;
use super::pose::Batch;
use crate::frame::Call;
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::{DeviceModel, Models};
use crate::model::Skinning;

pub(crate) struct SkinKernel(Variants<Skinning>);

impl SkinKernel {
    pub fn new() -> Self {
        Self(Variants::new())
    }

    /// Makes the kernels that these models need.
    pub fn prepare(&mut self, device: &Device, models: &Models) -> Result<(), GpuError> {
        models.resident().map(|(_, model)| model.prepared.model().skinning()).try_for_each(|skinning| {
            let shader = match skinning {
                Skinning::Linear => &throng_shaders::SKIN_SKIN_COMP,
                Skinning::DualQuaternion => &throng_shaders::SKIN_DUAL_COMP,
            };
            self.0.ensure(skinning, || Pipeline::compute(device, shader)).map(drop)
        })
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
            .fold(Call::new(&self.0.0[&model.prepared.model().skinning()]), |call, name| {
                call.read(name, model.buffer(name))
            })
            .read("levels", batch.levels)
            .read("work", batch.work)
            .read("palettes", batch.palettes)
            .write("skinned_vertices", skinned)
            .push(&model.params())
    }
}

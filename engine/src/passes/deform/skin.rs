//! Morphs and skins vertices, once for the camera and the shadows together.

use throng_shaders::layout::{SkinnedVertex, spec};

use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::gpu_scene::DeviceModel;
use crate::model::Skinning;
use crate::passes::deform::pose::Batch;

/// One invocation for each vertex of each of the model's jobs. `tangents` are written only if it has a normal map.
pub(crate) fn call<'a>(
    model: &'a DeviceModel,
    batch: Batch<'a>,
    skinned: &'a Buffer<SkinnedVertex>,
    tangents: &'a Buffer<u32>,
) -> Call<'a> {
    let call = Call::compute(match model.prepared.model().skinning() {
        Skinning::Linear => &throng_shaders::DEFORM_SKIN_SKIN_COMP,
        Skinning::DualQuaternion => &throng_shaders::DEFORM_SKIN_DUAL_COMP,
    });
    ["rest_vertices", "extras", "extra_influences", "morph_deltas", "details"]
        .into_iter()
        .fold(call, |call, name| call.read(name, model.buffer(name)))
        .specialize(spec::when(model.prepared.0.surface.has_tangents, spec::TANGENTS))
        .read("lods", batch.lods)
        .read("work", batch.work)
        .read("palettes", batch.palettes)
        .write("skinned_vertices", skinned)
        .write("skinned_tangents", tangents)
        .push(&model.params())
}

//! Morphs and skins vertices, once for the camera and the shadows together.

use throng_shaders::layout::{SkinnedVertex, switch};

use super::pose::Batch;
use crate::frame::Call;
use crate::gpu::Buffer;
use crate::mirror::DeviceModel;
use crate::model::Skinning;

/// One invocation for each vertex of each of the model's jobs. `tangents` are written only if it has a normal map.
pub(crate) fn call<'a>(
    model: &'a DeviceModel,
    batch: Batch<'a>,
    skinned: &'a Buffer<SkinnedVertex>,
    tangents: &'a Buffer<u32>,
) -> Call<'a> {
    let call = Call::compute(match model.prepared.model().skinning() {
        Skinning::Linear => &throng_shaders::SKIN_SKIN_COMP,
        Skinning::DualQuaternion => &throng_shaders::SKIN_DUAL_COMP,
    });
    ["rest_vertices", "extras", "extra_influences", "morph_deltas", "details"]
        .into_iter()
        .fold(call, |call, name| call.read(name, model.buffer(name)))
        .switches(switch::when(model.prepared.0.surface.has_tangents, switch::TANGENTS))
        .read("levels", batch.levels)
        .read("work", batch.work)
        .read("palettes", batch.palettes)
        .write("skinned_vertices", skinned)
        .write("skinned_tangents", tangents)
        .push(&model.params())
}

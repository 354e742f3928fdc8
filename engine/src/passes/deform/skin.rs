//! Morphs and skins vertices, once for the camera and its shadow views together.

use throng_shaders as shaders;
use throng_shaders::layout::{SkinnedVertex, spec};

use super::pose::PoseBatch;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, GpuModel};
use crate::model::Skinning;
use crate::passes::visibility::select::ViewWork;

/// Skins the vertices of a view's poses.
pub(crate) fn record(recorder: &mut Recorder, crowd: Crowd, work: &ViewWork) -> Result<(), GpuError> {
    let batch = PoseBatch::of_view(crowd, work);
    for model in crowd.animated_models() {
        call(model, batch, &work.skinned, &work.tangents).dispatch_indirect(recorder, &work.skin_groups, model.slot)?;
    }
    Ok(())
}

/// The kernel that skins a model's jobs, with one invocation for each vertex of each. It writes `tangents` only if the model
/// has a normal map.
pub(crate) fn call<'a>(
    model: GpuModel<'a>,
    batch: PoseBatch<'a>,
    skinned: &'a Buffer<SkinnedVertex>,
    tangents: &'a Buffer<u32>,
) -> Call<'a> {
    let mut call = Call::compute(match model.packed().model.skinning() {
        Skinning::Linear => &shaders::DEFORM_SKIN_SKIN_COMP,
        Skinning::DualQuaternion => &shaders::DEFORM_SKIN_DUAL_COMP,
    });
    for name in ["rest_vertices", "extras", "extra_influences", "morph_deltas", "details"] {
        call = call.read(name, model.buffer(name));
    }
    call.specialize(spec::when(model.packed().surface.has_tangents, spec::TANGENTS))
        .read("lods", batch.lods)
        .read("work", batch.work)
        .read("palettes", batch.palettes)
        .write("skinned_vertices", skinned)
        .write("skinned_tangents", tangents)
        .push(&model.params())
}

//! Morphs and skins vertices, once for the camera and its shadow views together.

use throng_shaders as shaders;
use throng_shaders::layout::{DEFORM_SKIN, DeformParams, SKINNING_DUAL, SKINNING_METHODS, SkinnedVertex, spec};

use super::pose::PoseBatch;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::Crowd;
use crate::passes::visibility::select::ViewWork;

/// Skins the vertices of a view's due jobs, with one dispatch for each method that any model uses.
pub(crate) fn record(recorder: &mut Recorder, crowd: Crowd, work: &ViewWork) -> Result<(), GpuError> {
    let batch = PoseBatch::of_view(crowd, work);
    for method in 0..SKINNING_METHODS {
        if crowd.animated_models().any(|model| model.packed().lods[0].skinning == method) {
            let call = call(crowd, method, batch, &work.skinned, &work.tangents);
            call.dispatch_indirect(recorder, &work.deform_groups, (DEFORM_SKIN + method) as usize)?;
        }
    }
    Ok(())
}

/// The kernel of one method of skinning, with one invocation for each vertex of each job. It writes `tangents` only for models
/// that have a normal map.
pub(super) fn call<'a>(
    crowd: Crowd<'a>,
    method: u32,
    batch: PoseBatch<'a>,
    skinned: &'a Buffer<SkinnedVertex>,
    tangents: &'a Buffer<u32>,
) -> Call<'a> {
    let kernel =
        if method == SKINNING_DUAL { &shaders::DEFORM_SKIN_DUAL_COMP } else { &shaders::DEFORM_SKIN_SKIN_COMP };
    crowd
        .bind_models(Call::compute(kernel), &["rest_vertices", "extras", "extra_influences", "morph_deltas", "details"])
        .specialize(spec::when(crowd.models.features.has_tangents, spec::TANGENTS))
        .read("models", &crowd.models.infos.buffer)
        .read("lods", batch.lods)
        .read("work", batch.work)
        .read("jobs", batch.jobs)
        .read("palettes", batch.palettes)
        .write("skinned_vertices", skinned)
        .write("skinned_tangents", tangents)
        .push(&DeformParams { lod_count: batch.lod_count, frame: 0 })
}

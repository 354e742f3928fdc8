//! Draws a scene's overlay, in one draw.

use throng_shaders as shaders;

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{GpuError, Image, RasterState, Sampling};
use crate::gpu_scene::OverlayBuffers;
use crate::passes::output;

pub(crate) fn record(recorder: &mut Recorder, overlay: &OverlayBuffers, target: &Image) -> Result<(), GpuError> {
    let call = Call::draw(&shaders::POST_OVERLAY_DRAW_VERT, &shaders::POST_OVERLAY_DRAW_FRAG)
        .specialize(output::encoding(target))
        .state(RasterState::BLENDED)
        .read("corners", &overlay.corners)
        .read("indices", &overlay.indices)
        .sample("atlas", &overlay.atlas, Sampling::BILINEAR)
        .push(&output::params_of(target));
    Raster::continuing(&[target.view()], None).with(call, overlay.index_count).record(recorder)
}

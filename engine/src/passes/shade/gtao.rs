//! Ground-truth ambient occlusion (GTAO), at half the resolution.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::View;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Buffer, GpuError, ImageDesc, Sampling, TransientImage, TransientImages};
use crate::passes::full_screen;
use crate::passes::raster::gbuffer::GBuffer;

/// Returns the share of ambient light that reaches each pixel, beside its depth.
pub(crate) fn record<'a>(
    recorder: &mut Recorder,
    view: &Buffer<View>,
    gbuffer: &GBuffer,
    images: &'a TransientImages,
) -> Result<TransientImage<'a>, GpuError> {
    let desc = ImageDesc::attachment(gbuffer.size().map(|side| side.div_ceil(2)), vk::Format::R16G16_SFLOAT);
    let noisy = images.get(recorder.device, "noisy ambient occlusion", desc)?;
    let horizons = gbuffer.bind(full_screen(&shaders::SHADE_GTAO_HORIZONS_FRAG)).read("view", view);
    Raster::cover(recorder, &[&noisy], horizons)?;

    let blurred = images.get(recorder.device, "ambient occlusion", desc)?;
    let blur = full_screen(&shaders::SHADE_GTAO_BLUR_FRAG).sample("ambient_occlusion", &noisy, Sampling::EXACT);
    Raster::cover(recorder, &[&blurred], blur)?;
    Ok(blurred)
}

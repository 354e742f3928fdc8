//! FXAA, which smooths edges from the tone-mapped picture alone, and a wider filter for what is too thin to have edges.

use ash::vk::Format;
use throng_shaders as shaders;
use throng_shaders::layout::View;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Buffer, GpuError, Image, ImageDesc, Sampling, TransientImages};
use crate::passes::{full_screen, output};

/// `picture` is of the size of `depth`, and `target` may be of another.
pub(crate) fn record(
    recorder: &mut Recorder,
    view: &Buffer<View>,
    depth: &Image,
    images: &TransientImages,
    picture: &Image,
    target: &Image,
) -> Result<(), GpuError> {
    let half_size = depth.desc.size.map(|side| side.div_ceil(2));
    let speckle = images.get(recorder.device, "speckle", ImageDesc::attachment(half_size, Format::R8G8_UNORM))?;
    let find = full_screen(&shaders::POST_SPECKLE_FRAG).read("view", view).sample("depth", depth, Sampling::EXACT);
    Raster::cover(recorder, &[&speckle], find)?;

    let call = full_screen(&shaders::POST_FXAA_FRAG)
        .specialize(output::encoding(target))
        .sample("picture", picture, Sampling::BILINEAR)
        .sample("speckle", &speckle, Sampling::BILINEAR)
        .push(&output::params_of(target));
    Raster::cover(recorder, &[target], call)
}

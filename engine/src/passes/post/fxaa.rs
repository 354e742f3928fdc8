//! FXAA, which smooths edges from the tone-mapped picture alone.

use throng_shaders as shaders;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{GpuError, Image, Sampling};
use crate::passes::{full_screen, output};

/// `target` may be of another size than `picture`.
pub(crate) fn record(recorder: &mut Recorder, picture: &Image, target: &Image) -> Result<(), GpuError> {
    let call = full_screen(&shaders::POST_FXAA_FRAG)
        .specialize(output::encoding(target))
        .sample("picture", picture, Sampling::BILINEAR)
        .push(&output::params_of(target));
    Raster::cover(recorder, &[target], call)
}

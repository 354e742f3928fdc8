//! Mixes in bloom, tone-maps, and scales to the target's size.

use throng_shaders as shaders;
use throng_shaders::layout::spec::{self, Specialization};

use super::effect::HdrLight;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{GpuError, Image, Sampling};
use crate::passes::{full_screen, output};

/// `tone_mapper` is `NEUTRAL`, `FILMIC` or none.
pub(crate) fn record(
    recorder: &mut Recorder,
    light: &HdrLight,
    tone_mapper: Specialization,
    target: &Image,
) -> Result<(), GpuError> {
    let size = light.image.desc.size;
    let call = full_screen(&shaders::POST_TONE_MAP_FRAG)
        .specialize(tone_mapper | output::encoding(target))
        .specialize(spec::when(light.bloom.is_some(), spec::BLOOM))
        .specialize(spec::when(target.desc.size[1] > size[1], spec::UPSCALE))
        .read("view", light.view)
        .sample("light", &light.image, if target.desc.size == size { Sampling::EXACT } else { Sampling::BILINEAR })
        .sample("bloom", light.bloom.as_ref().unwrap_or(&light.image), Sampling::BILINEAR)
        .push(&output::params_of(target));
    Raster::cover(recorder, &[target], call)
}

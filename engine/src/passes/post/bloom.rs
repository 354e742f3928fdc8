//! Bloom: the light is downsampled into a chain of ever smaller images, which are then added up again from the smallest.

use throng_shaders::layout::spec;
use throng_shaders::{self as shaders, Shader};

use super::effect::HdrLight;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{GpuError, Image, RasterState, Sampling};
use crate::passes::{full_screen, output};

/// The smallest image has at least this many pixels a side, so bloom's reach is the same share of any picture.
const SMALLEST_PX: u32 = 8;

/// Leaves the light blurred over many widths, with its sum kept, for tone mapping to mix in.
pub(crate) fn record(recorder: &mut Recorder, light: &mut HdrLight) -> Result<(), GpuError> {
    let size = light.image.desc.size;
    let mut chain = Vec::new();
    for halvings in 1..=(size[0].min(size[1]) / SMALLEST_PX).max(2).ilog2() {
        let desc = output::hdr_desc(size.map(|side| side.div_ceil(1 << halvings)));
        let smaller = light.images.get(recorder.device, &format!("bloom {halvings}"), desc)?;
        let larger = chain.last().unwrap_or(&light.image);
        let downsample = resampling(&shaders::POST_BLOOM_DOWNSAMPLE_FRAG, larger, &smaller)
            .specialize(spec::when(halvings == 1, spec::FIRST_DOWNSAMPLE));
        Raster::cover(recorder, &[&smaller], downsample)?;
        chain.push(smaller);
    }
    for [larger, smaller] in chain.array_windows().rev() {
        let upsample = resampling(&shaders::POST_BLOOM_UPSAMPLE_FRAG, smaller, larger).state(RasterState::BLENDED);
        Raster::cover_over(recorder, larger, upsample)?;
    }
    light.bloom = chain.into_iter().next();
    Ok(())
}

fn resampling<'a>(shader: &'static Shader, source: &'a Image, target: &Image) -> Call<'a> {
    full_screen(shader).sample("source", source, Sampling::BILINEAR).push(&output::params_of(target))
}

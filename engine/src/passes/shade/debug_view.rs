//! Shows one quantity of the G-buffer in place of the lit picture.

use throng_shaders as shaders;
use throng_shaders::layout::OutputParams;

use super::lighting::Lighting;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{GpuError, Image};
use crate::passes::{full_screen, output};

/// `show` is one of the `SHOW_` constants, and `target` is of the G-buffer's size.
pub(crate) fn record(recorder: &mut Recorder, lighting: Lighting, show: u32, target: &Image) -> Result<(), GpuError> {
    let call = lighting
        .bind_deferred(lighting.bind_lights(lighting.gbuffer.bind(full_screen(&shaders::SHADE_DEBUG_VIEW_FRAG))))
        .specialize(output::encoding(target))
        .push(&OutputParams { show, ..output::params_of(target) });
    Raster::cover(recorder, &[target], call)
}

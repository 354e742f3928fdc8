//! The techniques, one to a file, in a folder for each stage of the frame. `shaders/glsl/` has the same tree, and
//! `renderer/frame.rs` puts them in order.

pub(crate) mod counting_sort;
pub(crate) mod deform;
pub(crate) mod output;
pub(crate) mod post;
pub(crate) mod raster;
pub(crate) mod shade;
pub(crate) mod simulate;
pub(crate) mod visibility;

use throng_shaders::Shader;

use crate::gpu::GpuError;
use crate::gpu::recorder::Call;

/// A draw that covers the screen with `fragment`, for [`Raster::cover`](crate::gpu::recorder::Raster::cover).
fn full_screen<'a>(fragment: &'static Shader) -> Call<'a> {
    Call::draw(&throng_shaders::COMMON_FULL_SCREEN_VERT, fragment)
}

/// Makes what belongs in `slot` if it is `wanted` and missing, and drops it if it is not wanted.
pub(crate) fn keep_if<T>(
    wanted: bool,
    slot: &mut Option<T>,
    make: impl FnOnce() -> Result<T, GpuError>,
) -> Result<(), GpuError> {
    if wanted != slot.is_some() {
        *slot = wanted.then(make).transpose()?;
    }
    Ok(())
}

//! The techniques, one to a file. Each has shaders in a folder of its name.

pub(crate) mod ambient;
pub(crate) mod attach;
pub(crate) mod blend;
pub(crate) mod bodies;
pub(crate) mod cells;
pub(crate) mod cloth;
pub(crate) mod compose;
pub(crate) mod far;
pub(crate) mod gbuffer;
pub(crate) mod ground;
pub(crate) mod inspect;
pub(crate) mod lighting;
pub(crate) mod lights;
pub(crate) mod occlusion;
pub(crate) mod overlay;
pub(crate) mod particles;
pub(crate) mod physics;
pub(crate) mod pose;
pub(crate) mod post;
pub(crate) mod select;
pub(crate) mod simulate;
pub(crate) mod skin;
pub(crate) mod surface;
pub(crate) mod temporal;

use throng_shaders::Shader;

use crate::frame::Call;
use crate::gpu::GpuError;

/// For [`Raster::cover`](crate::frame::Raster::cover).
fn screen<'a>(fragment: &'static Shader) -> Call<'a> {
    Call::draw(&throng_shaders::COMMON_SCREEN_VERT, fragment)
}

/// Makes or drops what is in `slot`.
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

//! Exchanges pixels with an application's images.

use glam::Vec2;
use throng_shaders as shaders;
use throng_shaders::layout::{ComposeParams, View};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, DepthUse, GpuError, Image, RasterState, Sampling};
use crate::passes::full_screen;
use crate::passes::output::encoding;
use crate::passes::raster::gbuffer::GBuffer;

/// An application's scene, of the G-buffer's size.
pub(crate) struct HostScene<'a> {
    pub light: &'a Image,
    pub depth: &'a Image,
    pub motion: Option<&'a Image>,
    /// As [`View::depth_line`].
    pub depth_line: Vec2,
}

impl HostScene<'_> {
    fn params(&self) -> ComposeParams {
        ComposeParams { depth_line: self.depth_line, ..ComposeParams::default() }
    }

    /// Starts the G-buffer with its depth.
    pub fn import(&self, recorder: &mut Recorder, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        gbuffer.clearing().record(recorder)?;
        let call = full_screen(&shaders::POST_COMPOSE_IMPORT_FRAG).read("view", view).sample(
            "host_depth",
            self.depth,
            Sampling::EXACT,
        );
        Raster::continuing(&[gbuffer.surface.view()], Some(gbuffer.depth.view()))
            .with(call.push(&self.params()), 3)
            .record(recorder)
    }

    /// Writes the depth and the motion of the pixels that Throng has drawn.
    pub fn export(&self, recorder: &mut Recorder, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        let reading = |shader| gbuffer.bind(full_screen(shader)).read("view", view);
        let replacing = RasterState { depth: DepthUse::Replace, ..RasterState::default() };
        let call = reading(&shaders::POST_COMPOSE_DEPTH_FRAG).state(replacing).push(&self.params());
        Raster::continuing(&[], Some(self.depth.view())).with(call, 3).record(recorder)?;
        match self.motion {
            Some(motion) => Raster::cover_over(recorder, motion, reading(&shaders::POST_COMPOSE_MOTION_FRAG)),
            None => Ok(()),
        }
    }
}

fn copying<'a>(picture: &'a Image, offset_px: [u32; 2], target: &Image) -> Call<'a> {
    full_screen(&shaders::POST_COMPOSE_PLACE_FRAG)
        .specialize(encoding(target))
        .sample("picture", picture, Sampling::EXACT)
        .push(&ComposeParams { offset_px: offset_px.into(), ..ComposeParams::default() })
}

/// Copies a picture into a part of `target`.
pub(crate) fn place(
    recorder: &mut Recorder,
    picture: &Image,
    offset_px: [u32; 2],
    target: &Image,
) -> Result<(), GpuError> {
    Raster::cover_over(recorder, target, copying(picture, offset_px, target))
}

/// Copies a picture over all of `target`, which is of its size.
#[cfg(feature = "window")]
pub(crate) fn replace(recorder: &mut Recorder, picture: &Image, target: &Image) -> Result<(), GpuError> {
    Raster::cover(recorder, &[target], copying(picture, [0; 2], target))
}

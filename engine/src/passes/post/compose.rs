//! Exchanges pixels with an application's images.

use glam::Vec2;
use throng_shaders as shaders;
use throng_shaders::layout::{ComposeParams, View, spec};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, DepthUse, GpuError, Image, RasterState, Rect, Sampling};
use crate::passes::full_screen;
use crate::passes::output::encoding;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::shade::host_lighting::HostLightInputs;

/// An application's scene.
pub(crate) struct HostScene<'a> {
    pub light: &'a Image,
    pub depth: &'a Image,
    pub motion: Option<&'a Image>,
    /// The part of those that the view has, which is of the G-buffer's size.
    pub viewport: Rect,
    /// As [`View::depth_line`].
    pub depth_line: Vec2,
    /// The test that the nearer depth passes.
    pub depth_test: DepthUse,
    pub motion_scale: Vec2,
    pub lighting: HostLightInputs<'a>,
}

impl HostScene<'_> {
    /// Whether its pixels are the G-buffer's, one for one, so that passes can draw straight into its light. Otherwise they draw
    /// into an image of Throng's, which is [merged](Self::merge) or [blended](Self::blend) into it.
    pub fn is_direct(&self) -> bool {
        self.light.samples == 1 && self.viewport.size == self.light.desc.size
    }

    fn params(&self) -> ComposeParams {
        let Self { depth_line, motion_scale, viewport, .. } = *self;
        ComposeParams { depth_line, offset_px: viewport.origin.into(), motion_scale }
    }

    /// Covers the viewport of these attachments.
    fn draw(
        &self,
        recorder: &mut Recorder,
        color: Option<&Image>,
        depth: Option<&Image>,
        call: Call,
    ) -> Result<(), GpuError> {
        let raster = Raster::continuing(color.map(Image::view).as_slice(), depth.map(Image::view));
        raster.within(self.viewport).with(call.push(&self.params()), 3).record(recorder)
    }

    /// Starts the G-buffer with its depth.
    pub fn import(&self, recorder: &mut Recorder, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        gbuffer.clearing().record(recorder)?;
        let shader = match self.depth.samples {
            1 => &shaders::POST_COMPOSE_IMPORT_FRAG,
            _ => &shaders::POST_COMPOSE_IMPORT_MULTISAMPLED_FRAG,
        };
        let call = full_screen(shader)
            .specialize(spec::when(self.depth_test == DepthUse::WriteLesser, spec::STANDARD_DEPTH))
            .read("view", view)
            .sample("host_depth", self.depth, Sampling::EXACT);
        Raster::continuing(&[gbuffer.surface.view()], Some(gbuffer.depth.view()))
            .with(call.push(&self.params()), 3)
            .record(recorder)
    }

    /// Writes `light` and the depth of the pixels that Throng has drawn, into each sample that they are nearer than.
    pub fn merge(
        &self,
        recorder: &mut Recorder,
        view: &Buffer<View>,
        gbuffer: &GBuffer,
        light: &Image,
    ) -> Result<(), GpuError> {
        let call = gbuffer
            .bind(full_screen(&shaders::POST_COMPOSE_MERGE_FRAG))
            .state(RasterState { depth: self.depth_test, ..RasterState::default() })
            .read("view", view)
            .sample("light", light, Sampling::EXACT);
        self.draw(recorder, Some(self.light), Some(self.depth), call)
    }

    /// Blends premultiplied `light` over its own.
    pub fn blend(&self, recorder: &mut Recorder, light: &Image) -> Result<(), GpuError> {
        let call = full_screen(&shaders::POST_COMPOSE_BLEND_FRAG).state(RasterState::BLENDED);
        self.draw(recorder, Some(self.light), None, call.sample("light", light, Sampling::EXACT))
    }

    /// Writes the motion of the pixels that Throng has drawn, and their depth unless that has been merged.
    pub fn export(&self, recorder: &mut Recorder, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        let reading = |shader| gbuffer.bind(full_screen(shader)).read("view", view);
        if self.is_direct() {
            let replacing = RasterState { depth: DepthUse::Replace, ..RasterState::default() };
            self.draw(recorder, None, Some(self.depth), reading(&shaders::POST_COMPOSE_DEPTH_FRAG).state(replacing))?;
        }
        match self.motion {
            Some(motion) => self.draw(recorder, Some(motion), None, reading(&shaders::POST_COMPOSE_MOTION_FRAG)),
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

//! What a caller asks a view for.

use glam::Vec2;
use throng_shaders::layout::ShadowView;

use super::Settings;
use crate::Camera;
use crate::gpu::Image;
use crate::passes::post::compose::HostScene;
use crate::passes::raster::host_shadows::HostMap;

#[derive(Clone, Copy)]
pub(crate) struct ViewRequest {
    /// Under which it keeps its images and its history, if it has pixels.
    pub id: u32,
    pub camera: Camera,
    /// Of the picture that it is for, in pixels.
    pub size: [u32; 2],
    /// An application's own. A finished picture has Throng's instead.
    pub jitter_px: Vec2,
}

/// What a view comes to.
pub(crate) enum Output<'a> {
    /// A finished picture: all of `target`, or the part of the view's size that starts at `offset_px`.
    Picture { target: &'a Image, offset_px: Option<[u32; 2]> },
    /// Light, depth and motion among an application's own.
    Composed { host: &'a HostScene<'a> },
    /// Skinned vertices and indirect draws for an application's own pipelines.
    Skinned { shadow_views: &'a [ShadowView], motion: bool },
    /// The casters of each shadow view, in the application's map at the same index.
    Shadows { shadow_views: &'a [ShadowView], maps: &'a [HostMap<'a>] },
}

impl Output<'_> {
    /// Only such a view has a state of its own, from frame to frame.
    pub fn has_pixels(&self) -> bool {
        matches!(self, Self::Picture { .. } | Self::Composed { .. })
    }
}

/// The camera that a scene's simulation spends its effort around.
#[derive(Clone, Copy)]
pub(crate) struct Focus {
    pub camera: Camera,
    /// Of what is drawn from it, in pixels.
    pub size: [u32; 2],
}

impl ViewRequest {
    /// The size that it is drawn at. Only a finished picture is scaled, and not under a debug view.
    pub(super) fn drawn_size(&self, output: &Output, settings: &Settings) -> [u32; 2] {
        if !matches!(output, Output::Picture { .. }) || settings.debug.view.is_some() {
            return self.size;
        }
        self.size.map(|side| ((side as f32 * settings.render_scale).round() as u32).max(side.min(1)))
    }

    /// The focus of a frame whose first view this is: the camera that it culls for.
    pub fn focus(&self, output: &Output, settings: &Settings) -> Focus {
        let frozen = settings.debug.frozen_camera.filter(|_| matches!(output, Output::Picture { .. }));
        Focus { camera: frozen.unwrap_or(self.camera), size: self.drawn_size(output, settings) }
    }
}

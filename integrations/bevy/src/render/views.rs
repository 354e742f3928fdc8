//! Finds the cameras that draw crowds in this frame.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{MainPassResolutionOverride, Viewport as BevyViewport};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_resource::TextureUsages;
use bevy::render::view::ExtractedView;
use throng::embed::{View, Viewport};

use super::frame::Frame;
use crate::cameras::camera_of;
use crate::convert::ToThrong;
use crate::error::ThrongError;

/// On each such camera.
#[derive(Component)]
pub(super) struct CrowdView {
    pub view: View,
    pub viewport: Viewport,
    /// How far Throng's eye is behind Bevy's, as it is for an orthographic camera with a negative `near`.
    pub setback_m: f32,
}

/// Throng reads the depth, to skip the characters behind it. This changes only the render world's copy of a camera.
pub(super) fn make_depth_sampleable(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
    }
}

pub(super) fn prepare_views(
    cameras: Query<
        (
            Entity,
            (&ExtractedCamera, &ExtractedView),
            (Option<&RenderLayers>, Option<&TemporalJitter>, Option<&MainPassResolutionOverride>),
        ),
        With<Camera3d>,
    >,
    mut frame: ResMut<Frame>,
    mut commands: Commands,
) {
    for (entity, (camera, extracted), (layers, jitter, resolution)) in &cameras {
        let main_entity = extracted.retained_view_entity.main_entity.id();
        let own_size = extracted.viewport.zw();
        let is_drawn = frame.scene.is_some() && frame.layers.meets(layers) && own_size.min_element() > 0;
        let converted = is_drawn.then(|| camera_of(extracted.clip_from_view, &extracted.world_from_view, own_size));
        let Some(Ok(converted)) = converted else {
            frame.errors.extend(converted.and_then(Result::err).map(|cause| ThrongError::of(main_entity, cause)));
            commands.entity(entity).remove::<CrowdView>();
            continue;
        };
        let mut view = View::new(converted);
        view.id = main_entity.index_u32();
        // Bevy moves the picture against its jitter. For an orthographic camera it shears instead, which Throng cannot follow.
        if let Some(jitter) = jitter.filter(|_| converted.orthographic_height_m.is_none()) {
            view.jitter_px = -jitter.offset.to_throng();
        }
        let viewport = match BevyViewport::from_viewport_and_override(camera.viewport.as_ref(), resolution) {
            Some(it) => Viewport { offset: it.physical_position.into(), size: it.physical_size.into() },
            None => Viewport { offset: [0; 2], size: own_size.into() },
        };
        let place = extracted.world_from_view;
        let setback_m = (place.translation().to_throng() - converted.position).dot((*place.forward()).to_throng());
        commands.entity(entity).insert(CrowdView { view, viewport, setback_m });
    }
}

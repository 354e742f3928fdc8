//! Bevy's cameras as Throng's.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::convert::ToThrong;

/// The render layers that all crowds are on. Only cameras and lights that share one of them see and light the crowds.
#[derive(Clone, Debug, Default, Deref, DerefMut, Resource)]
pub struct CrowdLayers(pub RenderLayers);

impl CrowdLayers {
    pub(crate) fn meets(&self, layers: Option<&RenderLayers>) -> bool {
        self.intersects(layers.unwrap_or_default())
    }
}

/// Throng's near plane is in front of the eye, where that of Bevy's orthographic cameras passes through it by default.
const LEAST_NEAR_M: f32 = 0.01;

/// The camera that has this projection, with reversed depth, for a picture of `size`.
pub(crate) fn camera_of(clip_from_view: Mat4, place: &GlobalTransform, size: UVec2) -> Result<throng::Camera, String> {
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = clip_from_view;
    let (scale, rotation, mut position) = place.to_scale_rotation_translation();
    let has_square_pixels = (x.x / y.y * size.x as f32 / size.y as f32 - 1.0).abs() < 0.01;
    if !has_square_pixels || [x.y, x.z, y.x, y.z] != [0.0; 4] || !scale.abs_diff_eq(Vec3::ONE, 1e-3) {
        return Err("crowds are not drawn through a camera that is scaled, mirrored or stretched, or has an oblique \
                    near plane"
            .to_owned());
    }
    let mut camera = throng::Camera::looking_at(default(), default());
    if w.w == 1.0 {
        let (near_m, far_m) = ((w.z - 1.0) / z.z, w.z / z.z);
        let back_m = (LEAST_NEAR_M - near_m).max(0.0);
        position += rotation * vec3(-w.x / x.x, -w.y / y.y, back_m);
        camera.orthographic_height_m = Some(2.0 / y.y);
        camera.near_m = near_m + back_m;
        camera.far_m = far_m + back_m;
    } else {
        camera.fov_y_rad = 2.0 * y.y.recip().atan();
        camera.shift = (0.5 * z.xy()).to_throng();
        camera.near_m = w.z / (1.0 + z.z);
        camera.far_m = if z.z > 0.0 { w.z / z.z } else { f32::INFINITY };
    }
    camera.position = position.to_throng();
    camera.rotation = rotation.to_throng();
    camera.check().map_err(|cause| cause.to_string())?;
    Ok(camera)
}

/// The camera that draws the crowds first. It is the simulation's focus, and the one whose pixels can be picked.
#[derive(Default, Resource)]
pub(crate) struct FirstCamera(pub Option<Focus>);

#[derive(Clone, Copy)]
pub(crate) struct Focus {
    pub entity: Entity,
    pub camera: throng::Camera,
    pub size: UVec2,
    /// Whether another camera has the same order, so that either may draw first.
    pub is_tied: bool,
}

pub(crate) fn find_first_camera(
    cameras: Query<(Entity, &Camera, &GlobalTransform, Option<&RenderLayers>), With<Camera3d>>,
    crowd_layers: Res<CrowdLayers>,
    mut first: ResMut<FirstCamera>,
) {
    let drawing = cameras.iter().filter(|&(_, camera, _, layers)| camera.is_active && crowd_layers.meets(layers));
    let mut found = Vec::from_iter(drawing.filter_map(|(entity, bevy_camera, place, _)| {
        let size = bevy_camera.physical_viewport_size()?;
        let camera = camera_of(bevy_camera.clip_from_view(), place, size).ok()?;
        Some((bevy_camera.order, Focus { entity, camera, size, is_tied: false }))
    }));
    found.sort_by_key(|&(order, focus)| (order, focus.entity));
    let is_tied = matches!(found[..], [(order, _), (next, _), ..] if order == next);
    first.0 = found.first().map(|&(_, focus)| Focus { is_tied, ..focus });
}

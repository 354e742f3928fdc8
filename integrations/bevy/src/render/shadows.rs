//! Finds Bevy's shadow maps, and adds the crowd to them.
#![allow(unsafe_code, reason = "Bevy submits what is recorded")]

use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedDirectionalLight, ExtractedPointLight, GlobalClusterableObjectMeta, LightEntity, ViewLightEntities,
    ViewShadowBindings,
};
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ExtractedView;
use throng::embed::{Cascade, DepthOrder, HostImage, ShadowView};
use throng::model::LightKind;
use throng_wgpu::Error;
use throng_wgpu::v29::{Loans, wgpu};

use super::frame::Frame;
use super::views::CrowdView;
use crate::convert::ToThrong;
use crate::lights::BevyLight;

/// What one call of `cast_shadows` takes.
const MAPS_PER_CALL: usize = 16;

/// One layer of one of Bevy's two arrays.
pub(super) struct ShadowMap<'a> {
    view: ShadowView,
    texture: &'a wgpu::Texture,
    layer: u32,
}

impl ShadowMap<'_> {
    fn lend_for_casting(&self, loans: &mut Loans) -> Result<(ShadowView, HostImage), Error> {
        Ok((self.view, loans.cast_shadow_map(self.texture, self.layer)?))
    }

    pub fn lend_for_receiving(&self, loans: &mut Loans) -> Result<(ShadowView, HostImage), Error> {
        Ok((self.view, loans.received_shadow_map(self.texture, self.layer)?))
    }
}

#[derive(SystemParam)]
pub(super) struct ShadowMaps<'w, 's> {
    views: Query<'w, 's, (Entity, &'static ExtractedView, &'static LightEntity)>,
    local_lights: Query<'w, 's, (Entity, &'static ExtractedPointLight)>,
    suns: Query<'w, 's, &'static ExtractedDirectionalLight>,
    clustered: Res<'w, GlobalClusterableObjectMeta>,
}

impl ShadowMaps<'_, '_> {
    /// A light's maps, with cascades from the nearest. `cascades` and `textures` are that camera's.
    ///
    /// The layers are those that Bevy's shaders look in. One array has the camera's cascades and then the spot lights. The other
    /// has six faces for each point light.
    pub fn of<'a>(
        &self,
        light: &BevyLight,
        camera: &CrowdView,
        cascades: &ViewLightEntities,
        textures: &'a ViewShadowBindings,
    ) -> Vec<ShadowMap<'a>> {
        let (flat, cubes) = (&*textures.directional_light_depth_texture, &*textures.point_light_depth_texture);
        let index_of = |light| self.clustered.entity_to_index.get(&light).copied();
        let mut maps = Vec::from_iter(self.views.iter().filter_map(|(entity, view, kind)| {
            let (texture, layer) = match *kind {
                LightEntity::Directional { light_entity, .. } if light_entity == light.render_entity => {
                    (flat, cascades.lights.iter().position(|&cascade| cascade == entity)?)
                }
                LightEntity::Point { light_entity, face_index } if light_entity == light.render_entity => {
                    (cubes, 6 * index_of(light_entity)? + face_index)
                }
                LightEntity::Spot { light_entity } if light_entity == light.render_entity => {
                    let from_here_on = self.local_lights.iter().filter(|&(other, it)| {
                        it.shadow_maps_enabled
                            && it.spot_light_angles.is_some()
                            && index_of(other) >= index_of(light_entity)
                    });
                    (flat, (flat.depth_or_array_layers() as usize).checked_sub(from_here_on.count())?)
                }
                _ => return None,
            };
            let mut view = shadow_view(view, light, [texture.width(), texture.height()]);
            if let LightEntity::Directional { light_entity, cascade_index } = *kind {
                view.cascade = self.suns.get(light_entity).ok().and_then(|sun| cascade(sun, cascade_index, camera));
            }
            Some(ShadowMap { view, texture, layer: layer as u32 })
        }));
        maps.retain(|map| map.layer < map.texture.depth_or_array_layers());
        maps.sort_by_key(|map| map.layer);
        maps
    }
}

/// The depths at which Bevy's shaders look up a cascade: up to its bound, and from where the one before starts to blend into it.
fn cascade(sun: &ExtractedDirectionalLight, index: usize, camera: &CrowdView) -> Option<Cascade> {
    let config = &sun.cascade_shadow_config;
    let far_m = config.bounds.get(index)? + camera.setback_m;
    let blend_start = |before: usize| (1.0 - config.overlap_proportion) * config.bounds[before] + camera.setback_m;
    let near_m = index.checked_sub(1).map_or(0.0, blend_start);
    (near_m < far_m).then(|| Cascade { light_direction: (*sun.transform.forward()).to_throng(), near_m, far_m })
}

fn shadow_view(view: &ExtractedView, light: &BevyLight, size: [u32; 2]) -> ShadowView {
    let clip_from_world =
        view.clip_from_world.unwrap_or_else(|| view.clip_from_view * view.world_from_view.to_matrix().inverse());
    // Clip space's Y is up in wgpu, and down in Vulkan.
    let mut view = ShadowView::new((Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * clip_from_world).to_throng(), size);
    // Bevy biases where it looks up a map, and not where it draws one.
    view.normal_offset_texels = light.normal_bias_texels.max(0.0);
    view.light_offset_m = light.depth_bias_m.max(0.0);
    view
}

pub(super) fn cast_shadows(
    camera: ViewQuery<(&CrowdView, &ViewLightEntities, &ViewShadowBindings)>,
    shadow_maps: ShadowMaps,
    frame: ResMut<Frame>,
    mut context: RenderContext,
) {
    let (crowd_view @ CrowdView { view, viewport, .. }, cascades, textures) = camera.into_inner();
    let frame = frame.into_inner();
    let (Some(renderer), Some(scene)) = (&mut frame.renderer, &frame.scene) else { return };
    let renderer = renderer.get();
    let is_first = !std::mem::replace(&mut frame.has_cast_shared_maps, true);
    let lights = frame.lights.sun.iter().chain(&frame.lights.others);
    let lights = lights.filter(|light| is_first || light.light.kind == LightKind::Directional);
    let maps = Vec::from_iter(lights.flat_map(|light| shadow_maps.of(light, crowd_view, cascades, textures)));
    let outcome = maps.chunks(MAPS_PER_CALL).try_for_each(|maps| {
        let mut loans = renderer.loans();
        let maps = maps.iter().map(|map| map.lend_for_casting(&mut loans)).collect::<Result<Vec<_>, _>>()?;
        // SAFETY: the images are those of the loans. Bevy submits a camera's command buffers in the order of its systems, and
        // before the frame's finish.
        let recorded = unsafe {
            renderer.record_views(scene.for_views(), loans, |recording| {
                recording.cast_shadows(view, viewport.size, &maps, DepthOrder::Reversed)
            })
        };
        recorded.commands.into_iter().for_each(|commands| context.add_command_buffer(commands));
        recorded.outcome
    });
    frame.report(outcome);
}

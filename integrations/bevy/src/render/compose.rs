//! Draws the crowd among what a camera's opaque pass has drawn.
#![allow(unsafe_code, reason = "Bevy submits what is recorded")]

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::pbr::{ViewLightEntities, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::RenderPassDescriptor;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use throng::embed::{Composition, DepthOrder, HostImage, HostLighting, ShadowView, ShadowedLight};
use throng_wgpu::Error;
use throng_wgpu::v29::{Loans, wgpu};

use super::frame::Frame;
use super::layer::Layers;
use super::lighting::{AmbientLights, fog_of};
use super::shadows::{ShadowMap, ShadowMaps};
use super::views::CrowdView;
use crate::lights::light_unit;

pub(super) fn compose(
    camera: ViewQuery<(
        (&CrowdView, &ExtractedCamera, Option<&DistanceFog>),
        (&ViewTarget, &ViewDepthTexture, Option<&ViewPrepassTextures>),
        (&ViewLightEntities, &ViewShadowBindings),
    )>,
    (shadow_maps, ambient_lights, layers): (ShadowMaps, AmbientLights, Layers),
    frame: ResMut<Frame>,
    mut context: RenderContext,
) {
    let entity = camera.entity();
    let ((crowd_view, camera, fog), (target, depth, prepass), (cascades, shadow_textures)) = camera.into_inner();
    let frame = frame.into_inner();
    let (Some(renderer), Some(scene)) = (&mut frame.renderer, &frame.scene) else { return };
    let renderer = renderer.get();
    // Without HDR the crowd goes through a layer, and waits for that layer's pipeline as Bevy's meshes wait for theirs.
    let layer = layers.of(entity);
    let color = match &layer {
        Some(layer) => layer.clear(&mut context),
        None if camera.hdr => target.sampled_main_texture().unwrap_or(target.main_texture()),
        None => return,
    };

    let mut record = || {
        let mut loans = renderer.loans();
        let composition = composition(&mut loans, crowd_view, [color, &depth.texture], prepass)?;
        let mut maps_of = |light| lend_maps(&shadow_maps.of(light, crowd_view, cascades, shadow_textures), &mut loans);
        let sun_maps = frame.lights.sun.as_ref().map(&mut maps_of).transpose()?.unwrap_or_default();
        let other_maps = frame.lights.others.iter().map(&mut maps_of).collect::<Result<Vec<_>, _>>()?;
        let others = frame.lights.others.iter().zip(&other_maps);
        let others = Vec::from_iter(others.map(|(light, maps)| ShadowedLight::new(light.light, maps)));
        let mut lighting = HostLighting::default();
        lighting.sun_shadows = &sun_maps;
        lighting.lights = &others;
        lighting.ambient = Some(ambient_lights.of(entity, &mut loans)?);
        lighting.fog = fog.map(fog_of);
        lighting.exposure = Some(camera.exposure / light_unit());
        // SAFETY: the images are those of the loans. Bevy submits a camera's command buffers in the order of its systems, and
        // before the frame's finish.
        let recorded = unsafe {
            renderer.record_views(scene.for_views(), loans, |recording| {
                recording.compose_lit(&crowd_view.view, &composition, &lighting)
            })
        };
        recorded.commands.into_iter().for_each(|commands| context.add_command_buffer(commands));
        recorded.outcome
    };
    let outcome = record();
    frame.report(outcome);

    match layer {
        Some(layer) => layer.draw_onto(target, crowd_view.viewport, &mut context),
        None => resolve(target, &mut context),
    }
    // Temporal anti-aliasing, depth of field and the like read this copy.
    if let Some(ViewPrepassTextures { depth: Some(copy), size, .. }) = prepass {
        let (from, to) = (depth.texture.as_image_copy(), copy.texture.texture.as_image_copy());
        context.command_encoder().copy_texture_to_texture(from, to, *size);
    }
}

fn composition(
    loans: &mut Loans,
    &CrowdView { viewport, .. }: &CrowdView,
    [color, depth]: [&wgpu::Texture; 2],
    prepass: Option<&ViewPrepassTextures>,
) -> Result<Composition, Error> {
    let mut composition = Composition::new(loans.color(color)?, loans.depth(depth)?, DepthOrder::Reversed);
    composition.viewport = Some(viewport);
    let motion = prepass.and_then(|prepass| prepass.motion_vectors.as_ref());
    composition.motion = motion.map(|motion| loans.color(&motion.texture.texture)).transpose()?;
    // Bevy's vectors lead from where a surface was to where it is, in widths and heights of the viewport.
    composition.motion_scale = -throng::glam::UVec2::from(viewport.size).as_vec2().recip();
    Ok(composition)
}

fn lend_maps(maps: &[ShadowMap], loans: &mut Loans) -> Result<Vec<(ShadowView, HostImage)>, Error> {
    maps.iter().map(|map| map.lend_for_receiving(loans)).collect()
}

/// Each of Bevy's passes resolves a multisampled target as it ends, and there may be no later one.
fn resolve(target: &ViewTarget, context: &mut RenderContext) {
    if target.sampled_main_texture().is_some() {
        context.command_encoder().begin_render_pass(&RenderPassDescriptor {
            label: Some("throng_resolve"),
            color_attachments: &[Some(target.get_color_attachment())],
            ..default()
        });
    }
}

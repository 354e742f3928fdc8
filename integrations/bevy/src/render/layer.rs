//! A camera without HDR tone maps inside each material, so its target never holds linear light. The crowd is then composed into
//! a transparent layer of floats, which is tone mapped in the same way and blended onto the target.

use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping, TonemappingLuts, get_lut_bindings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, CachedRenderPipelineId, PipelineCache, RenderPassColorAttachment,
    RenderPassDescriptor, RenderPipeline, SpecializedRenderPipelines, Texture, TextureDescriptor, TextureDimension,
    TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderContext, RenderDevice};
use bevy::render::texture::{CachedTexture, FallbackImage, GpuImage, TextureCache};
use bevy::render::view::{ExtractedView, ViewTarget, ViewUniformOffset, ViewUniforms};
use bevy::render::{GpuResourceAppExt, RenderApp, RenderStartup};
use throng::embed::Viewport;

use super::layer_pipeline::{LayerKey, LayerPipeline, bind_group_layout};
use super::views::CrowdView;

#[derive(Component)]
pub(super) struct Layer {
    texture: CachedTexture,
    pipeline: CachedRenderPipelineId,
    tonemapping: Tonemapping,
}

pub(super) fn register(app: &mut App) {
    embedded_asset!(app, "layer.wgsl");
    let make_pipeline = |vertex: Res<FullscreenShader>, assets: Res<AssetServer>, mut commands: Commands| {
        let fragment = load_embedded_asset!(assets.as_ref(), "layer.wgsl");
        commands.insert_resource(LayerPipeline { vertex: vertex.clone(), fragment });
    };
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<SpecializedRenderPipelines<LayerPipeline>>()
        .add_systems(RenderStartup, make_pipeline);
}

pub(super) fn prepare_layers(
    cameras: Query<(
        Entity,
        (&ExtractedCamera, &ExtractedView, &ViewTarget),
        (Option<&Tonemapping>, Option<&DebandDither>, Has<CrowdView>),
    )>,
    (device, cache, pipeline): (Res<RenderDevice>, Res<PipelineCache>, Res<LayerPipeline>),
    mut pipelines: ResMut<SpecializedRenderPipelines<LayerPipeline>>,
    mut textures: ResMut<TextureCache>,
    mut commands: Commands,
) {
    for (entity, (camera, view, target), (tonemapping, dither, draws_crowds)) in &cameras {
        if camera.hdr || !draws_crowds {
            commands.entity(entity).remove::<Layer>();
            continue;
        }
        let samples = target.sampled_main_texture().map_or(1, |texture| texture.sample_count());
        let desc = TextureDescriptor {
            label: Some("throng_layer"),
            size: target.main_texture().size(),
            mip_level_count: 1,
            sample_count: samples,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba16Float,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let tonemapping = tonemapping.copied().unwrap_or(Tonemapping::None);
        let pipeline = pipelines.specialize(&cache, &pipeline, LayerKey::new(view, samples, tonemapping, dither));
        commands.entity(entity).insert(Layer { texture: textures.get(&device, desc), pipeline, tonemapping });
    }
}

#[derive(SystemParam)]
pub(super) struct Layers<'w, 's> {
    cameras: Query<'w, 's, (&'static Layer, &'static ViewUniformOffset)>,
    device: Res<'w, RenderDevice>,
    cache: Res<'w, PipelineCache>,
    uniforms: Res<'w, ViewUniforms>,
    tables: Res<'w, TonemappingLuts>,
    images: Res<'w, RenderAssets<GpuImage>>,
    fallback: Res<'w, FallbackImage>,
}

/// A layer with all that drawing it needs.
pub(super) struct ReadyLayer<'a> {
    texture: &'a CachedTexture,
    pipeline: &'a RenderPipeline,
    bind_group: BindGroup,
    view_offset: u32,
}

impl Layers<'_, '_> {
    /// `None` if the camera has no layer, or its pipeline is still being compiled.
    pub fn of(&self, camera: Entity) -> Option<ReadyLayer<'_>> {
        let (Layer { texture, pipeline, tonemapping }, view) = self.cameras.get(camera).ok()?;
        let pipeline = self.cache.get_render_pipeline(*pipeline)?;
        let (table, sampler) = get_lut_bindings(&self.images, &self.tables, tonemapping, &self.fallback);
        let layout = self.cache.get_bind_group_layout(&bind_group_layout(texture.texture.sample_count()));
        let entries = (self.uniforms.uniforms.binding()?, &texture.default_view, table, sampler);
        let bind_group = self.device.create_bind_group("throng_layer", &layout, &BindGroupEntries::sequential(entries));
        Some(ReadyLayer { texture, pipeline, bind_group, view_offset: view.offset })
    }
}

impl<'a> ReadyLayer<'a> {
    /// Makes it transparent, and returns its texture.
    pub fn clear(&self, context: &mut RenderContext) -> &'a Texture {
        let view = &self.texture.default_view;
        let attachment = RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: default() };
        context.command_encoder().begin_render_pass(&RenderPassDescriptor {
            label: Some("throng_layer_clear"),
            color_attachments: &[Some(attachment)],
            ..default()
        });
        &self.texture.texture
    }

    pub fn draw_onto(&self, target: &ViewTarget, Viewport { offset, size }: Viewport, context: &mut RenderContext) {
        let mut pass = context.command_encoder().begin_render_pass(&RenderPassDescriptor {
            label: Some("throng_layer"),
            color_attachments: &[Some(target.get_color_attachment())],
            ..default()
        });
        pass.set_scissor_rect(offset[0], offset[1], size[0], size[1]);
        pass.set_pipeline(self.pipeline);
        pass.set_bind_group(0, &*self.bind_group, &[self.view_offset]);
        pass.draw(0..3, 0..1);
    }
}

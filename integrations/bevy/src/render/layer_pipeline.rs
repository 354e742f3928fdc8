//! The pipeline that tone maps the crowd's layer onto a camera's target, with Bevy's own functions.

use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping, get_lut_bind_group_layout_entries};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{texture_2d, texture_2d_multisampled, uniform_buffer};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendState, ColorTargetState, FragmentState, MultisampleState,
    RenderPipelineDescriptor, ShaderStages, SpecializedRenderPipeline, TextureFormat, TextureSampleType,
};
use bevy::render::view::{ExtractedView, ViewUniform};
use bevy::shader::ShaderDefVal;

#[derive(Resource)]
pub(super) struct LayerPipeline {
    pub vertex: FullscreenShader,
    pub fragment: Handle<Shader>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct LayerKey {
    format: TextureFormat,
    samples: u32,
    /// The names that choose among the branches of Bevy's tone mapping.
    shader_defs: Vec<&'static str>,
}

impl LayerKey {
    pub fn new(view: &ExtractedView, samples: u32, method: Tonemapping, dither: Option<&DebandDither>) -> Self {
        let method = match method {
            Tonemapping::None => "TONEMAP_METHOD_NONE",
            Tonemapping::Reinhard => "TONEMAP_METHOD_REINHARD",
            Tonemapping::ReinhardLuminance => "TONEMAP_METHOD_REINHARD_LUMINANCE",
            Tonemapping::AcesFitted => "TONEMAP_METHOD_ACES_FITTED",
            Tonemapping::AgX => "TONEMAP_METHOD_AGX",
            Tonemapping::SomewhatBoringDisplayTransform => "TONEMAP_METHOD_SOMEWHAT_BORING_DISPLAY_TRANSFORM",
            Tonemapping::TonyMcMapface => "TONEMAP_METHOD_TONY_MC_MAPFACE",
            Tonemapping::BlenderFilmic => "TONEMAP_METHOD_BLENDER_FILMIC",
            Tonemapping::KhronosPbrNeutral => "TONEMAP_METHOD_PBR_NEUTRAL",
        };
        // Bevy's materials leave out the hue, the white balance and the sections of colour grading, so this does too.
        let options = [("MULTISAMPLED", samples > 1), ("DEBAND_DITHER", dither == Some(&DebandDither::Enabled))];
        let chosen = options.into_iter().filter_map(|(name, is_on)| is_on.then_some(name));
        Self { format: view.target_format, samples, shader_defs: chosen.chain([method]).collect() }
    }
}

pub(super) fn bind_group_layout(samples: u32) -> BindGroupLayoutDescriptor {
    let floats = TextureSampleType::Float { filterable: false };
    let layer = if samples > 1 { texture_2d_multisampled(floats) } else { texture_2d(floats) };
    let [table, sampler] = get_lut_bind_group_layout_entries();
    let entries = (uniform_buffer::<ViewUniform>(true), layer, table, sampler);
    BindGroupLayoutDescriptor::new("throng_layer", &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries))
}

impl SpecializedRenderPipeline for LayerPipeline {
    type Key = LayerKey;

    fn specialize(&self, key: LayerKey) -> RenderPipelineDescriptor {
        let mut shader_defs = Vec::from_iter(key.shader_defs.into_iter().map(ShaderDefVal::from));
        shader_defs.push(ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 2));
        shader_defs.push(ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 3));
        let target = ColorTargetState { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..key.format.into() };
        RenderPipelineDescriptor {
            label: Some("throng_layer".into()),
            layout: vec![bind_group_layout(key.samples)],
            vertex: self.vertex.to_vertex_state(),
            fragment: Some(FragmentState {
                shader: self.fragment.clone(),
                shader_defs,
                targets: vec![Some(target)],
                ..default()
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            ..default()
        }
    }
}

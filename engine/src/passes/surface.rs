//! Draws characters as triangles, into the G-buffer and the shadow maps: one multi-draw for each model and style.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::{SurfaceParams, switch};

use super::gbuffer::GBuffer;
use super::select::Work;
use crate::asset::lod::Style;
use crate::frame::{Call, Raster};
use crate::gpu::{DepthUse, Image, RasterState, RawBuffer, Sampling};
use crate::mirror::{Crowd, DeviceModel};
use crate::model::{self, Filter, Topology, Wrap};

const MAP_NAMES: [&str; 5] =
    ["base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emission_map"];

/// A frame's characters, ready to be drawn by either rasteriser.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a Work,
    pub transforms_before: &'a RawBuffer,
    /// Bound, and never read, where a style has no texture.
    pub blank: &'a Image,
    /// Any of `OUTFITS`, `PAINTED` and `MOTION`.
    pub switches: u32,
    pub anisotropy: u32,
}

fn sampling_of(sampler: model::Sampler, anisotropy: u32) -> Sampling {
    let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let mipmap =
        |filter| if filter == Filter::Linear { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST };
    let wrap = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    // Anisotropy would blur a texture that asks for hard texels.
    let smooth = sampler.magnify == Filter::Linear && sampler.minify == Filter::Linear && sampler.mipmap.is_some();
    Sampling {
        magnify: filter(sampler.magnify),
        minify: filter(sampler.minify),
        mipmap: sampler.mipmap.map(mipmap),
        wrap,
        compares: false,
        anisotropy: if smooth { anisotropy } else { 1 },
    }
}

pub(super) fn state_of(style: &Style) -> RasterState {
    let topology = match style.topology {
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
    };
    let cull = if style.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
    RasterState { topology, cull, ..RasterState::default() }
}

/// What a style's pixels need, for the camera.
pub(super) fn switches_of(model: &DeviceModel, style: &Style) -> u32 {
    texture_switches(style)
        | switch::when(style.has_normal_map(), switch::TANGENTS)
        | switch::when(model.prepared.0.surface.glows, switch::GLOWS)
        | switch::when(style.topology != Topology::Triangles, switch::HAIRLINES)
        | switch::when(style.flips, switch::FLIPS)
}

fn texture_switches(style: &Style) -> u32 {
    if style.maps.is_some() { switch::MAPPED } else { switch::when(style.texture.is_some(), switch::TEXTURED) }
}

impl<'a> Surfaces<'a> {
    /// A debug view's paint covers textures, and is opaque.
    pub(super) fn as_drawn(&self, style: &Style) -> Style {
        let Style { topology, double_sided, flips, .. } = *style;
        if self.switches & switch::PAINTED == 0 {
            *style
        } else {
            Style { topology, double_sided, flips, ..Style::PLAIN }
        }
    }

    /// Binds what `common/outfit.glsl` declares, and where the vertices are.
    pub(super) fn bind_places(&self, call: Call<'a>, model: &'a DeviceModel) -> Call<'a> {
        call.switches(self.switches & switch::OUTFITS)
            .read("view", self.crowd.view)
            .read("looks", &self.crowd.characters.looks)
            .read("outfits", &self.crowd.characters.outfits)
            .read("transforms", &self.crowd.characters.transforms)
            .read("skinned_vertices", model.vertices(&self.work.skinned))
    }

    /// Binds what `surface/pull.glsl` and `surface/material.glsl` declare.
    pub(super) fn bind(&self, call: Call<'a>, model: &'a DeviceModel, style: &Style) -> Call<'a> {
        let call = self
            .bind_places(call, model)
            .read("attributes", model.attributes())
            .read("details", model.buffer("details"))
            .read("skinned_tangents", model.tangents(&self.work.tangents))
            .read("recalls", &self.work.recalls)
            .read("transforms_before", self.transforms_before)
            .read("maps", model.buffer("maps"));
        MAP_NAMES.into_iter().zip(style.textures()).fold(call, |call, (name, texture)| match texture {
            (Some(texture), encoding) => call.sample(
                name,
                &model.textures[&(texture.image, encoding)],
                sampling_of(texture.sampler, self.anisotropy),
            ),
            (None, _) => call.sample(name, self.blank, Sampling::EXACT),
        })
    }

    /// Adds the draws of one set of commands, for the styles that `how` gives a call and an alpha cutoff.
    pub fn draw(
        &self,
        raster: &mut Raster<'a>,
        set: u32,
        how: impl Fn(&DeviceModel, &Style) -> Option<(Call<'a>, f32)>,
    ) {
        let first = set * self.crowd.models.ranges.len();
        for (_, model) in self.crowd.models.resident() {
            for (index, (style, ranges)) in (0..).zip(model.prepared.0.styles.iter().zip(&model.ranges)) {
                let style = self.as_drawn(style);
                let Some((call, alpha_cutoff)) = how(model, &style).filter(|_| !ranges.is_empty()) else { continue };
                let call = self.bind(call, model, &style).read("instances", &self.work.instances);
                let call = call.push(&SurfaceParams { cascade: set, alpha_cutoff, style: index });
                let commands = first + ranges.start..first + ranges.end;
                raster.draw_indexed_indirect(call, model.buffer("indices"), &self.work.commands, commands);
            }
        }
    }

    /// Adds the opaque surfaces of one of the camera's two sets.
    pub fn draw_opaque(&self, raster: &mut Raster<'a>, gbuffer: &GBuffer, set: u32) {
        let fragment = gbuffer.writer([&shaders::SURFACE_CHARACTER_FRAG, &shaders::SURFACE_CHARACTER_FULL_FRAG]);
        self.draw(raster, set, |model, style| {
            let cutoff =
                if style.blended { Some(style.has_core.then_some(Style::OPAQUE)?) } else { style.alpha_cutoff };
            let switches = self.switches | switches_of(model, style) | switch::when(cutoff.is_some(), switch::MASKED);
            let call = Call::draw(&shaders::SURFACE_CHARACTER_VERT, fragment).switches(switches);
            Some((call.state(state_of(style)), cutoff.unwrap_or(0.0)))
        });
    }

    /// An application's map has its own test of `depth`, and may be mirrored, so both faces cast into it.
    pub fn draw_shadows(&self, raster: &mut Raster<'a>, cascade: u32, depth: Option<DepthUse>) {
        self.draw(raster, cascade, |_, style| {
            let switches = match (style.blended, style.alpha_cutoff) {
                (true, _) => switch::BLENDED | texture_switches(style),
                (false, Some(_)) => switch::MASKED | texture_switches(style),
                (false, None) => 0,
            };
            let call = Call::draw(&shaders::SURFACE_SHADOW_VERT, &shaders::SURFACE_SHADOW_FRAG).switches(switches);
            let casts = style.topology == Topology::Triangles;
            let state = depth.map_or(state_of(style), |depth| RasterState { depth, ..RasterState::default() });
            casts.then(|| (call.state(state), style.alpha_cutoff.unwrap_or(0.0)))
        });
    }
}

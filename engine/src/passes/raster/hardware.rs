//! Draws characters as triangles, into the G-buffer and the shadow maps: one multi-draw for each model and pipeline key.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::{SurfaceParams, spec};

use crate::asset::lod::PipelineKey;
use crate::gpu::recorder::{Call, Raster};
use crate::gpu::{DepthUse, Image, RasterState, RawBuffer, Sampling};
use crate::gpu_scene::{Crowd, DeviceModel};
use crate::model::{self, Filter, Topology, Wrap};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::visibility::select::ViewWork;

const MAP_NAMES: [&str; 5] =
    ["base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emission_map"];

/// A frame's characters, ready to be drawn by either rasteriser.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a ViewWork,
    pub previous_transforms: &'a RawBuffer,
    /// Bound, and never read, where a pipeline key has no texture.
    pub blank: &'a Image,
    /// Any of `OUTFITS`, `PAINTED` and `MOTION`.
    pub specialization: u32,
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

pub(crate) fn state_of(pipeline_key: &PipelineKey) -> RasterState {
    let topology = match pipeline_key.topology {
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
    };
    let cull = if pipeline_key.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
    RasterState { topology, cull, ..RasterState::default() }
}

/// What a pipeline key's pixels need, for the camera.
pub(crate) fn specialization_of(model: &DeviceModel, pipeline_key: &PipelineKey) -> u32 {
    texture_specialization(pipeline_key)
        | spec::when(pipeline_key.has_normal_map(), spec::TANGENTS)
        | spec::when(model.prepared.0.surface.glows, spec::EMISSIVE)
        | spec::when(pipeline_key.topology != Topology::Triangles, spec::LINES_OR_POINTS)
        | spec::when(pipeline_key.flips, spec::FLIPS)
}

fn texture_specialization(pipeline_key: &PipelineKey) -> u32 {
    if pipeline_key.maps.is_some() { spec::MAPPED } else { spec::when(pipeline_key.texture.is_some(), spec::TEXTURED) }
}

impl<'a> Surfaces<'a> {
    /// A debug view's paint covers textures, and is opaque.
    pub fn as_drawn(&self, pipeline_key: &PipelineKey) -> PipelineKey {
        let PipelineKey { topology, double_sided, flips, .. } = *pipeline_key;
        if self.specialization & spec::PAINTED == 0 {
            *pipeline_key
        } else {
            PipelineKey { topology, double_sided, flips, ..PipelineKey::PLAIN }
        }
    }

    /// Binds what `common/outfit.glsl` declares, and where the vertices are.
    pub fn bind_places(&self, call: Call<'a>, model: &'a DeviceModel) -> Call<'a> {
        call.specialize(self.specialization & spec::OUTFITS)
            .read("view", self.crowd.view)
            .read("looks", &self.crowd.characters.looks)
            .read("outfits", &self.crowd.characters.outfits)
            .read("transforms", &self.crowd.characters.transforms)
            .read("skinned_vertices", model.vertices(&self.work.skinned))
    }

    /// Binds what `raster/hardware/pull.glsl` and `raster/hardware/material.glsl` declare.
    pub fn bind(&self, call: Call<'a>, model: &'a DeviceModel, pipeline_key: &PipelineKey) -> Call<'a> {
        let call = self
            .bind_places(call, model)
            .read("attributes", model.attributes())
            .read("details", model.buffer("details"))
            .read("skinned_tangents", model.tangents(&self.work.tangents))
            .read("previous_instances", &self.work.previous_instances)
            .read("previous_transforms", self.previous_transforms)
            .read("maps", model.buffer("maps"));
        MAP_NAMES.into_iter().zip(pipeline_key.textures()).fold(call, |call, (name, texture)| match texture {
            (Some(texture), encoding) => call.sample(
                name,
                &model.textures[&(texture.image, encoding)],
                sampling_of(texture.sampler, self.anisotropy),
            ),
            (None, _) => call.sample(name, self.blank, Sampling::EXACT),
        })
    }

    /// Adds the draws of one set of commands, for the pipeline keys that `how` gives a call and an alpha cutoff.
    pub fn draw(
        &self,
        raster: &mut Raster<'a>,
        set: u32,
        how: impl Fn(&DeviceModel, &PipelineKey) -> Option<(Call<'a>, f32)>,
    ) {
        let first = set * self.crowd.models.ranges.len();
        for (_, model) in self.crowd.models.resident() {
            for (index, (pipeline_key, ranges)) in (0..).zip(model.prepared.0.pipeline_keys.iter().zip(&model.ranges)) {
                let pipeline_key = self.as_drawn(pipeline_key);
                let Some((call, alpha_cutoff)) = how(model, &pipeline_key).filter(|_| !ranges.is_empty()) else {
                    continue;
                };
                let call = self.bind(call, model, &pipeline_key).read("instances", &self.work.instances);
                let call = call.push(&SurfaceParams { cascade: set, alpha_cutoff, pipeline_key: index });
                let commands = first + ranges.start..first + ranges.end;
                raster.draw_indexed_indirect(call, model.buffer("indices"), &self.work.commands, commands);
            }
        }
    }

    /// Adds the opaque surfaces of one of the camera's two sets.
    pub fn draw_opaque(&self, raster: &mut Raster<'a>, gbuffer: &GBuffer, set: u32) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_HARDWARE_CHARACTER_FRAG, &shaders::RASTER_HARDWARE_CHARACTER_FULL_FRAG]);
        self.draw(raster, set, |model, pipeline_key| {
            let cutoff = if pipeline_key.blended {
                Some(pipeline_key.has_core.then_some(PipelineKey::OPAQUE)?)
            } else {
                pipeline_key.alpha_cutoff
            };
            let specialization = self.specialization
                | specialization_of(model, pipeline_key)
                | spec::when(cutoff.is_some(), spec::MASKED);
            let call = Call::draw(&shaders::RASTER_HARDWARE_CHARACTER_VERT, fragment).specialize(specialization);
            Some((call.state(state_of(pipeline_key)), cutoff.unwrap_or(0.0)))
        });
    }

    /// An application's map has its own test of `depth`, and may be mirrored, so both faces cast into it.
    pub fn draw_shadows(&self, raster: &mut Raster<'a>, cascade: u32, depth: Option<DepthUse>) {
        self.draw(raster, cascade, |_, pipeline_key| {
            let specialization = match (pipeline_key.blended, pipeline_key.alpha_cutoff) {
                (true, _) => spec::BLENDED | texture_specialization(pipeline_key),
                (false, Some(_)) => spec::MASKED | texture_specialization(pipeline_key),
                (false, None) => 0,
            };
            let call = Call::draw(&shaders::RASTER_HARDWARE_SHADOW_VERT, &shaders::RASTER_HARDWARE_SHADOW_FRAG)
                .specialize(specialization);
            let casts = pipeline_key.topology == Topology::Triangles;
            let state = depth.map_or(state_of(pipeline_key), |depth| RasterState { depth, ..RasterState::default() });
            casts.then(|| (call.state(state), pipeline_key.alpha_cutoff.unwrap_or(0.0)))
        });
    }
}

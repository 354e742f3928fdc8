//! The hardware rasteriser's draws of characters, into the G-buffer and the shadow views: one multi-draw for each model and
//! pipeline key.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{SET_FIRST_SHADOW, SurfaceParams};

use super::gbuffer::GBuffer;
use crate::asset::lod::PipelineKey;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{DepthUse, GpuError, Image, RasterState, RawBuffer, Sampling};
use crate::gpu_scene::{Crowd, GpuModel};
use crate::model::{self, Filter, Topology, Wrap};
use crate::passes::visibility::select::ViewWork;

/// In the order of [`PipelineKey::textures`].
const MAP_NAMES: [&str; 5] =
    ["base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emission_map"];

/// A view's characters, skinned and listed, and so ready for either rasteriser.
#[derive(Clone, Copy)]
pub(crate) struct CrowdGeometry<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a ViewWork,
    /// This frame's stand in for them if there are no motion vectors.
    pub previous_transforms: &'a RawBuffer,
    /// Bound, and never read, where a pipeline key has no texture.
    pub no_texture: &'a Image,
    /// Any of `OUTFITS`, `PAINTED` and `MOTION`.
    pub specialization: Specialization,
    pub anisotropy: u32,
}

/// How the surfaces of one pipeline key are drawn.
pub(crate) struct Pipeline<'a> {
    pub call: Call<'a>,
    pub alpha_cutoff: f32,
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
pub(crate) fn specialization_of(model: GpuModel, key: &PipelineKey) -> Specialization {
    texture_specialization(key)
        | spec::when(key.has_normal_map(), spec::TANGENTS)
        | spec::when(model.packed().surface.glows, spec::EMISSIVE)
        | spec::when(key.topology != Topology::Triangles, spec::LINES_OR_POINTS)
        | spec::when(key.flips, spec::FLIPS)
}

fn texture_specialization(key: &PipelineKey) -> Specialization {
    if key.maps.is_some() { spec::MAPPED } else { spec::when(key.texture.is_some(), spec::TEXTURED) }
}

impl<'a> CrowdGeometry<'a> {
    /// The key that surfaces are drawn with. A debug view's vertex colours cover textures, and are opaque.
    pub(super) fn as_drawn(&self, key: &PipelineKey) -> PipelineKey {
        if !self.specialization.contains(spec::PAINTED) {
            return *key;
        }
        PipelineKey { topology: key.topology, double_sided: key.double_sided, flips: key.flips, ..PipelineKey::PLAIN }
    }

    /// Binds what `common/outfit.glsl` declares, and where the vertices are.
    pub(super) fn bind_positions(&self, call: Call<'a>, model: GpuModel<'a>) -> Call<'a> {
        call.specialize(self.specialization & spec::OUTFITS)
            .read("view", self.crowd.view)
            .read("looks", &self.crowd.characters.looks)
            .read("outfits", &self.crowd.characters.outfits)
            .read("transforms", &self.crowd.characters.transforms)
            .read("skinned_vertices", model.vertices(&self.work.skinned))
    }

    /// Binds what `raster/hardware/pull.glsl` and `raster/hardware/material.glsl` declare.
    pub(super) fn bind(&self, call: Call<'a>, model: GpuModel<'a>, key: &PipelineKey) -> Call<'a> {
        let mut call = self
            .bind_positions(call, model)
            .read("attributes", model.attributes())
            .read("details", model.buffer("details"))
            .read("skinned_tangents", model.tangents(&self.work.tangents))
            .read("previous_instances", &self.work.previous_instances)
            .read("previous_transforms", self.previous_transforms)
            .read("maps", model.buffer("maps"));
        for (name, (texture, encoding)) in MAP_NAMES.into_iter().zip(key.textures()) {
            call = match texture {
                Some(texture) => call.sample(
                    name,
                    model.texture(texture.image, encoding),
                    sampling_of(texture.sampler, self.anisotropy),
                ),
                None => call.sample(name, self.no_texture, Sampling::EXACT),
            };
        }
        call
    }

    /// Adds the draws of one set of instances, for the pipeline keys that `pipeline_for` gives a pipeline.
    pub fn draw(
        &self,
        raster: &mut Raster<'a>,
        set: u32,
        pipeline_for: impl Fn(GpuModel, &PipelineKey) -> Option<Pipeline<'a>>,
    ) {
        let first_command = set * self.crowd.models.ranges.len();
        let shadow_view = set.saturating_sub(SET_FIRST_SHADOW);
        for model in self.crowd.resident_models() {
            for (index, (key, ranges)) in model.packed().pipeline_keys.iter().zip(&model.entry.ranges).enumerate() {
                let key = self.as_drawn(key);
                let Some(Pipeline { call, alpha_cutoff }) = pipeline_for(model, &key).filter(|_| !ranges.is_empty())
                else {
                    continue;
                };
                let call = self.bind(call, model, &key).read("instances", &self.work.instances).push(&SurfaceParams {
                    shadow_view,
                    alpha_cutoff,
                    pipeline_key: index as u32,
                });
                let commands = first_command + ranges.start..first_command + ranges.end;
                raster.draw_indexed_indirect(call, model.buffer("indices"), &self.work.commands, commands);
            }
        }
    }

    /// Adds the opaque surfaces of one of the camera's two sets. Those include the fully opaque core of a blended surface.
    pub fn draw_opaque(&self, raster: &mut Raster<'a>, gbuffer: &GBuffer, set: u32) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_HARDWARE_CHARACTER_FRAG, &shaders::RASTER_HARDWARE_CHARACTER_FULL_FRAG]);
        self.draw(raster, set, |model, key| {
            if key.blended && !key.has_core {
                return None;
            }
            let cutoff = if key.blended { Some(PipelineKey::OPAQUE) } else { key.alpha_cutoff };
            let call = Call::draw(&shaders::RASTER_HARDWARE_CHARACTER_VERT, fragment)
                .specialize(self.specialization | specialization_of(model, key))
                .specialize(spec::when(cutoff.is_some(), spec::MASKED))
                .state(state_of(key));
            Some(Pipeline { call, alpha_cutoff: cutoff.unwrap_or(0.0) })
        });
    }

    /// Adds the casters of one shadow view to an application's own map, under its depth test.
    pub fn cast_into(
        &self,
        recorder: &mut Recorder,
        shadow_view: u32,
        map: &'a Image,
        depth: DepthUse,
    ) -> Result<(), GpuError> {
        let mut raster = Raster::continuing(&[], Some(map.view()));
        self.draw_casters(&mut raster, shadow_view, Some(depth));
        raster.record(recorder)
    }

    /// Adds the casters of one shadow view. An application's map has its own depth test, `host_depth`. It may also be mirrored,
    /// so both faces cast into it.
    pub fn draw_casters(&self, raster: &mut Raster<'a>, shadow_view: u32, host_depth: Option<DepthUse>) {
        self.draw(raster, SET_FIRST_SHADOW + shadow_view, |_, key| {
            if key.topology != Topology::Triangles {
                return None;
            }
            let specialization = match (key.blended, key.alpha_cutoff) {
                (true, _) => spec::BLENDED | texture_specialization(key),
                (false, Some(_)) => spec::MASKED | texture_specialization(key),
                (false, None) => spec::NONE,
            };
            let call = Call::draw(&shaders::RASTER_HARDWARE_SHADOW_VERT, &shaders::RASTER_HARDWARE_SHADOW_FRAG)
                .specialize(specialization)
                .state(host_depth.map_or(state_of(key), |depth| RasterState { depth, ..RasterState::default() }));
            Some(Pipeline { call, alpha_cutoff: key.alpha_cutoff.unwrap_or(0.0) })
        });
    }
}

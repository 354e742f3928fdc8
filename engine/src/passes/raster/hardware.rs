//! The hardware rasteriser's draws of characters, into the G-buffer and the shadow views: one multi-draw for each pipeline, over
//! all models. Without descriptor indexing, each material that has textures takes its own.

use std::ops::Range;

use ash::vk;
use throng_shaders::layout::SET_FIRST_SHADOW;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::{self as shaders, Shader};

use super::gbuffer::GBuffer;
use crate::gpu::recorder::{Call, Raster};
use crate::gpu::{DepthUse, RasterState, RawBuffer, Sampling};
use crate::gpu_scene::{Crowd, GpuModel, SurfaceClass, Texturing};
use crate::model::Topology;
use crate::passes::visibility::select::ViewWork;

/// By the `MAP_` constants.
const MAP_NAMES: [&str; 5] =
    ["base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emission_map"];

/// A view's characters, skinned and listed, and so ready for either rasteriser.
#[derive(Clone, Copy)]
pub(crate) struct CrowdGeometry<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a ViewWork,
    /// This frame's stand in for them if there are no motion vectors.
    pub previous_transforms: &'a RawBuffer,
    /// Any of `OUTFITS`, `PAINTED` and `MOTION`.
    pub specialization: Specialization,
    pub anisotropy: u32,
}

/// How a pass draws one class of surfaces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pipeline {
    pub specialization: Specialization,
    pub state: RasterState,
}

/// Where a draw's pixels get their textures.
#[derive(Clone, Copy)]
pub(super) enum Textures<'a> {
    None,
    /// From the store's table, through this variant of the fragment shader.
    Bindless(&'static Shader),
    /// Those of a model's pipeline key of this index.
    OfMaterial(GpuModel<'a>, usize),
}

impl Pipeline {
    /// For the camera.
    pub fn of(class: SurfaceClass) -> Self {
        let topology = match class.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        };
        let cull = if class.is_double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
        let specialization = texture_specialization(class.texturing)
            | spec::when(class.has_normal_map, spec::TANGENTS)
            | spec::when(class.glows, spec::EMISSIVE)
            | spec::when(class.topology != Topology::Triangles, spec::LINES_OR_POINTS)
            | spec::when(class.flips, spec::FLIPS);
        Self { specialization, state: RasterState { topology, cull, ..RasterState::default() } }
    }

    fn samples_textures(self) -> bool {
        self.specialization & (spec::TEXTURED | spec::MAPPED) != spec::NONE
    }
}

pub(super) fn texture_specialization(texturing: Texturing) -> Specialization {
    match texturing {
        Texturing::None => spec::NONE,
        Texturing::BaseColor => spec::TEXTURED,
        Texturing::Mapped => spec::MAPPED,
    }
}

impl<'a> CrowdGeometry<'a> {
    pub(super) fn as_drawn(&self, class: SurfaceClass) -> SurfaceClass {
        if self.specialization.contains(spec::PAINTED) { class.painted() } else { class }
    }

    /// Binds what `common/outfit.glsl` declares, and where the vertices are.
    pub(super) fn bind_positions(&self, call: Call<'a>) -> Call<'a> {
        self.crowd
            .bind_outfits(call)
            .specialize(self.specialization & spec::OUTFITS)
            .read("view", self.crowd.view)
            .read("transforms", &self.crowd.characters.transforms)
            .read("skinned_vertices", &self.work.skinned)
    }

    /// Binds what `raster/hardware/pull.glsl` and `raster/hardware/textures.glsl` declare.
    pub(super) fn bind(&self, call: Call<'a>, textures: Textures<'a>) -> Call<'a> {
        let store = self.crowd.model_store;
        let call = self
            .bind_positions(self.crowd.bind_models(call, &["details", "vertex_materials", "materials"]))
            .read("attributes", store.attributes())
            .read("skinned_tangents", &self.work.tangents)
            .read("previous_instances", &self.work.previous_instances)
            .read("previous_transforms", self.previous_transforms);
        let sample = |call: Call<'a>, (name, texture): (_, Option<_>)| {
            let (image, sampling) = texture.unwrap_or((&store.no_texture, Sampling::EXACT));
            call.sample(name, image, sampling)
        };
        match textures {
            Textures::None => MAP_NAMES.map(|name| (name, None)).into_iter().fold(call, sample),
            Textures::Bindless(fragment) => call.bindless(fragment, store.texture_table().expect("there is a table")),
            Textures::OfMaterial(model, key) => {
                MAP_NAMES.into_iter().zip(model.textures(key, self.anisotropy)).fold(call, sample)
            }
        }
    }

    /// Adds the draws of one set of instances, for the classes that `pipeline_for` gives a pipeline. `bindless` is the variant of
    /// the fragment shader of `call` that indexes the texture table.
    pub fn draw(
        &self,
        raster: &mut Raster<'a>,
        set: u32,
        call: &Call<'a>,
        bindless: &'static Shader,
        pipeline_for: impl Fn(SurfaceClass) -> Option<Pipeline>,
    ) {
        let Crowd { models, model_store, .. } = self.crowd;
        let mut draw = |pipeline: Pipeline, textures, rows: Range<u32>| {
            let call = call.clone().specialize(pipeline.specialization).state(pipeline.state);
            let call = self.bind(call, textures).read("instances", &self.work.instances);
            let first = set * models.ranges.len();
            let indices = model_store.pool.buffer("indices");
            raster.draw_indexed_indirect(call, indices, &self.work.commands, first + rows.start..first + rows.end);
        };
        let pipeline_for = |class| pipeline_for(self.as_drawn(class));
        for alike in models.batches.chunk_by(|a, b| pipeline_for(a.class) == pipeline_for(b.class)) {
            let Some(pipeline) = pipeline_for(alike[0].class) else { continue };
            let rows = alike[0].rows().start..alike[alike.len() - 1].rows().end;
            if !pipeline.samples_textures() {
                draw(pipeline, Textures::None, rows);
            } else if model_store.texture_table().is_some() {
                draw(pipeline, Textures::Bindless(bindless), rows);
            } else {
                for material in alike.iter().flat_map(|batch| &batch.materials) {
                    let model = self.crowd.model(material.model_slot).expect("batches are of the scene's models");
                    draw(pipeline, Textures::OfMaterial(model, material.key), material.rows.clone());
                }
            }
        }
    }

    /// Adds the opaque surfaces of one of the camera's two sets. Those include the fully opaque core of a blended surface.
    pub fn draw_opaque(&self, raster: &mut Raster<'a>, gbuffer: &GBuffer, set: u32) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_HARDWARE_CHARACTER_FRAG, &shaders::RASTER_HARDWARE_CHARACTER_FULL_FRAG]);
        let bindless = gbuffer.writer([
            &shaders::RASTER_HARDWARE_CHARACTER_BINDLESS_FRAG,
            &shaders::RASTER_HARDWARE_CHARACTER_FULL_BINDLESS_FRAG,
        ]);
        let call = Call::draw(&shaders::RASTER_HARDWARE_CHARACTER_VERT, fragment).specialize(self.specialization);
        self.draw(raster, set, &call, bindless, |class| {
            let Pipeline { specialization, state } = Pipeline::of(class);
            let specialization = specialization | spec::when(class.is_blended || class.is_masked, spec::MASKED);
            (!class.is_blended || class.has_core).then_some(Pipeline { specialization, state })
        });
    }

    /// Adds the casters of one shadow view. An application's map has its own depth test, and may be mirrored.
    pub fn draw_casters(&self, raster: &mut Raster<'a>, shadow_view: u32, depth: DepthUse, is_mirrored: bool) {
        let call =
            Call::draw(&shaders::RASTER_HARDWARE_SHADOW_VERT, &shaders::RASTER_HARDWARE_SHADOW_FRAG).push(&shadow_view);
        let bindless = &shaders::RASTER_HARDWARE_SHADOW_BINDLESS_FRAG;
        self.draw(raster, SET_FIRST_SHADOW + shadow_view, &call, bindless, |class| {
            let specialization = match (class.is_blended, class.is_masked) {
                (true, _) => spec::BLENDED | texture_specialization(class.texturing),
                (false, true) => spec::MASKED | texture_specialization(class.texturing),
                (false, false) => spec::NONE,
            };
            let mut state = RasterState { depth, ..Pipeline::of(class).state };
            if is_mirrored && !class.is_double_sided {
                state.cull = vk::CullModeFlags::FRONT;
            }
            (class.topology == Topology::Triangles).then_some(Pipeline { specialization, state })
        });
    }
}

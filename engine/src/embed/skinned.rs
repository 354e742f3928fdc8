//! Skinned vertices, as an application's own pipelines draw them.

use std::ops::Range;

use ash::vk;
use throng_shaders::layout::{DrawIndexedArgs, SET_FIRST_SHADOW, SET_LATE};

use crate::ModelId;
use crate::asset::lod::PipelineKey;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Access, GpuError, RawBuffer};
use crate::gpu_scene::{GpuModel, GpuScene};
use crate::model::{AlphaMode, Material, Topology};
use crate::renderer::{SceneState, Shared};

/// The storage buffers that [`VERTEX_GLSL`](super::VERTEX_GLSL) declares. Size layouts by this, since it may grow.
pub const VERTEX_BINDINGS: u32 = 10;

/// The arguments of one `vkCmdDrawIndexedIndirect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndirectDraws {
    /// It holds a command for each LOD. Those that nobody is drawn at have no instances.
    pub buffer: vk::Buffer,
    /// In bytes.
    pub offset: u64,
    /// Of commands.
    pub count: u32,
    /// In bytes.
    pub stride: u32,
}

/// All of one model's surfaces that can be drawn with one pipeline and one set of textures, whatever their materials.
///
/// Its buffers are ready for any command to read. What they hold lasts until the next call on the
/// [`Recording`](super::Recording) or the renderer, and the handles until the frame has finished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Whose they are.
    pub model: ModelId,
    /// Among that model's draws. It is the same in every frame, so the two are a key for a pipeline and its textures.
    pub index: u32,
    /// Their textures, by the images of the model, their alpha mode and whether they are double-sided. The factors are all 1,
    /// since the vertices have them. Front faces are counter-clockwise under
    /// [`View::clip_from_world`](super::View::clip_from_world).
    pub material: Material,
    /// For the pipeline's input assembly.
    pub topology: Topology,
    /// [`VERTEX_BINDINGS`] storage buffers, to be bound whole at the bindings from 0 of [`VERTEX_GLSL`](super::VERTEX_GLSL).
    pub buffers: Vec<vk::Buffer>,
    /// Of `UINT32`, from offset 0.
    pub indices: vk::Buffer,
    /// What the camera sees.
    pub camera: IndirectDraws,
    /// What casts into each of the shadow views.
    pub shadows: Vec<IndirectDraws>,
}

fn material_of(pipeline_key: &PipelineKey) -> Material {
    let [base_color_texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture] =
        pipeline_key.textures().map(|(texture, _)| texture);
    Material {
        alpha_mode: if pipeline_key.blended {
            AlphaMode::Blend
        } else {
            pipeline_key.alpha_cutoff.map_or(AlphaMode::Opaque, AlphaMode::Mask)
        },
        double_sided: pipeline_key.double_sided,
        normal_scale: pipeline_key.maps.map_or(1.0, |maps| maps.normal_scale),
        occlusion_strength: pipeline_key.maps.map_or(1.0, |maps| maps.occlusion_strength),
        base_color: glam::Vec4::ONE,
        metallic: 1.0,
        roughness: 1.0,
        emissive: glam::Vec3::ONE,
        base_color_texture,
        metallic_roughness_texture,
        normal_texture,
        occlusion_texture,
        emissive_texture,
        ..Material::default()
    }
}

/// In the order of the bindings of `embed/throng_vertex.glsl`.
fn buffers_of<'a>(
    scene: &'a GpuScene,
    shared: &'a Shared,
    model: GpuModel<'a>,
) -> [&'a RawBuffer; VERTEX_BINDINGS as usize] {
    let work = &shared.work;
    // The include tells by the length of this one whether there are any.
    let tangents = if model.packed().surface.has_tangents { &work.tangents } else { &shared.no_tangents };
    [
        &work.instances,
        &work.skinned,
        &scene.characters.transforms,
        shared.models.attributes(),
        shared.models.pool.buffer("details"),
        tangents,
        &scene.characters.looks,
        &scene.characters.outfits,
        &work.previous_instances,
        scene.previous_transforms(),
    ]
}

/// Hands over the view that has just been skinned.
pub(super) fn lend(
    recorder: &mut Recorder,
    scene: &SceneState,
    shared: &Shared,
    shadow_views: u32,
) -> Result<Vec<Draw>, GpuError> {
    let crowd = scene.gpu.crowd(&shared.models, &scene.focus);
    let commands = &shared.work.commands;
    let stride = size_of::<DrawIndexedArgs>() as u32;
    let indirect = |set: u32, ranges: &Range<u32>| {
        let first_command = set * crowd.models.ranges.len() + ranges.start;
        let offset = u64::from(first_command) * u64::from(stride);
        IndirectDraws { buffer: commands.raw, offset, count: ranges.len() as u32, stride }
    };

    let indices = shared.models.pool.buffer("indices");
    let mut lent: Vec<&RawBuffer> = vec![commands];
    let mut materials: Vec<_> = crowd.models.batches.iter().flat_map(|batch| &batch.materials).collect();
    materials.sort_by_key(|material| (material.model_slot, material.key));
    let mut draws = Vec::new();
    for material in materials {
        let model = crowd.model(material.model_slot).expect("batches are of the scene's models");
        let key = &model.packed().pipeline_keys[material.key];
        let buffers = buffers_of(&scene.gpu, shared, model);
        lent.extend(buffers);
        let of_shadow_view = |shadow_view| indirect(SET_FIRST_SHADOW + shadow_view, &material.rows);
        draws.push(Draw {
            model: model.entry.id,
            index: material.key as u32,
            material: material_of(key),
            topology: key.topology,
            buffers: buffers.map(|buffer| buffer.raw).into(),
            indices: indices.raw,
            camera: indirect(SET_LATE, &material.rows),
            shadows: (0..shadow_views).map(of_shadow_view).collect(),
        });
    }
    let limit = recorder.device.binding_range();
    if let Some(needed) = lent.iter().map(|buffer| buffer.bytes()).find(|&bytes| bytes > limit) {
        let what = "a buffer that the application binds whole".to_owned();
        return Err(GpuError::TooLarge { what, needed, limit, unit: "bytes" });
    }
    lent.push(indices);
    recorder.lend(lent, Access::ANY_READ);
    Ok(draws)
}

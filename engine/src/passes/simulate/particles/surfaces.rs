//! Poses and skins the characters that particles are born on, whether or not they are in view. It takes two dispatches
//! for each model.

use glam::Vec4;
use throng_shaders::layout::{
    Emission, GROUP_SIZE, LodInfo, LodWork, ModelParams, PoseJob, SkinnedVertex, SurfaceTriangle, ViewTotals,
};

use crate::effect::Shape;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, GpuModel};
use crate::passes::deform::pose::{self, PoseBatch};
use crate::passes::deform::skin;
use crate::{ModelId, Scene};

pub(super) struct EmittingSurfaces {
    pub triangles: Buffer<SurfaceTriangle>,
    pub vertices: Buffer<SkinnedVertex>,
    /// The models whose triangles are in `triangles`, in order.
    models: Vec<ModelId>,
    /// `lods` and `work` have one row for each of `models`.
    lods: Buffer<LodInfo>,
    work: Buffer<LodWork>,
    jobs: Buffer<PoseJob>,
    palettes: Buffer<Vec4>,
    tangents: Buffer<u32>,
    totals: Buffer<ViewTotals>,
}

/// The slots of an emitter, and of the character whose surface it emits from.
#[derive(Clone, Copy)]
struct SurfaceEmitter {
    emitter: usize,
    character: usize,
}

/// The surface emitters on the characters of one model.
struct Group<'a> {
    model: GpuModel<'a>,
    emitters: Vec<SurfaceEmitter>,
}

impl Group<'_> {
    /// The LOD that particles are born on.
    fn lod(&self) -> LodInfo {
        let packed = self.model.packed();
        packed.lods[packed.emitting.level]
    }
}

fn groups<'a>(crowd: Crowd<'a>, scene: &Scene) -> Vec<Group<'a>> {
    let mut all = Vec::new();
    for source in scene.emitters.iter().filter(|source| source.emitter.shape == Shape::Surface) {
        if let Some(character) = source.anchor.character() {
            all.push(SurfaceEmitter { emitter: source.id.0.slot(), character: character.0.slot() });
        }
    }
    let group_of = |model: GpuModel<'a>| {
        let is_on_model = |emitter: &SurfaceEmitter| scene.characters.model_slot(emitter.character) == model.slot;
        Group { model, emitters: all.iter().copied().filter(is_on_model).collect() }
    };
    crowd.resident_models().map(group_of).filter(|group| !group.emitters.is_empty()).collect()
}

impl EmittingSurfaces {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            triangles: Buffer::new(device, "emitting triangles", 0)?,
            vertices: Buffer::new(device, "emitting vertices", 0)?,
            models: Vec::new(),
            lods: Buffer::new(device, "emitting LODs", 0)?,
            work: Buffer::new(device, "emitting LODs' work", 0)?,
            jobs: Buffer::new(device, "emitting poses' jobs", 0)?,
            palettes: Buffer::new(device, "emitting palettes", 0)?,
            tangents: Buffer::new(device, "emitting tangents", 0)?,
            totals: Buffer::new(device, "emitting poses' totals", 1)?,
        })
    }

    /// Skins the surfaces, and tells each surface emitter's emission where its triangles and vertices are.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        scene: &Scene,
        emissions: &mut [Emission],
    ) -> Result<(), GpuError> {
        let groups = groups(crowd, scene);
        if groups.is_empty() {
            return Ok(());
        }
        let models: Vec<_> = groups.iter().map(|group| group.model.entry.id).collect();
        if self.models != models {
            let all: Vec<_> =
                groups.iter().flat_map(|group| &group.model.packed().emitting.triangles).copied().collect();
            self.triangles = recorder.buffer_of("emitting triangles", &all)?;
            self.models = models;
        }
        let shares = self.arrange(recorder, &groups, scene, emissions)?;
        let batch = PoseBatch {
            lods: &self.lods,
            work: &self.work,
            jobs: &self.jobs,
            totals: &self.totals,
            palettes: &self.palettes,
        };
        for (row, (group, share)) in groups.iter().zip(shares).enumerate() {
            let model = group.model;
            let lod = group.lod();
            if model.is_animated() {
                let params = ModelParams { first_lod: row as u32, lod_count: 1, ..model.params() };
                pose::call(crowd, model, batch).push(&params).dispatch(recorder, share.job_count)?;
                let skin = skin::call(model, batch, &self.vertices, &self.tangents).push(&params);
                skin.dispatch(recorder, share.job_count * lod.vertex_count)?;
            } else {
                let bytes = |vertices: u32| vertices as usize * size_of::<SkinnedVertex>();
                let run = bytes(lod.first_vertex)..bytes(lod.first_vertex + lod.vertex_count);
                recorder.copy_bytes(model.buffer("placed_vertices"), run, &self.vertices, bytes(share.first_skinned));
            }
        }
        Ok(())
    }

    /// Gives each group its share of the buffers, and returns the shares. The characters of a static model all use one
    /// copy of its vertices.
    fn arrange(
        &mut self,
        recorder: &mut Recorder,
        groups: &[Group],
        scene: &Scene,
        emissions: &mut [Emission],
    ) -> Result<Vec<LodWork>, GpuError> {
        let mut shares = Vec::new();
        let mut jobs = Vec::new();
        let mut first_triangle = 0;
        let mut first_palette = 0u32;
        let mut first_skinned = 0u32;
        for group in groups {
            let lod = group.lod();
            let triangle_count = group.model.packed().emitting.triangles.len() as u32;
            let job_count = if group.model.is_animated() { group.emitters.len() as u32 } else { 1 };
            let vertex_count = job_count.saturating_mul(lod.vertex_count);
            shares.push(LodWork {
                first_job: jobs.len() as u32,
                job_count,
                first_palette,
                first_skinned,
                pose_groups_end: job_count.div_ceil(GROUP_SIZE),
                skin_groups_end: vertex_count.div_ceil(GROUP_SIZE),
                ..LodWork::default()
            });
            for (job, &SurfaceEmitter { emitter, character }) in (0..).zip(&group.emitters) {
                let first_vertex = first_skinned.saturating_add(lod.vertex_count.saturating_mul(job % job_count));
                emissions[emitter] = Emission { first_triangle, triangle_count, first_vertex, ..emissions[emitter] };
                jobs.push(scene.pose_job(character));
            }
            first_triangle += triangle_count;
            first_palette = first_palette.saturating_add(job_count.saturating_mul(lod.palette_size));
            first_skinned = first_skinned.saturating_add(vertex_count);
        }
        self.vertices.reserve(first_skinned as usize)?;
        self.tangents.reserve(first_skinned as usize)?;
        self.palettes.reserve(first_palette as usize)?;
        recorder.replace(&mut self.lods, &groups.iter().map(Group::lod).collect::<Vec<_>>())?;
        recorder.replace(&mut self.work, &shares)?;
        recorder.replace(&mut self.jobs, &jobs)?;
        Ok(shares)
    }
}

//! Poses the characters that particles are born on, seen or not: two dispatches for each model.

use glam::Vec4;
use throng_shaders::layout::{
    Emission, GROUP_SIZE, LodInfo, LodWork, ModelParams, PoseJob, SkinnedVertex, SurfaceTriangle, ViewTotals,
};

use crate::effect::Shape;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, DeviceModel};
use crate::passes::deform::pose::{self, Batch};
use crate::passes::deform::skin;
use crate::{ModelId, Scene};

pub(super) struct Surfaces {
    pub triangles: Buffer<SurfaceTriangle>,
    pub vertices: Buffer<SkinnedVertex>,
    /// Whose triangles those are, in order.
    models: Vec<ModelId>,
    /// This and the next have a row for each model.
    lods: Buffer<LodInfo>,
    work: Buffer<LodWork>,
    jobs: Buffer<PoseJob>,
    palettes: Buffer<Vec4>,
    tangents: Buffer<u32>,
    totals: Buffer<ViewTotals>,
}

/// A model, and its surface emitters: each one's slot, and its character's.
type Group<'a> = (&'a DeviceModel, Vec<(usize, usize)>);

fn groups<'a>(crowd: Crowd<'a>, scene: &Scene) -> Vec<Group<'a>> {
    let sources = scene.emitters.iter().filter(|source| source.emitter.shape == Shape::Surface);
    let pairs: Vec<_> =
        sources.filter_map(|source| Some((source.id.0.slot(), source.anchor.character()?.0.slot()))).collect();
    let of_model =
        |slot| pairs.iter().copied().filter(|&(_, character)| scene.characters.model_slot(character) == slot).collect();
    crowd
        .models
        .resident()
        .map(|(slot, model)| (model, of_model(slot)))
        .filter(|group: &Group| !group.1.is_empty())
        .collect()
}

impl Surfaces {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            triangles: Buffer::new(device, "emitting triangles", 0)?,
            vertices: Buffer::new(device, "emitting vertices", 0)?,
            models: Vec::new(),
            lods: Buffer::new(device, "emitting levels", 0)?,
            work: Buffer::new(device, "emitting levels' work", 0)?,
            jobs: Buffer::new(device, "emitting poses' jobs", 0)?,
            palettes: Buffer::new(device, "emitting palettes", 0)?,
            tangents: Buffer::new(device, "emitting tangents", 0)?,
            totals: Buffer::new(device, "emitting poses' tally", 1)?,
        })
    }

    /// Also tells each surface emitter's emission where its triangles and vertices are.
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
        if !self.models.iter().eq(groups.iter().map(|(model, _)| &model.id)) {
            let all: Vec<_> =
                groups.iter().flat_map(|(model, _)| &model.prepared.0.emitting.triangles).copied().collect();
            self.triangles = recorder.buffer_of("emitting triangles", &all)?;
            self.models = groups.iter().map(|(model, _)| model.id).collect();
        }
        let (lods, work) = self.arrange(recorder, &groups, scene, emissions)?;
        let batch = Batch {
            lods: &self.lods,
            work: &self.work,
            jobs: &self.jobs,
            totals: &self.totals,
            palettes: &self.palettes,
        };
        for (first_lod, ((model, _), (lod, work))) in (0..).zip(groups.iter().zip(lods.iter().zip(work))) {
            if model.moves() {
                let params = ModelParams { first_lod, lod_count: 1, ..model.params() };
                pose::call((model, model.has_actors), crowd, crowd.now(), batch)
                    .push(&params)
                    .dispatch(recorder, work.job_count)?;
                let skin = skin::call(model, batch, &self.vertices, &self.tangents).push(&params);
                skin.dispatch(recorder, work.job_count * lod.vertex_count)?;
            } else {
                let [from, to, count] = [lod.first_vertex, work.first_skinned, lod.vertex_count]
                    .map(|count| count as usize * size_of::<SkinnedVertex>());
                recorder.copy_bytes((model.buffer("placed_vertices"), from), (&self.vertices, to), count);
            }
        }
        Ok(())
    }

    /// Gives each model its share of the buffers. The characters of a static one share their vertices.
    fn arrange(
        &mut self,
        recorder: &mut Recorder,
        groups: &[Group],
        scene: &Scene,
        emissions: &mut [Emission],
    ) -> Result<(Vec<LodInfo>, Vec<LodWork>), GpuError> {
        let (mut lods, mut work, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut first_triangle, mut first_palette, mut first_skinned) = (0, 0u32, 0u32);
        for (model, emitters) in groups {
            let emitting = &model.prepared.0.emitting;
            let (lod, triangle_count) = (model.prepared.0.lods[emitting.level], emitting.triangles.len() as u32);
            let job_count = if model.moves() { emitters.len() as u32 } else { 1 };
            let vertex_count = job_count.saturating_mul(lod.vertex_count);
            work.push(LodWork {
                first_job: jobs.len() as u32,
                job_count,
                first_palette,
                first_skinned,
                pose_groups_end: job_count.div_ceil(GROUP_SIZE),
                skin_groups_end: vertex_count.div_ceil(GROUP_SIZE),
                ..LodWork::default()
            });
            lods.push(lod);
            for (job, &(emitter, character)) in (0..).zip(emitters) {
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
        recorder.replace(&mut self.lods, &lods)?;
        recorder.replace(&mut self.work, &work)?;
        recorder.replace(&mut self.jobs, &jobs).map(|()| (lods, work))
    }
}

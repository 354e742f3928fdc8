//! Poses the characters that particles are born on, seen or not: two dispatches for each model.

use glam::Vec4;
use throng_shaders::layout::{
    Emission, GROUP_SIZE, LevelInfo, LevelWork, ModelParams, PoseJob, SkinnedVertex, SurfaceTriangle, Tally,
};

use crate::effect::Shape;
use crate::frame::Frame;
use crate::gpu::{Buffer, Device, GpuError};
use crate::mirror::{Crowd, DeviceModel};
use crate::passes::pose::{self, Batch};
use crate::passes::skin;
use crate::{ModelId, Scene};

pub(super) struct Surfaces {
    pub triangles: Buffer<SurfaceTriangle>,
    pub vertices: Buffer<SkinnedVertex>,
    /// Whose triangles those are, in order.
    models: Vec<ModelId>,
    /// This and the next have a row for each model.
    levels: Buffer<LevelInfo>,
    work: Buffer<LevelWork>,
    jobs: Buffer<PoseJob>,
    palettes: Buffer<Vec4>,
    tangents: Buffer<u32>,
    tally: Buffer<Tally>,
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
            levels: Buffer::new(device, "emitting levels", 0)?,
            work: Buffer::new(device, "emitting levels' work", 0)?,
            jobs: Buffer::new(device, "emitting poses' jobs", 0)?,
            palettes: Buffer::new(device, "emitting palettes", 0)?,
            tangents: Buffer::new(device, "emitting tangents", 0)?,
            tally: Buffer::new(device, "emitting poses' tally", 1)?,
        })
    }

    /// Also tells each surface emitter's emission where its triangles and vertices are.
    pub fn record(
        &mut self,
        frame: &mut Frame,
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
            self.triangles = frame.buffer_of("emitting triangles", &all)?;
            self.models = groups.iter().map(|(model, _)| model.id).collect();
        }
        let (levels, work) = self.arrange(frame, &groups, scene, emissions)?;
        let batch = Batch {
            levels: &self.levels,
            work: &self.work,
            jobs: &self.jobs,
            tally: &self.tally,
            palettes: &self.palettes,
        };
        for (first_level, ((model, _), (level, work))) in (0..).zip(groups.iter().zip(levels.iter().zip(work))) {
            if model.moves() {
                let params = ModelParams { first_level, level_count: 1, ..model.params() };
                pose::call((model, model.has_actors), crowd, crowd.now(), batch)
                    .push(&params)
                    .dispatch(frame, work.job_count)?;
                let skin = skin::call(model, batch, &self.vertices, &self.tangents).push(&params);
                skin.dispatch(frame, work.job_count * level.vertex_count)?;
            } else {
                let [from, to, count] = [level.first_vertex, work.first_skinned, level.vertex_count]
                    .map(|count| count as usize * size_of::<SkinnedVertex>());
                frame.copy_bytes((model.buffer("placed_vertices"), from), (&self.vertices, to), count);
            }
        }
        Ok(())
    }

    /// Gives each model its share of the buffers. The characters of a static one share their vertices.
    fn arrange(
        &mut self,
        frame: &mut Frame,
        groups: &[Group],
        scene: &Scene,
        emissions: &mut [Emission],
    ) -> Result<(Vec<LevelInfo>, Vec<LevelWork>), GpuError> {
        let (mut levels, mut work, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut first_triangle, mut first_palette, mut first_skinned) = (0, 0u32, 0u32);
        for (model, emitters) in groups {
            let emitting = &model.prepared.0.emitting;
            let (level, triangle_count) = (model.prepared.0.levels[emitting.level], emitting.triangles.len() as u32);
            let job_count = if model.moves() { emitters.len() as u32 } else { 1 };
            let vertex_count = job_count.saturating_mul(level.vertex_count);
            work.push(LevelWork {
                first_job: jobs.len() as u32,
                job_count,
                first_palette,
                first_skinned,
                pose_groups_end: job_count.div_ceil(GROUP_SIZE),
                skin_groups_end: vertex_count.div_ceil(GROUP_SIZE),
                ..LevelWork::default()
            });
            levels.push(level);
            for (job, &(emitter, character)) in (0..).zip(emitters) {
                let first_vertex = first_skinned.saturating_add(level.vertex_count.saturating_mul(job % job_count));
                emissions[emitter] = Emission { first_triangle, triangle_count, first_vertex, ..emissions[emitter] };
                jobs.push(scene.pose_job(character));
            }
            first_triangle += triangle_count;
            first_palette = first_palette.saturating_add(job_count.saturating_mul(level.palette_size));
            first_skinned = first_skinned.saturating_add(vertex_count);
        }
        self.vertices.reserve(first_skinned as usize)?;
        self.tangents.reserve(first_skinned as usize)?;
        self.palettes.reserve(first_palette as usize)?;
        frame.replace(&mut self.levels, &levels)?;
        frame.replace(&mut self.work, &work)?;
        frame.replace(&mut self.jobs, &jobs).map(|()| (levels, work))
    }
}

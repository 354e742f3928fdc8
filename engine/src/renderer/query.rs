//! Poses and skins one character on the device, seen or not, and reads it back.

use glam::Vec4;
use throng_shaders::layout::{GROUP_SIZE, LodWork, ModelParams, SkinnedVertex};

use super::scene_state::SceneState;
use super::shared::Shared;
use crate::asset::prepare::{unpack_affine, unpack_normal};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError, HostBuffer};
use crate::passes::deform::pose::{self, PoseBatch};
use crate::passes::deform::skin;
use crate::{PosedModel, PreparedModel, Scene};

pub(crate) struct PoseQuery {
    prepared: PreparedModel,
    palette: HostBuffer,
    vertices: HostBuffer,
}

impl PoseQuery {
    /// Runs the frame's own kernels on the character in `slot`, at full detail and with every joint. The model is resident.
    pub(super) fn record(
        recorder: &mut Recorder,
        state: &SceneState,
        shared: &Shared,
        scene: &Scene,
        slot: usize,
    ) -> Result<Self, GpuError> {
        let device = recorder.device;
        let crowd = state.gpu.crowd(&shared.models, &state.focus);
        let model = crowd.model(scene.characters.model_slot(slot)).expect("a character's model is in the scene");
        let lod = model.packed().query_lod;
        let skin_groups_end = lod.vertex_count.div_ceil(GROUP_SIZE);
        let work = LodWork { job_count: 1, pose_groups_end: 1, skin_groups_end, ..LodWork::default() };
        let palettes = Buffer::new(device, "queried palette", lod.palette_size as usize)?;
        let skinned = Buffer::new(device, "queried vertices", lod.vertex_count as usize)?;
        let batch = PoseBatch {
            lods: &recorder.buffer_of("queried LOD", &[lod])?,
            work: &recorder.buffer_of("queried work", &[work])?,
            jobs: &recorder.buffer_of("queried job", &[scene.pose_job(slot)])?,
            totals: &shared.work.totals,
            palettes: &palettes,
        };
        let params = ModelParams { first_lod: 0, lod_count: 1, ..model.params() };
        let tangents = Buffer::new(device, "queried tangents", skinned.len())?;
        pose::call(crowd, model, batch).push(&params).dispatch(recorder, 1)?;
        skin::call(model, batch, &skinned, &tangents).push(&params).dispatch(recorder, lod.vertex_count)?;

        let palette = HostBuffer::for_readback(device, "palette readback", palettes.bytes() as usize)?;
        let vertices = HostBuffer::for_readback(device, "vertex readback", skinned.bytes() as usize)?;
        recorder.read_back(&palettes, &palette);
        recorder.read_back(&skinned, &vertices);
        Ok(Self { prepared: model.prepared().clone(), palette, vertices })
    }

    /// The frame has finished.
    pub fn read(&self) -> PosedModel {
        let packed = &*self.prepared.0;
        let rows = self.palette.to_vec::<Vec4>();
        // The joints' matrices end where the morph weights begin.
        let end = packed.query_lod.morph_offset as usize;
        let joints = rows[end - 3 * packed.model.joints().len()..end].as_chunks().0.iter();
        let joints = joints.map(|&rows| unpack_affine(rows));
        let skinned = self.vertices.to_vec::<SkinnedVertex>();
        let vertices = if packed.query_lod.vertex_count == 0 { &packed.surface.placed_vertices } else { &skinned };
        let vertex = |&at: &u32| (vertices[at as usize].position, unpack_normal(vertices[at as usize].normal));
        PosedModel::new(&packed.model, joints.collect(), |part| {
            packed.exact_vertices[part].iter().map(vertex).collect()
        })
    }
}

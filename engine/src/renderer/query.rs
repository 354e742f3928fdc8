//! Poses and skins one character on the device, seen or not, and reads it back.

use glam::Vec4;
use throng_shaders::layout::{GROUP_SIZE, LodWork, ModelParams, PoseJob, SkinnedVertex};

use super::sequence::Sequence;
use crate::asset::prepare::{unpack_affine, unpack_normal};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError, HostBuffer};
use crate::passes::deform::pose::{self, Batch};
use crate::passes::deform::skin;
use crate::{PosedModel, PreparedModel};

pub(crate) struct PoseQuery {
    prepared: PreparedModel,
    palette: HostBuffer,
    vertices: HostBuffer,
}

impl PoseQuery {
    /// Runs the frame's own kernels on a batch of one job, at full detail and with every joint. The model is resident.
    pub(super) fn record(
        recorder: &mut Recorder,
        sequence: &Sequence,
        model_slot: usize,
        job: PoseJob,
    ) -> Result<Self, GpuError> {
        let (_, model) =
            sequence.mirror.models.resident().find(|(slot, _)| *slot == model_slot).expect("the model is resident");
        let (lod, device) = (model.prepared.0.query_lod, recorder.device);
        let skin_groups_end = lod.vertex_count.div_ceil(GROUP_SIZE);
        let work = LodWork { job_count: 1, pose_groups_end: 1, skin_groups_end, ..LodWork::default() };
        let palettes = Buffer::new(device, "queried palette", lod.palette_size as usize)?;
        let skinned = Buffer::new(device, "queried vertices", lod.vertex_count as usize)?;
        let batch = Batch {
            lods: &recorder.buffer_of("queried level", &[lod])?,
            work: &recorder.buffer_of("queried work", &[work])?,
            jobs: &recorder.buffer_of("queried job", &[job])?,
            totals: &sequence.work.totals,
            palettes: &palettes,
        };
        let params = ModelParams { first_lod: 0, lod_count: 1, ..model.params() };
        let (crowd, tangents) = (sequence.mirror.crowd(), Buffer::new(device, "queried tangents", skinned.len())?);
        pose::call((model, model.has_actors), crowd, crowd.now(), batch).push(&params).dispatch(recorder, 1)?;
        skin::call(model, batch, &skinned, &tangents).push(&params).dispatch(recorder, lod.vertex_count)?;

        let palette = HostBuffer::for_readback(device, "palette readback", palettes.bytes() as usize)?;
        let vertices = HostBuffer::for_readback(device, "vertex readback", skinned.bytes() as usize)?;
        recorder.read_back(&palettes, &palette);
        recorder.read_back(&skinned, &vertices);
        Ok(Self { prepared: model.prepared.clone(), palette, vertices })
    }

    /// The frame has finished.
    pub fn read(&self) -> PosedModel {
        let packed = &*self.prepared.0;
        let (rows, end) = (self.palette.to_vec::<Vec4>(), packed.query_lod.morph_offset as usize);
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

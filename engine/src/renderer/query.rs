//! Poses and skins one character on the device, seen or not, and reads it back.

use glam::Vec4;
use throng_shaders::layout::SkinnedVertex;

use super::scene_state::SceneState;
use super::shared::Shared;
use crate::asset::prepare::{unpack_affine, unpack_normal};
use crate::gpu::recorder::Recorder;
use crate::gpu::{GpuError, HostBuffer};
use crate::passes::deform::listed::{ListedPoses, PoseList};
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
        let crowd = state.gpu.crowd(&shared.models, &state.focus);
        let model = crowd.model(scene.characters.model_slot(slot)).expect("a character's model is in the scene");
        let lod = model.in_pool(model.packed().query_lod);
        let mut list = PoseList::default();
        list.add(lod, [scene.pose_job(slot)]);
        let mut poses = ListedPoses::new(recorder.device, "queried")?;
        poses.record(recorder, crowd, &list)?;
        let palette = recorder.read_back_run(&poses.palettes, 0..lod.palette_size.max(1) as usize)?;
        let vertices = recorder.read_back_run(&poses.vertices, 0..lod.vertex_count.max(1) as usize)?;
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

//! Simulates the cloths nearest to the focus, a workgroup each, and hands the outcome to the pose kernel as supplied poses.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use throng_shaders::layout::{
    Affine, Attachment, CLOTH_BINS, CLOTH_GROUP_SIZE, ClothParams, ClothPoint, ClothSlot, MAX_CLOTH_JOINTS, spec,
};
use throng_shaders::{self as shaders, Shader};

use super::attachments;
use super::physics::PhysicsInputs;
use crate::Scene;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::ClothBuffers;
use crate::scene::ClothPoses;

pub(crate) struct ClothSolver {
    /// The room that it was made for.
    pub poses: ClothPoses,
    /// One for each cloth that can be simulated at once.
    pub slots: Buffer<ClothSlot>,
    pub points: Buffer<ClothPoint>,
    /// How many the last frame simulated.
    pub simulated_count: Buffer<u32>,
    /// Each cloth's bin by distance.
    ranks: Buffer<u32>,
    /// The count of each bin, and then the list of free slots.
    histogram: Buffer<u32>,
    /// This and the next are for each joint of each slot.
    joint_queries: Buffer<Attachment>,
    joints: Buffer<Affine>,
    /// The scene's clock in the last frame that had a tick.
    ticked_ns: u64,
}

impl ClothSolver {
    pub fn new(recorder: &mut Recorder, poses: ClothPoses) -> Result<Self, GpuError> {
        let device = recorder.device;
        let slots = poses.slots as usize;
        let solver = Self {
            poses,
            slots: Buffer::new(device, "cloth slots", slots)?,
            points: Buffer::new(device, "cloth points", slots * poses.points as usize)?,
            simulated_count: Buffer::new(device, "count of simulated cloths", 1)?,
            ranks: Buffer::new(device, "cloths' ranks", 0)?,
            histogram: Buffer::new(device, "cloths by distance", CLOTH_BINS as usize + 2 + slots)?,
            joint_queries: Buffer::new(device, "cloths' joint queries", slots * MAX_CLOTH_JOINTS as usize)?,
            joints: Buffer::new(device, "cloths' joints", slots * MAX_CLOTH_JOINTS as usize)?,
            ticked_ns: 0,
        };
        recorder.fill(&[&solver.slots, &solver.simulated_count], 0);
        Ok(solver)
    }

    /// Chooses the cloths to simulate, and runs the frame's ticks on those. Attachments have been placed.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        physics: PhysicsInputs,
        cloths: &ClothBuffers,
        scene: &Scene,
    ) -> Result<(), GpuError> {
        let params = ClothParams {
            record_count: scene.cloths.records.len() as u32,
            stride: self.poses.points,
            first_word: self.poses.first_word,
            pose_words: self.poses.words_each(),
            elapsed_s: (scene.clock_ns.saturating_sub(self.ticked_ns) as f32 * 1e-9).max(1e-4),
            round: 0,
        };
        if physics.ticks.count > 0 {
            self.ticked_ns = scene.clock_ns;
        }
        self.ranks.resize(cloths.records.len())?;
        recorder.fill(&[&self.histogram, &self.joint_queries, &self.simulated_count], 0);
        let kernel = |shader, round| self.kernel(shader, physics, cloths).push(&ClothParams { round, ..params });

        for (round, invocations) in (0..).zip([params.record_count, 1, params.record_count]) {
            kernel(&shaders::SIMULATE_CLOTH_CHOOSE_COMP, round)
                .read("view", physics.crowd.view)
                .read("models", &physics.crowd.models.infos.buffer)
                .write("ranks", &self.ranks)
                .write("histogram", &self.histogram)
                .dispatch(recorder, invocations)?;
        }
        if scene.cloths.worn_count > 0 {
            kernel(&shaders::SIMULATE_CLOTH_QUERY_JOINTS_COMP, 0)
                .read("shapes", &cloths.shapes)
                .write("joint_queries", &self.joint_queries)
                .dispatch(recorder, self.joint_queries.len() as u32)?;
            attachments::query_joints(recorder, physics.crowd, &self.joint_queries, &self.joints)?;
        }
        kernel(&shaders::SIMULATE_CLOTH_SIMULATE_COMP, 0)
            .specialize(physics.specialization & spec::TERRAIN)
            .read("shapes", &cloths.shapes)
            .read("vertices", &cloths.vertices)
            .read("links", &cloths.links)
            .read("joints", &self.joints)
            .write("points", &self.points)
            .write("simulated_count", &self.simulated_count)
            .dispatch(recorder, self.poses.slots * CLOTH_GROUP_SIZE)
    }

    /// A kernel that includes `simulate/cloth/slots.glsl`, with what that binds.
    fn kernel<'a>(&'a self, shader: &'static Shader, physics: PhysicsInputs<'a>, cloths: &'a ClothBuffers) -> Call<'a> {
        physics
            .kernel(shader)
            .read("records", &cloths.records)
            .write("slots", &self.slots)
            .read("headers", &physics.crowd.characters.headers)
            .read("transforms", &physics.crowd.characters.transforms)
    }
}

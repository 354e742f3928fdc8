//! Simulates the nearest cloths, a workgroup each, and hands the outcome to the pose kernel as supplied poses.

#[cfg(test)]
pub(crate) mod reference;

use std::collections::hash_map::{Entry, HashMap};

use throng_shaders::layout::{
    Affine, Attachment, CLOTH_BINS, ClothLink, ClothParams, ClothPoint, ClothRecord, ClothShape, ClothSlot,
    ClothVertex, GROUP_SIZE, MAX_CLOTH_JOINTS, ViewTotals, spec,
};
use throng_shaders::{self as shaders, Shader};

use crate::effect::Cloth;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::Scatter;
use crate::passes::simulate::attachments;
use crate::passes::simulate::physics::PhysicsInputs;
use crate::scene::{ClothPoses, Cloths};
use crate::{ModelId, Scene};

/// The tables of one kind of cloth.
struct Kind {
    shape: Buffer<ClothShape>,
    vertices: Buffer<ClothVertex>,
    links: Buffer<ClothLink>,
}

impl Kind {
    fn new(recorder: &mut Recorder, Cloth(woven): &Cloth) -> Result<Self, GpuError> {
        Ok(Self {
            shape: recorder.buffer_of("cloth shape", &[woven.shape])?,
            vertices: recorder.buffer_of("cloth vertices", &woven.vertices)?,
            links: recorder.buffer_of("cloth links", &woven.links)?,
        })
    }
}

pub(crate) struct ClothPass {
    /// What it was made for.
    pub poses: ClothPoses,
    pub slots: Buffer<ClothSlot>,
    pub points: Buffer<ClothPoint>,
    records: Buffer<ClothRecord>,
    ranks: Buffer<u32>,
    histogram: Buffer<u32>,
    /// This and the next are for each joint of each slot.
    joint_queries: Buffer<Attachment>,
    joints: Buffer<Affine>,
    kinds: HashMap<ModelId, Kind>,
    /// The scene's clock in the last frame that had a tick.
    ticked_ns: u64,
}

impl ClothPass {
    pub fn new(recorder: &mut Recorder, poses: ClothPoses, cloths: &mut Cloths) -> Result<Self, GpuError> {
        let (device, slots) = (recorder.device, poses.slots as usize);
        let pass = Self {
            poses,
            slots: Buffer::new(device, "cloth slots", slots)?,
            points: Buffer::new(device, "cloth points", slots * poses.points as usize)?,
            records: Buffer::new(device, "cloths", 0)?,
            ranks: Buffer::new(device, "cloths' ranks", 0)?,
            histogram: Buffer::new(device, "cloths' tallies", CLOTH_BINS as usize + 2 + slots)?,
            joint_queries: Buffer::new(device, "cloths' questions", slots * MAX_CLOTH_JOINTS as usize)?,
            joints: Buffer::new(device, "cloths' joints", slots * MAX_CLOTH_JOINTS as usize)?,
            kinds: HashMap::new(),
            ticked_ns: 0,
        };
        recorder.fill(&[&pass.slots], 0);
        cloths.records.mark_all();
        Ok(pass)
    }

    /// Uploads the cloths that have changed, and new kinds.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        scatter.upload(recorder, &mut self.records, &mut scene.cloths.records, usize::MAX)?;
        self.ranks.resize(self.records.len())?;
        self.kinds.retain(|&model, _| scene.model(model).is_ok());
        for (model, cloth) in scene.models.iter().flatten().filter_map(|model| Some((model.id, model.cloth.as_ref()?)))
        {
            if let Entry::Vacant(place) = self.kinds.entry(model) {
                place.insert(Kind::new(recorder, cloth)?);
            }
        }
        Ok(())
    }

    /// Attachments have been placed.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        around: &PhysicsInputs,
        totals: &Buffer<ViewTotals>,
        scene: &Scene,
    ) -> Result<(), GpuError> {
        let params = ClothParams {
            record_count: scene.cloths.records.len() as u32,
            stride: self.poses.points,
            first_word: self.poses.first_word,
            pose_words: self.poses.words_each(),
            elapsed_s: (scene.clock_ns.saturating_sub(self.ticked_ns) as f32 * 1e-9).max(1e-4),
            argument: 0,
        };
        self.ticked_ns = if around.steps.count > 0 { scene.clock_ns } else { self.ticked_ns };
        recorder.fill(&[&self.histogram, &self.joint_queries], 0);
        for (argument, invocations) in (0..).zip([params.record_count, 1, params.record_count]) {
            self.kernel(&shaders::SIMULATE_CLOTH_CHOOSE_COMP, around, ClothParams { argument, ..params })
                .read("view", around.crowd.view)
                .read("models", &around.crowd.models.infos.buffer)
                .write("ranks", &self.ranks)
                .write("histogram", &self.histogram)
                .dispatch(recorder, invocations)?;
        }
        let kinds =
            || self.kinds.iter().map(|(model, kind)| (ClothParams { argument: model.0.slot() as u32, ..params }, kind));
        for (params, kind) in kinds() {
            let ask = self.kernel(&shaders::SIMULATE_CLOTH_ASK_COMP, around, params).read("shape", &kind.shape);
            ask.write("joint_queries", &self.joint_queries).dispatch(recorder, self.joint_queries.len() as u32)?;
        }
        attachments::answer(
            recorder,
            around.crowd,
            (&self.joint_queries, &self.joints),
            scene.cloths.wearers.keys().copied(),
        )?;
        kinds().try_for_each(|(params, kind)| {
            self.kernel(&shaders::SIMULATE_CLOTH_SIMULATE_COMP, around, params)
                .specialize(around.specialization & spec::TERRAIN)
                .read("shape", &kind.shape)
                .read("vertices", &kind.vertices)
                .read("links", &kind.links)
                .read("joints", &self.joints)
                .write("points", &self.points)
                .write("totals", totals)
                .dispatch(recorder, self.poses.slots * GROUP_SIZE)
        })
    }

    /// A kernel that includes `simulate/cloth/slots.glsl`, with what that binds.
    fn kernel<'a>(&'a self, shader: &'static Shader, around: &PhysicsInputs<'a>, params: ClothParams) -> Call<'a> {
        around
            .kernel(shader)
            .read("records", &self.records)
            .write("slots", &self.slots)
            .read("headers", &around.crowd.characters.headers)
            .read("transforms", &around.crowd.characters.transforms)
            .push(&params)
    }
}

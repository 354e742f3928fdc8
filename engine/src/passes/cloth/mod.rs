//! Simulates the nearest cloths, a workgroup each, and hands the outcome to the pose kernel as supplied poses.

#[cfg(test)]
pub(crate) mod twin;

use std::collections::hash_map::{Entry, HashMap};

use throng_shaders::layout::{
    Affine, Attachment, CLOTH_BINS, ClothLink, ClothParams, ClothPoint, ClothRecord, ClothShape, ClothSlot,
    ClothVertex, GROUP_SIZE, MAX_CLOTH_JOINTS, Tally, switch,
};
use throng_shaders::{self as shaders, Shader};

use super::attach;
use super::physics::Surroundings;
use crate::effect::Cloth;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, GpuError};
use crate::mirror::Scatter;
use crate::scene::{ClothPoses, Cloths};
use crate::{ModelId, Scene};

/// The tables of one kind of cloth.
struct Kind {
    shape: Buffer<ClothShape>,
    vertices: Buffer<ClothVertex>,
    links: Buffer<ClothLink>,
}

impl Kind {
    fn new(frame: &mut Frame, Cloth(woven): &Cloth) -> Result<Self, GpuError> {
        Ok(Self {
            shape: frame.buffer_of("cloth shape", &[woven.shape])?,
            vertices: frame.buffer_of("cloth vertices", &woven.vertices)?,
            links: frame.buffer_of("cloth links", &woven.links)?,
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
    tallies: Buffer<u32>,
    /// This and the next are for each joint of each slot.
    questions: Buffer<Attachment>,
    joints: Buffer<Affine>,
    kinds: HashMap<ModelId, Kind>,
    /// The scene's clock in the last frame that had a tick.
    ticked_ns: u64,
}

impl ClothPass {
    pub fn new(frame: &mut Frame, poses: ClothPoses, cloths: &mut Cloths) -> Result<Self, GpuError> {
        let (device, slots) = (frame.device, poses.slots as usize);
        let pass = Self {
            poses,
            slots: Buffer::new(device, "cloth slots", slots)?,
            points: Buffer::new(device, "cloth points", slots * poses.points as usize)?,
            records: Buffer::new(device, "cloths", 0)?,
            ranks: Buffer::new(device, "cloths' ranks", 0)?,
            tallies: Buffer::new(device, "cloths' tallies", CLOTH_BINS as usize + 2 + slots)?,
            questions: Buffer::new(device, "cloths' questions", slots * MAX_CLOTH_JOINTS as usize)?,
            joints: Buffer::new(device, "cloths' joints", slots * MAX_CLOTH_JOINTS as usize)?,
            kinds: HashMap::new(),
            ticked_ns: 0,
        };
        frame.fill(&[&pass.slots], 0);
        cloths.records.mark_all();
        Ok(pass)
    }

    /// Uploads the cloths that have changed, and new kinds.
    pub fn upload(&mut self, frame: &mut Frame, scatter: &mut Scatter, scene: &mut Scene) -> Result<(), GpuError> {
        scatter.upload(frame, &mut self.records, &mut scene.cloths.records, usize::MAX)?;
        self.ranks.resize(self.records.len())?;
        self.kinds.retain(|&model, _| scene.model(model).is_ok());
        for (model, cloth) in scene.models.iter().flatten().filter_map(|model| Some((model.id, model.cloth.as_ref()?)))
        {
            if let Entry::Vacant(place) = self.kinds.entry(model) {
                place.insert(Kind::new(frame, cloth)?);
            }
        }
        Ok(())
    }

    /// Attachments have been placed.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        around: &Surroundings,
        tally: &Buffer<Tally>,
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
        frame.fill(&[&self.tallies, &self.questions], 0);
        for (argument, invocations) in (0..).zip([params.record_count, 1, params.record_count]) {
            self.kernel(&shaders::CLOTH_CHOOSE_COMP, around, ClothParams { argument, ..params })
                .read("view", around.crowd.view)
                .read("models", &around.crowd.models.infos.buffer)
                .write("ranks", &self.ranks)
                .write("tallies", &self.tallies)
                .dispatch(frame, invocations)?;
        }
        let kinds =
            || self.kinds.iter().map(|(model, kind)| (ClothParams { argument: model.0.slot() as u32, ..params }, kind));
        for (params, kind) in kinds() {
            let ask = self.kernel(&shaders::CLOTH_ASK_COMP, around, params).read("shape", &kind.shape);
            ask.write("questions", &self.questions).dispatch(frame, self.questions.len() as u32)?;
        }
        attach::answer(frame, around.crowd, (&self.questions, &self.joints), scene.cloths.wearers.keys().copied())?;
        kinds().try_for_each(|(params, kind)| {
            self.kernel(&shaders::CLOTH_SIMULATE_COMP, around, params)
                .switches(around.switches & switch::TERRAIN)
                .read("shape", &kind.shape)
                .read("vertices", &kind.vertices)
                .read("links", &kind.links)
                .read("joints", &self.joints)
                .write("points", &self.points)
                .write("tally", tally)
                .dispatch(frame, self.poses.slots * GROUP_SIZE)
        })
    }

    /// A kernel that includes `cloth/slots.glsl`, with what that binds.
    fn kernel<'a>(&'a self, shader: &'static Shader, around: &Surroundings<'a>, params: ClothParams) -> Call<'a> {
        around
            .kernel(shader)
            .read("records", &self.records)
            .write("slots", &self.slots)
            .read("looks", &around.crowd.characters.looks)
            .read("transforms", &around.crowd.characters.transforms)
            .push(&params)
    }
}

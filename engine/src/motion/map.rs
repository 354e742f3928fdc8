//! Which joint of one model moves which of another.

use super::guess::{self, Bones, Choices};
use super::{Bone, Motion, MotionError, retarget};
use crate::model::{ClipId, JointId, Model};

/// The joints of a source, whose clips are to be played, and of a target, for each [`Bone`].
#[derive(Clone, Debug)]
pub struct JointMap {
    source: Humanoid,
    target: Humanoid,
}

#[derive(Clone, Debug)]
pub(super) struct Humanoid {
    pub model: Model,
    pub bones: Bones,
    choices: Choices,
}

impl Humanoid {
    fn guess(model: &Model) -> Self {
        let choices = Choices::new();
        Self { model: model.clone(), bones: guess::bones(model, &choices), choices }
    }

    fn set(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        let joint = joint.map(|name| self.model.joint(name)).transpose()?;
        self.choices.insert(bone, joint.map(JointId::index));
        self.bones = guess::bones(&self.model, &self.choices);
        Ok(())
    }

    fn joint(&self, bone: Bone) -> Option<JointId> {
        self.bones.get(&bone).copied().map(JointId::new)
    }
}

impl JointMap {
    /// Guesses both models' bones from their joints' names and places. It knows the namings of Mixamo, CMU, Unreal,
    /// Rigify, Biped, VRM, Unity and KayKit, whatever their prefixes and case.
    pub fn guess(source: &Model, target: &Model) -> Self {
        Self { source: Humanoid::guess(source), target: Humanoid::guess(target) }
    }

    /// Says which joint of the source is `bone`, or that none is. The bones that were not set are guessed again.
    pub fn set_source(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        self.source.set(bone, joint)
    }

    /// The same for the target. A bone that either model lacks keeps its rest pose relative to its parent.
    pub fn set_target(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        self.target.set(bone, joint)
    }

    /// The source's joint for `bone`.
    pub fn source(&self, bone: Bone) -> Option<JointId> {
        self.source.joint(bone)
    }

    /// The target's joint for `bone`.
    pub fn target(&self, bone: Bone) -> Option<JointId> {
        self.target.joint(bone)
    }

    /// The source's `clip` as the target would perform it, in the target's own axes and units.
    ///
    /// Limbs point where the source's do. Travel is scaled by the length of the legs and goes into the hips, and the legs
    /// bend to keep the soles at the source's height and planted feet still. A source with a mesh keeps its place and
    /// heading relative to its rest pose; a bare skeleton starts where the target stands, facing as the target does.
    pub fn retarget(&self, clip: ClipId) -> Result<Motion, MotionError> {
        retarget::run(&self.source, clip, &self.target)
    }
}

//! A model's armatures, each with a joint for each bone.

use std::cmp::Reverse;

use super::guess::{self, Bones, Choices};
use super::tree::children;
use super::{Bone, MotionError};
use crate::model::{Clip, Model, Rigging};

/// One armature.
#[derive(Clone, Debug)]
pub(super) struct Humanoid {
    pub model: Model,
    pub bones: Bones,
}

impl Humanoid {
    /// Fails if a required bone has no joint.
    pub fn check_bones(&self) -> Result<(), MotionError> {
        let bones = guess::missing(&self.bones);
        if bones.is_empty() {
            return Ok(());
        }
        let joints = self.model.joints().iter().map(|joint| joint.name.clone()).collect();
        Err(MotionError::MissingBones { model: self.model.name().to_owned(), bones, joints })
    }

    /// Whether the armature moves any of the model's meshes.
    pub fn moves_mesh(&self) -> bool {
        self.bones.values().any(|&joint| self.model.rigging().carries_mesh[joint])
    }

    /// A copy of the model's skeleton that has the names of `source` on its bones, on the joints between them, and along its
    /// fingers.
    pub fn named_as(&self, source: &Self) -> Rigging {
        let mut rigging = Rigging::clone(self.model.rigging());
        let mut rename = |(own, other): (usize, usize)| {
            rigging.joints[own].name.clone_from(&source.model.joints()[other].name);
        };
        for (&bone, &own) in &self.bones {
            let Some(&other) = source.bones.get(&bone) else { continue };
            if bone == Bone::Hips {
                rename((own, other));
            } else {
                self.up_to_next_bone(own).zip(source.up_to_next_bone(other)).for_each(&mut rename);
            }
            if matches!(bone.parent(), Some(Bone::Hand(_))) {
                self.first_children(own).zip(source.first_children(other)).for_each(&mut rename);
            }
        }
        rigging
    }

    /// A joint and its ancestors, up to but not including the next bone.
    fn up_to_next_bone(&self, joint: usize) -> impl Iterator<Item = usize> {
        self.model.lineage(joint).take_while(move |&at| at == joint || self.bones.values().all(|&bone| bone != at))
    }

    /// A joint, its first child, and so on.
    fn first_children(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| children(&self.model, joint).next())
    }

    /// Ranks how much `clips` move this armature: first by its tracks that vary, and then by all its tracks.
    fn activity(&self, clips: &[Clip]) -> [usize; 2] {
        let is_own = guess::armature(&self.model, &self.bones);
        let tracks = clips.iter().flat_map(|clip| &clip.tracks);
        let own = tracks.filter(|track| track.joint().is_some_and(|joint| is_own[joint.index()]));
        [own.clone().filter(|track| track.varies()).count(), own.count()]
    }
}

/// All of a model's armatures. There is at least one, which may lack bones.
#[derive(Clone, Debug)]
pub(super) struct Armatures {
    pub all: Vec<Humanoid>,
    choices: Choices,
}

impl Armatures {
    pub fn guess(model: &Model) -> Self {
        Self::with_choices(model, Choices::new())
    }

    fn with_choices(model: &Model, choices: Choices) -> Self {
        let humanoid = |bones: Bones| Humanoid { model: model.clone(), bones };
        Self { all: guess::bodies(model, &choices).into_iter().map(humanoid).collect(), choices }
    }

    pub fn model(&self) -> &Model {
        &self.all[0].model
    }

    pub fn has_choices(&self) -> bool {
        !self.choices.is_empty()
    }

    pub fn set(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        joint.map(|name| self.model().joint(name)).transpose()?;
        let mut choices = std::mem::take(&mut self.choices);
        choices.insert(bone, joint.map(str::to_owned));
        *self = Self::with_choices(self.model(), choices);
        Ok(())
    }

    /// The armature that `clips` move most. The first one wins a tie.
    pub fn moved_by(&self, clips: &[Clip]) -> &Humanoid {
        match &self.all[..] {
            [only] => only,
            all => all.iter().min_by_key(|humanoid| Reverse(humanoid.activity(clips))).unwrap_or(&all[0]),
        }
    }

    /// The armatures that move a mesh or, if none does, the first.
    pub fn shown(&self) -> Vec<&Humanoid> {
        let shown: Vec<_> = self.all.iter().filter(|humanoid| humanoid.moves_mesh()).collect();
        if shown.is_empty() { vec![&self.all[0]] } else { shown }
    }
}

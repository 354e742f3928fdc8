//! What follows for a model from its wardrobe.

use std::sync::Arc;

use super::{Build, Clip, Data, Model, PartId, Wardrobe};

impl Model {
    /// What its characters are dressed from, if it has a [wardrobe](crate::wardrobe).
    pub fn wardrobe(&self) -> Option<&Wardrobe> {
        self.0.wardrobe.as_ref()
    }

    /// The parts that a character with this seed shows. Without a wardrobe, that is all of them.
    pub fn parts_of_look(&self, seed: u32) -> Vec<PartId> {
        let is_shown = self.wardrobe().map(|wardrobe| wardrobe.shown_parts(&wardrobe.look(seed), self.parts().len()));
        (0..self.parts().len())
            .filter(|&part| is_shown.as_ref().is_none_or(|shown| shown[part]))
            .map(PartId::new)
            .collect()
    }

    /// An upper bound on what one character adds up to of `costs`. They are by the parts' numbers from 1, after the cost of what
    /// nobody can hide.
    pub(crate) fn dearest_look(&self, costs: &[u32]) -> u32 {
        let mut of_parts = costs[1..].to_vec();
        of_parts.resize(self.parts().len(), 0);
        costs[0] + self.wardrobe().map_or(of_parts.iter().sum(), |wardrobe| wardrobe.dearest_look(&of_parts))
    }

    /// How many numbers its parts have in an outfit: 0 for what nobody can hide, and one for each of the first 255.
    pub(crate) fn part_numbers(&self) -> usize {
        1 + self.parts().len().min(Wardrobe::MAX_PARTS)
    }

    /// Those of its wardrobe.
    pub(crate) fn builds(&self) -> &[Build] {
        self.wardrobe().map_or(&[], |wardrobe| &wardrobe.builds)
    }

    /// For each build, a model without meshes whose rest pose and clips have that build. Without builds, the model itself.
    pub(crate) fn skeletons(&self) -> Vec<Self> {
        if self.builds().is_empty() {
            return vec![self.clone()];
        }
        self.builds().iter().map(|build| self.skeleton_with(build)).collect()
    }

    fn skeleton_with(&self, build: &Build) -> Self {
        let clip = |clip: &Clip| {
            let mut built = clip.clone();
            built.tracks = clip.tracks.iter().filter_map(|track| build.track(track)).collect();
            // A morph's track may have been the longest.
            if built.duration_s() < clip.duration_s() {
                built.tracks.extend(clip.tracks.iter().filter(|track| track.joint().is_none()).cloned());
            }
            built
        };
        let mut data = Data {
            joints: self.joints().to_vec(),
            morphs: self.morphs().to_vec(),
            clips: self.clips().iter().map(clip).collect(),
            skinning: self.skinning(),
            rigging: self.rigging().clone(),
            ..Data::default()
        };
        for (index, joint) in data.joints.iter_mut().enumerate() {
            joint.rest = build.joint(index).applied(joint.rest);
        }
        for (index, morph) in data.morphs.iter_mut().enumerate() {
            morph.rest_weight = build.morph(index).unwrap_or(morph.rest_weight);
        }
        Self(Arc::new(data))
    }
}

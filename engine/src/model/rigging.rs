//! What a clip needs to know of a model: its joints and morphs, without geometry or materials.

use glam::{Affine3A, Quat};

use super::{Joint, JointId, Skin};
use crate::Transform;

/// A model's skeleton and morphs. Its clips share it, so that they can be bound to another model without it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rigging {
    pub model_name: String,
    pub joints: Vec<Joint>,
    pub skins: Vec<Skin>,
    pub morphs: Vec<MorphName>,
    /// For each joint, whether a skin lists it.
    pub in_skin: Vec<bool>,
    /// For each joint, whether moving it moves a vertex. In a model without meshes, every joint counts.
    pub carries_mesh: Vec<bool>,
    pub has_meshes: bool,
    pub model_from_file: Quat,
}

/// A morph's full name. It includes its mesh's, because different meshes often have morphs of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MorphName {
    pub mesh: String,
    pub morph: String,
}

impl Rigging {
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.joints[joint].parent.map(JointId::index)
    }

    /// Marks the ancestors of the marked joints too.
    pub fn with_ancestors(&self, mut marks: Vec<bool>) -> Vec<bool> {
        for joint in (0..marks.len()).rev() {
            if let Some(parent) = self.parent(joint) {
                marks[parent] |= marks[joint];
            }
        }
        marks
    }

    /// Converts local transforms to model space.
    pub fn model_from_joints(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(locals.len());
        for (joint, local) in locals.iter().enumerate() {
            placed.push(self.parent(joint).map_or(Affine3A::IDENTITY, |parent| placed[parent]) * local.to_affine());
        }
        placed
    }

    /// Whether both have the same joints and morphs, so that a clip's ids mean the same in each.
    pub fn is_like(&self, other: &Self) -> bool {
        self.joints == other.joints && self.morphs == other.morphs
    }
}

//! What a clip needs to know of a model: its joints and morphs, without geometry or materials.

use glam::{Affine3A, Quat};

use super::{Binding, Data, Joint, JointId, Skin};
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

/// Meshes often have morphs of the same names, so the mesh's name is a part of a morph's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MorphName {
    pub mesh: String,
    pub morph: String,
}

impl Rigging {
    /// `data` has passed its checks.
    pub(super) fn of(data: &Data) -> Self {
        let mut in_skin = vec![false; data.joints.len()];
        data.skins.iter().flat_map(|skin| &skin.joints).for_each(|joint| in_skin[joint.index()] = true);
        let mut rigging = Self {
            model_name: data.name.clone(),
            joints: data.joints.clone(),
            skins: data.skins.clone(),
            morphs: morph_names(data),
            in_skin,
            carries_mesh: Vec::new(),
            has_meshes: !data.parts.is_empty(),
            model_from_file: data.model_from_file,
        };
        rigging.carries_mesh = rigging.with_ancestors(pulling_joints(data));
        rigging
    }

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

    /// Each joint in model space, given each relative to its parent.
    pub fn model_from_joints(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(locals.len());
        for (joint, local) in locals.iter().enumerate() {
            placed.push(self.parent(joint).map_or(Affine3A::IDENTITY, |parent| placed[parent]) * local.to_affine());
        }
        placed
    }

    /// Whether ids mean the same in both, and so does a clip.
    pub fn is_like(&self, other: &Self) -> bool {
        self.joints == other.joints && self.morphs == other.morphs
    }
}

fn morph_names(data: &Data) -> Vec<MorphName> {
    let mut meshes = vec![""; data.morphs.len()];
    for part in data.parts.iter().rev() {
        part.morphs.iter().for_each(|morph| meshes[morph.index()] = &data.meshes[part.mesh.index()].name);
    }
    // A long name is kept short here, since it is copied for every morph of its mesh.
    let names = data.morphs.iter().zip(meshes);
    names.map(|(morph, mesh)| MorphName { mesh: mesh.chars().take(64).collect(), morph: morph.name.clone() }).collect()
}

/// For each joint, whether a vertex follows it directly.
fn pulling_joints(data: &Data) -> Vec<bool> {
    let mut pulls = vec![data.parts.is_empty(); data.joints.len()];
    for part in &data.parts {
        match part.binding {
            Binding::Rigid(joint) => pulls[joint.index()] = true,
            Binding::Skinned(skin) => {
                let joints = &data.skins[skin.index()].joints;
                for influence in data.meshes[part.mesh.index()].influences.iter().filter(|it| it.weight > 0.0) {
                    pulls[joints[usize::from(influence.joint)].index()] = true;
                }
            }
        }
    }
    pulls
}

//! Joints and bind poses.

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::JointId;
use crate::Transform;

/// A node of the skeleton.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Joint {
    /// Its name, which need not be unique.
    pub name: String,
    /// An earlier joint, or `None` for a root. There may be several roots.
    pub parent: Option<JointId>,
    /// Its transform relative to its parent, wherever no clip says otherwise.
    pub rest: Transform,
}

impl Joint {
    /// What an importer calls the node at this index, if its file does not name it.
    pub(crate) fn made_up_name(index: usize) -> String {
        format!("node_{index}")
    }

    /// Whether an importer made up its name.
    pub(crate) fn is_unnamed(&self) -> bool {
        self.name.strip_prefix("node_").is_some_and(|index| index.parse::<usize>().is_ok())
    }

    /// A joint at `rest` relative to `parent`.
    pub fn new(name: impl Into<String>, parent: Option<JointId>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// The joints that a mesh's influences index, and the pose in which the mesh was bound to them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Skin {
    /// What each [`Influence::joint`](super::Influence::joint) stands for.
    pub joints: Vec<JointId>,
    /// The inverse bind matrix of each of `joints`.
    pub joint_from_bind: Vec<Affine3A>,
}

impl Skin {
    /// A skin of joints, each with its inverse bind matrix.
    pub fn new(joints: impl IntoIterator<Item = (JointId, Affine3A)>) -> Self {
        let (joints, joint_from_bind) = joints.into_iter().unzip();
        Self { joints, joint_from_bind }
    }
}

/// How a vertex follows several joints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Skinning {
    /// By the mean of their matrices, as glTF has it. A twisted limb pinches.
    #[default]
    Linear,
    /// By the mean of their rigid motions. A twisted limb keeps its girth, and a sharp bend bulges a little.
    DualQuaternion,
}

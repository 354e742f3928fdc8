//! A posed model, as applications see it.

use glam::{Affine3A, Vec3};

use super::Pose;
use crate::model::{ClipId, Model};

/// A model at one moment, at its exact LOD and in model space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PosedModel {
    /// One for each of [`Model::parts`].
    pub parts: Vec<PosedPart>,
    /// One for each of [`Model::joints`].
    pub model_from_joint: Vec<Affine3A>,
}

/// A part's vertices, in the order of its mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PosedPart {
    /// The positions after morphs and skinning.
    pub positions: Vec<Vec3>,
    /// The normals after morphs and skinning. Empty if the mesh has none.
    pub normals: Vec<Vec3>,
}

impl PosedModel {
    /// `vertices` gives the positions and normals of the part at an index.
    pub(crate) fn new(
        model: &Model,
        model_from_joint: Vec<Affine3A>,
        vertices: impl Fn(usize) -> Vec<(Vec3, Vec3)>,
    ) -> Self {
        let part = |index: usize| {
            let (positions, mut normals): (_, Vec<_>) = vertices(index).into_iter().unzip();
            normals.truncate(model.meshes()[model.parts()[index].mesh.index()].normals.len());
            PosedPart { positions, normals }
        };
        Self { parts: (0..model.parts().len()).map(part).collect(), model_from_joint }
    }

    pub(crate) fn from_pose(model: &Model, pose: &Pose) -> Self {
        Self::new(model, pose.model_from_joint.clone(), |part| pose.skin(model, &model.parts()[part]))
    }
}

impl Model {
    /// The rest pose, computed on the CPU.
    pub fn rest_pose(&self) -> PosedModel {
        PosedModel::from_pose(self, &Pose::sample(self, None, 0.0))
    }

    /// `clip` at `time_s`, without looping, computed on the CPU. `None` if the model has no such clip.
    pub fn pose(&self, clip: ClipId, time_s: f32) -> Option<PosedModel> {
        self.clips().get(clip.index())?;
        Some(PosedModel::from_pose(self, &Pose::sample(self, Some(clip), time_s.max(0.0))))
    }
}

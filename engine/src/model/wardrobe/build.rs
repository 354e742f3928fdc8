//! A build: one set of proportions and one posture, which is applied on top of any pose. This is the CPU reference of
//! `deform/pose/build.glsl`.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Transform;
use crate::model::Track;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Build {
    /// One for each joint. Joints that the model has gained since are past its end, and are left alone.
    pub joints: Vec<JointBuild>,
    /// The same for the morphs: the weight that each is held at, if it is.
    pub morphs: Vec<Option<f32>>,
    /// The length of its legs, as a multiple of the model's.
    pub stride: f32,
    /// The factor across the model which, with `stride` as the upright one, gives it this build's surface area.
    pub width: f32,
}

/// What a build does to one joint's transform relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct JointBuild {
    /// In its parent's space.
    pub rotation: Quat,
    pub scale: f32,
    /// The factor of its position.
    pub stretch: f32,
    /// What is then added to its height.
    pub lift: f32,
}

impl JointBuild {
    pub const NONE: Self = Self { rotation: Quat::IDENTITY, scale: 1.0, stretch: 1.0, lift: 0.0 };

    pub fn applied(self, local: Transform) -> Transform {
        Transform {
            position: local.position * self.stretch + Vec3::Y * self.lift,
            rotation: self.rotation * local.rotation,
            scale: local.scale * self.scale,
        }
    }
}

impl Build {
    pub fn joint(&self, index: usize) -> JointBuild {
        self.joints.get(index).copied().unwrap_or(JointBuild::NONE)
    }

    /// The scale that makes the model look like this build from far away.
    pub fn size(&self) -> Vec3 {
        Vec3::new(self.width, self.stride, self.width)
    }

    pub fn morph(&self, index: usize) -> Option<f32> {
        self.morphs.get(index).copied().flatten()
    }

    /// Changes a pose in local space.
    pub fn apply(&self, joints: &mut [Transform], morph_weights: &mut [f32]) {
        joints.iter_mut().zip(&self.joints).for_each(|(local, build)| *local = build.applied(*local));
        morph_weights.iter_mut().zip(&self.morphs).for_each(|(weight, held)| *weight = held.unwrap_or(*weight));
    }

    /// The track as this build plays it; `None` for a morph that it holds.
    pub fn track(&self, track: &Track) -> Option<Track> {
        let build = track.joint().map_or(JointBuild::NONE, |joint| self.joint(joint.index()));
        Some(match track {
            Track::Position(joint, keys) => {
                Track::Position(*joint, keys.mapped(|at| at * build.stretch, |at| at + Vec3::Y * build.lift))
            }
            Track::Rotation(joint, keys) => Track::Rotation(*joint, keys.mapped(|by| build.rotation * by, |by| by)),
            Track::Scale(joint, keys) => Track::Scale(*joint, keys.mapped(|by| by * build.scale, |by| by)),
            Track::Morph(morph, _) => self.morph(morph.index()).is_none().then(|| track.clone())?,
        })
    }
}

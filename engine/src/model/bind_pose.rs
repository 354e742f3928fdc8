//! Recovers the pose in which a skeleton was bound to its meshes. A file's nodes need not be saved in it.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::track::{is_same_rotation, is_same_vector};
use super::{JointId, Keys, Rigging, Skin, Track};
use crate::Transform;

/// A joint's inverse bind matrix in one skin.
#[derive(Clone, Copy)]
struct Slot {
    skin: usize,
    joint_from_bind: Affine3A,
}

impl Rigging {
    /// Each joint's local transform according to the inverse bind matrices. A joint in no skin keeps its rest transform. So
    /// does the first joint of a skin, since exporters differ in the space that those matrices start from.
    pub fn bind_pose(&self) -> Vec<Transform> {
        let slots = self.slots();
        let mut model_from_bind: Vec<Option<Affine3A>> = vec![None; self.skins.len()];
        let mut locals = Vec::new();
        let mut placed = Vec::<Affine3A>::new();
        for (index, joint) in self.joints.iter().enumerate() {
            let model_from_parent = self.parent(index).map_or(Affine3A::IDENTITY, |parent| placed[parent]);
            let bound = |slot: &Slot| {
                let model_from_joint = model_from_bind[slot.skin]? * slot.joint_from_bind.inverse();
                joint.rest.refitted(model_from_parent.inverse() * model_from_joint)
            };
            let local = slots[index].iter().find_map(bound).unwrap_or(joint.rest);
            locals.push(local);
            placed.push(model_from_parent * local.to_affine());
            for slot in &slots[index] {
                model_from_bind[slot.skin].get_or_insert(placed[index] * slot.joint_from_bind);
            }
        }
        locals
    }

    /// For each joint, the skins that give it a bind pose.
    fn slots(&self) -> Vec<Vec<Slot>> {
        let mut slots = vec![Vec::new(); self.joints.len()];
        for (index, skin) in self.skins.iter().enumerate().filter(|(_, skin)| holds_a_pose(skin)) {
            for (joint, &joint_from_bind) in skin.joints.iter().zip(&skin.joint_from_bind) {
                slots[joint.index()].push(Slot { skin: index, joint_from_bind });
            }
        }
        slots
    }

    /// Constant tracks that hold the joints at `locals`, wherever that differs from the rest pose.
    pub fn holding(&self, locals: &[Transform]) -> Vec<Track> {
        let joints = self.joints.iter().zip(locals).enumerate();
        joints.flat_map(|(index, (joint, &local))| holding(JointId::new(index), joint.rest, local)).collect()
    }
}

/// Whether the skin's matrices describe a pose. One that gives all its joints the same matrix, as glTF's default does, has
/// its vertices in each joint's own space instead.
fn holds_a_pose(skin: &Skin) -> bool {
    skin.joint_from_bind.iter().any(|matrix| *matrix != skin.joint_from_bind[0])
}

/// The tracks that hold a joint at `local`, for those of its properties that differ from `rest`.
pub(super) fn holding(joint: JointId, rest: Transform, local: Transform) -> impl Iterator<Item = Track> {
    let position = (!is_same_vector(rest.position, local.position)).then(|| Keys::constant(local.position));
    let rotation = (!is_same_rotation(rest.rotation, local.rotation)).then(|| Keys::constant(local.rotation));
    let scale = (!is_same_vector(rest.scale, local.scale)).then(|| Keys::constant(local.scale));
    let tracks = [
        position.map(|keys| Track::Position(joint, keys)),
        rotation.map(|keys| Track::Rotation(joint, keys)),
        scale.map(|keys| Track::Scale(joint, keys)),
    ];
    tracks.into_iter().flatten()
}

impl Transform {
    /// Decomposes `matrix` into a transform that mirrors the same axes as this one. `None` if that is not possible.
    pub(crate) fn refitted(self, matrix: Affine3A) -> Option<Self> {
        let axes = Mat3::from(matrix.matrix3);
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()) * self.scale.signum();
        let turn = axes * Mat3::from_diagonal(scale.recip());
        let rotation = (turn.determinant() > 0.9).then(|| Quat::from_mat3(&turn).normalize())?;
        Some(Self { position: matrix.translation.into(), rotation, scale }).filter(Self::is_finite)
    }
}

//! Puts a skinned humanoid in its bind pose, whatever pose its nodes were saved in.

use glam::{Affine3A, Vec3};

use super::posture::quarter_turns;
use crate::Transform;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::humanoid::Humanoid;
use crate::animation::motion::tree::parent;
use crate::animation::motion::{Bone, Side};
use crate::animation::rotation::rotation_of;
use crate::animation::sampling::Animated;
use crate::model::{Joint, JointId, Skin, Track};

/// Nodes count as being in the bind pose if each rotation is within this many radians of it, and each offset within this
/// fraction of its length.
const ROUNDING: f32 = 0.01;
/// The highest that the ankles of a standing body can be above the ground, in leg lengths.
const HIGHEST_ANKLE: f32 = 0.5;

/// The tracks that put the body in its bind pose. `None` if its nodes are in it already, or it has no skin.
pub(super) fn tracks(humanoid: &Humanoid) -> Option<Vec<Track>> {
    let (model, rigging) = (&humanoid.model, humanoid.model.rigging());
    let thigh = JointId::new(humanoid.bones[&Bone::UpperLeg(Side::Left)]);
    let skin = model.skins().iter().filter(|skin| skin.joints.contains(&thigh)).max_by_key(|skin| skin.joints.len())?;
    let mut locals = rigging.bind_pose();
    let is_moved = |(joint, bind): (&Joint, &Transform)| {
        let shift = joint.rest.position.distance(bind.position);
        joint.rest.rotation.gap(bind.rotation) > ROUNDING || shift > ROUNDING * bind.position.length().max(ROUNDING)
    };
    let body = Body { humanoid, skin, model_from_joint: rigging.model_from_joints(&locals) };
    let is_posed = model.joints().iter().zip(&locals).any(is_moved);
    let correction = body.correction(is_posed)?;
    for &joint in skin.joints.iter().filter(|joint| body.is_top(joint.index())) {
        let (joint, model_from_parent) = (joint.index(), body.model_from_parent(joint.index()));
        locals[joint] =
            locals[joint].refitted(model_from_parent.inverse() * correction * body.model_from_joint[joint])?;
    }
    Some(rigging.holding(&locals))
}

/// A body whose joints have their bind-pose transforms, except that the skin's top joint is still where it was saved.
struct Body<'a> {
    humanoid: &'a Humanoid,
    skin: &'a Skin,
    model_from_joint: Vec<Affine3A>,
}

impl Body<'_> {
    /// The rigid transform that stands the body where it was bound. `None` if it was not saved in a pose and is upright.
    ///
    /// Inverse bind matrices start from the file's space or from the armature's, as the exporter chose, and some include
    /// the mesh's own scale and origin. Of those readings, the nearest one that is upright and on the ground is taken.
    fn correction(&self, is_posed: bool) -> Option<Affine3A> {
        let slot = (0..self.skin.joints.len()).min_by_key(|&slot| self.skin.joints[slot])?;
        let top = self.skin.joints[slot].index();
        let saved_from_bind = self.model_from_joint[top] * self.skin.joint_from_bind[slot];
        let readings = [Affine3A::from_quat(self.humanoid.model.model_from_file()), self.model_from_parent(top)];

        let saved = rotation_of(saved_from_bind.matrix3);
        let up = (self.middle(Bone::UpperArm) - self.middle(Bone::Foot)).try_normalize()?;
        let turns = readings.iter().map(|reading| rotation_of(reading.matrix3) * saved.conjugate());
        let upright = turns.filter(|turn| (*turn * up).y > 0.9).max_by(|a, b| a.w.abs().total_cmp(&b.w.abs()));
        let turn = upright.unwrap_or_else(|| quarter_turns(saved) * saved.conjugate());
        // A turn about +Y alone may be how the character was placed.
        if !is_posed && (turn * Vec3::Y).angle_between(Vec3::Y) < ROUNDING {
            return None;
        }

        let pivot = Vec3::from(self.model_from_joint[top].translation);
        let moved_to = |position: Vec3| Affine3A::from_rotation_translation(turn, position - turn * pivot);
        let leg_length = self.middle(Bone::UpperLeg).distance(self.middle(Bone::Foot));
        let is_grounded = |position: &Vec3| {
            let ankle_height = moved_to(*position).transform_point3(self.middle(Bone::Foot)).y;
            (-ROUNDING..HIGHEST_ANKLE).contains(&(ankle_height / leg_length))
        };
        let positions =
            readings.map(|reading| Vec3::from((reading * self.skin.joint_from_bind[slot].inverse()).translation));
        let nearest =
            positions.into_iter().filter(is_grounded).min_by(|a, b| a.distance(pivot).total_cmp(&b.distance(pivot)));
        Some(moved_to(nearest.unwrap_or(pivot)))
    }

    /// Whether none of the joint's ancestors is in the skin.
    fn is_top(&self, joint: usize) -> bool {
        !self.humanoid.model.lineage(joint).skip(1).any(|above| self.skin.joints.contains(&JointId::new(above)))
    }

    fn model_from_parent(&self, joint: usize) -> Affine3A {
        parent(&self.humanoid.model, joint).map_or(Affine3A::IDENTITY, |parent| self.model_from_joint[parent])
    }

    fn middle(&self, bone: fn(Side) -> Bone) -> Vec3 {
        let [left, right] = SIDES.map(|side| self.model_from_joint[self.humanoid.bones[&bone(side)]].translation);
        left.midpoint(right).into()
    }
}

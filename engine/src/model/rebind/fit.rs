//! Measures how two skeletons with the same names differ: in size, in proportions or in their joints' axes.
//!
//! A file may be saved in any pose, so rotations at rest tell nothing. The offsets from parents to children do.

use glam::{Affine3A, Quat, Vec3};

use super::activity::Activity;
use super::pairs::{Pair, Pairs};
use crate::Transform;
use crate::model::Rigging;

/// Two offsets count as the same within this fraction of the sum of the bone's length and a tenth of the longest bone's.
const SAME_LENGTH: f32 = 0.01;
/// Joints have the same axes if the offsets of their children are within this angle.
const SAME_DIRECTION_RAD: f32 = 0.6;
/// Bind poses have the same axes within this angle.
const SAME_AXES_RAD: f32 = 0.05;

/// One of the two skeletons.
pub(super) struct Skeleton<'a> {
    pub rigging: &'a Rigging,
    /// Each joint's local transform in the bind pose.
    pub bind: Vec<Transform>,
    pub model_from_joint: Vec<Affine3A>,
}

impl<'a> Skeleton<'a> {
    fn new(rigging: &'a Rigging, bind: Vec<Transform>) -> Self {
        Self { rigging, model_from_joint: rigging.model_from_joints(&bind), bind }
    }

    pub fn model_from_parent(&self, joint: usize) -> Affine3A {
        self.rigging.parent(joint).map_or(Affine3A::IDENTITY, |parent| self.model_from_joint[parent])
    }
}

pub(super) struct Fit<'a> {
    pub source: Skeleton<'a>,
    pub target: Skeleton<'a>,
    /// Multiplies an offset of the source to give the target's.
    pub scale: f32,
    pub is_same_skeleton: bool,
    /// Whether the joints' axes differ, so that each rotation must be converted between the bind poses.
    pub has_other_axes: bool,
    /// For each of the target's joints, whether it is a part of the body and not a prop or an animator's control.
    pub is_body: Vec<bool>,
    /// For each of the target's joints, whether its position is where the body is, and not the length of a bone.
    pub is_root: Vec<bool>,
    /// The source's joints that point another way than the target's, when there is no bind pose to convert rotations by.
    pub misfits: Vec<usize>,
}

impl<'a> Fit<'a> {
    pub fn measure(source: &'a Rigging, target: &'a Rigging, activity: &Activity, pairs: &Pairs) -> Self {
        let mut source_bind = source.bind_pose();
        for (bind, opening) in source_bind.iter_mut().zip(&activity.opening) {
            // Some recordings have their lengths only in their position tracks.
            if bind.position == Vec3::ZERO && !source.has_meshes && source.skins.is_empty() {
                bind.position = opening.position;
            }
        }
        let mut fit = Self {
            source: Skeleton::new(source, source_bind),
            target: Skeleton::new(target, target.bind_pose()),
            scale: 1.0,
            is_same_skeleton: true,
            has_other_axes: false,
            is_body: body(target, activity, pairs),
            is_root: roots(target, activity, pairs),
            misfits: Vec::new(),
        };
        let bones: Vec<_> = pairs.bones().filter(|it| fit.is_body[it.target] && !fit.is_root[it.target]).collect();
        fit.scale = fit.typical_scale(&bones, activity);
        let longest = bones.iter().map(|bone| fit.target.bind[bone.target].position.length()).fold(0.0, f32::max);
        if fit.differs_only_in_axes(&bones) {
            fit.has_other_axes = true;
        } else if !fit.has_same_offsets(&bones, activity, longest) || !fit.has_same_scales(pairs, activity) {
            fit.is_same_skeleton = false;
            let turned = bones.iter().filter(|&&bone| !activity.slides[bone.source] && fit.is_turned(bone, longest));
            let turned: Vec<_> = turned.map(|bone| bone.source).collect();
            if source.has_meshes || !source.skins.is_empty() {
                fit.has_other_axes = !turned.is_empty();
            } else {
                fit.misfits = turned;
            }
        }
        fit
    }

    /// The median ratio of the bones' lengths. A bone that slides may be saved anywhere, so it does not count if there are
    /// only one or two bones.
    fn typical_scale(&self, bones: &[Pair], activity: &Activity) -> f32 {
        let ratio = |bone: &Pair| {
            let ratio =
                self.target.bind[bone.target].position.length() / self.source.bind[bone.source].position.length();
            Some(ratio).filter(|ratio| ratio.is_normal() && (bones.len() > 2 || !activity.slides[bone.source]))
        };
        let mut ratios: Vec<_> = bones.iter().filter_map(ratio).collect();
        ratios.sort_by(f32::total_cmp);
        ratios.get(ratios.len() / 2).copied().filter(|ratio| (ratio - 1.0).abs() > 0.5 * SAME_LENGTH).unwrap_or(1.0)
    }

    /// Whether both were bound in one shape, but with other axes, as after a trip through another program.
    fn differs_only_in_axes(&self, bones: &[Pair]) -> bool {
        let offsets = |bone: &Pair| {
            [(&self.source, bone.source), (&self.target, bone.target)]
                .map(|(of, joint)| of.model_from_parent(joint).transform_vector3(of.bind[joint].position))
        };
        let [source_size, target_size] =
            [0, 1].map(|side| bones.iter().map(|bone| offsets(bone)[side].length()).sum::<f32>());
        let tolerance = SAME_LENGTH * target_size / bones.len() as f32;
        let coincides = |[source, target]: [Vec3; 2]| target.distance(source * target_size / source_size) <= tolerance;
        let has_other_axes = |bone: &Pair| self.axes_change(*bone).angle_between(Quat::IDENTITY) > SAME_AXES_RAD;
        let are_skinned = !self.source.rigging.skins.is_empty() && !self.target.rigging.skins.is_empty();
        are_skinned && bones.iter().map(offsets).all(coincides) && bones.iter().any(has_other_axes)
    }

    /// A bone that slides may be saved anywhere on its way, so a minority of those may differ.
    fn has_same_offsets(&self, bones: &[Pair], activity: &Activity, longest: f32) -> bool {
        let agrees = |bone: &Pair| {
            let sources = [self.source.bind[bone.source], self.source.rigging.joints[bone.source].rest];
            let targets = [self.target.bind[bone.target], self.target.rigging.joints[bone.target].rest];
            let is_near = |source: Vec3, target: Vec3| {
                target.distance(self.scale * source) <= SAME_LENGTH * (target.length() + 0.1 * longest)
            };
            let mut sources = sources.iter().chain([&activity.opening[bone.source]]);
            sources.any(|source| targets.iter().any(|target| is_near(source.position, target.position)))
        };
        let differing: Vec<_> = bones.iter().filter(|bone| !agrees(bone)).collect();
        differing.iter().all(|bone| activity.slides[bone.source]) && differing.len() <= (bones.len() / 2).max(2)
    }

    /// Clips squash and hide bones, so only a scale that no track explains tells of other units.
    fn has_same_scales(&self, pairs: &Pairs, activity: &Activity) -> bool {
        pairs.bones().filter(|pair| self.is_body[pair.target]).all(|pair| {
            let size = |local: Transform| local.scale.abs().max_element();
            let is_near = |source: Transform| {
                let ratio = size(self.target.bind[pair.target]) / size(source);
                !ratio.is_normal() || (0.5..2.0).contains(&ratio)
            };
            is_near(self.source.bind[pair.source]) || is_near(activity.opening[pair.source])
        })
    }

    /// Whether a bone that is long enough to tell leaves its parent in another direction.
    fn is_turned(&self, bone: Pair, longest: f32) -> bool {
        let (source, target) = (self.source.bind[bone.source].position, self.target.bind[bone.target].position);
        let is_long = target.length().min(self.scale * source.length()) > 0.2 * longest;
        is_long && source.angle_between(target) > SAME_DIRECTION_RAD
    }

    /// The rotation from the axes of the target's joint to those of the source's, in their bind poses.
    pub fn axes_change(&self, pair: Pair) -> Quat {
        turn_between(self.source.model_from_joint[pair.source], self.target.model_from_joint[pair.target])
    }
}

/// The rotation from the axes of `target` to those of `source`, which are both in model space. It is the identity if either
/// has collapsed.
pub(super) fn turn_between(source: Affine3A, target: Affine3A) -> Quat {
    let [source, target] = [source, target].map(|matrix| matrix.to_scale_rotation_translation().1.normalize());
    Some(source.conjugate() * target).filter(|turn| turn.is_finite()).unwrap_or_default()
}

/// For each of the target's joints, whether it is a bone or above one, and moves a mesh.
fn body(target: &Rigging, activity: &Activity, pairs: &Pairs) -> Vec<bool> {
    let mut is_bone = target.in_skin.clone();
    for pair in pairs.bones() {
        is_bone[pair.target] |= activity.is_driven[pair.source];
    }
    if target.skins.is_empty() {
        for parent in (0..is_bone.len()).filter_map(|joint| target.parent(joint)) {
            is_bone[parent] = true;
        }
    }
    let is_bone = target.with_ancestors(is_bone);
    is_bone.iter().zip(&target.carries_mesh).map(|(&is_bone, &carries_mesh)| is_bone && carries_mesh).collect()
}

/// Marks the top of each armature as a root. Where a root stands at the origin, so is a child of it that the clip positions,
/// such as the hips.
fn roots(target: &Rigging, activity: &Activity, pairs: &Pairs) -> Vec<bool> {
    let mut is_root = vec![false; target.joints.len()];
    for pair in pairs.bones() {
        let is_origin = |joint: usize| {
            let length = target.joints[pair.target].rest.position.length();
            is_root[joint] && target.joints[joint].rest.position.length() <= SAME_LENGTH * length
        };
        is_root[pair.target] =
            pair.is_top || (activity.is_placed[pair.source] && target.parent(pair.target).is_some_and(is_origin));
    }
    is_root
}

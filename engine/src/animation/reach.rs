//! Conservative bounds on a skeleton and its skin, which hold however its joints are rotated.

use glam::Vec3;

use super::Pose;
use super::sampling::sample;
use crate::Transform;
use crate::model::{Binding, JointBuild, JointId, Keys, Model, MorphTarget, Track};

/// How far each joint and its skin can reach, given the longest offsets and the largest scales in the model's clips.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    joints: Vec<JointReach>,
    /// The most that a build magnifies any joint.
    growth: f32,
}

#[derive(Clone, Copy, Debug)]
struct JointReach {
    parent: Option<JointId>,
    /// Its largest distance from its parent in any clip.
    offset: f32,
    /// Its largest scale along any axis in any clip.
    scale_limit: f32,
    /// The radius of the skin that it moves, in its own space; `None` if there is none.
    radius: Option<f32>,
}

/// The largest `size` at the keys and halfway between them, where a spline swings widest.
fn largest(keys: &Keys<Vec3>, size: fn(Vec3) -> f32) -> f32 {
    let middles = keys.times_s.windows(2).map(|span| span[0].midpoint(span[1]));
    keys.times_s.iter().copied().chain(middles).map(|time_s| size(sample(keys, time_s))).fold(0.0, f32::max)
}

fn largest_scale(scale: Vec3) -> f32 {
    scale.abs().max_element()
}

impl Reach {
    pub fn new(model: &Model) -> Self {
        let at_rest = |joint: &crate::model::Joint| {
            let (offset, scale_limit) = (joint.rest.position.length(), largest_scale(joint.rest.scale));
            JointReach { parent: joint.parent, offset, scale_limit, radius: None }
        };
        let mut reach = Self { joints: model.joints().iter().map(at_rest).collect(), growth: 1.0 };
        for track in model.clips().iter().flat_map(|clip| &clip.tracks) {
            match track {
                Track::Position(joint, keys) => reach.allow(*joint, largest(keys, Vec3::length), 0.0),
                Track::Scale(joint, keys) => reach.allow(*joint, 0.0, largest(keys, largest_scale)),
                _ => (),
            }
        }
        reach.add_builds(model);
        reach.add_skin(model);
        reach
    }

    fn allow(&mut self, joint: JointId, offset: f32, scale_limit: f32) {
        let joint = &mut self.joints[joint.index()];
        joint.offset = joint.offset.max(offset);
        joint.scale_limit = joint.scale_limit.max(scale_limit);
    }

    fn add_builds(&mut self, model: &Model) {
        let plain = self.joints.clone();
        for build in model.builds() {
            let mut growths: Vec<f32> = Vec::with_capacity(plain.len());
            for (index, joint) in plain.iter().enumerate() {
                let JointBuild { scale, stretch, lift, .. } = build.joint(index);
                self.allow(JointId::new(index), joint.offset * stretch + lift.abs(), joint.scale_limit * scale);
                let above = joint.parent.map_or(1.0, |parent| growths[parent.index()]);
                self.growth = self.growth.max(above * scale.max(stretch));
                growths.push(above * scale);
            }
        }
    }

    fn add_skin(&mut self, model: &Model) {
        let mut hold = |joint: JointId, distance: f32| {
            let radius = &mut self.joints[joint.index()].radius;
            *radius = Some(radius.unwrap_or(0.0).max(distance));
        };
        for part in model.parts() {
            let mesh = &model.meshes()[part.mesh.index()];
            let mut morph_reach = vec![Vec3::ZERO; mesh.positions.len()];
            for offset in mesh.morph_targets.iter().flat_map(MorphTarget::offsets) {
                morph_reach[offset.vertex] += offset.position.abs();
            }
            for (vertex, (&position, morphed)) in mesh.positions.iter().zip(morph_reach).enumerate() {
                match part.binding {
                    Binding::Rigid(joint) => hold(joint, position.length() + morphed.length()),
                    Binding::Skinned(skin) => {
                        let skin = &model.skins()[skin.index()];
                        for influence in mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0) {
                            let bind = skin.joint_from_bind[influence.joint as usize];
                            let distance =
                                bind.transform_point3(position).length() + (bind.matrix3.abs() * morphed).length();
                            hold(skin.joints[influence.joint as usize], distance);
                        }
                    }
                }
            }
        }
    }

    /// A copy that also allows for these local transforms.
    pub fn with(&self, locals: &[(JointId, Transform)]) -> Self {
        let mut reach = self.clone();
        locals
            .iter()
            .for_each(|(joint, local)| reach.allow(*joint, local.position.length(), largest_scale(local.scale)));
        reach
    }

    /// For each joint, the farthest that it gets from the origin, and its largest scale in model space.
    pub fn extremes(&self) -> Vec<(f32, f32)> {
        let mut extremes: Vec<(f32, f32)> = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            let (distance, scale) = joint.parent.map_or((0.0, 1.0), |parent| extremes[parent.index()]);
            extremes.push((distance + scale * joint.offset, scale * joint.scale_limit));
        }
        extremes
    }

    /// The farthest that the skin gets from the origin.
    pub fn loose(&self) -> f32 {
        let reaches = self.joints.iter().zip(self.extremes());
        reaches.filter_map(|(joint, (distance, scale))| Some(distance + scale * joint.radius?)).fold(0.0, f32::max)
    }

    /// For each joint, its lever arm: how far from it any skin below it can get, in model units.
    pub fn levers(&self) -> Vec<f32> {
        let extremes = self.extremes();
        let mut below = vec![f32::NEG_INFINITY; self.joints.len()];
        for (index, (joint, &(distance, scale))) in self.joints.iter().zip(&extremes).enumerate().rev() {
            below[index] = joint.radius.map_or(below[index], |radius| below[index].max(distance + scale * radius));
            if let Some(parent) = joint.parent {
                below[parent.index()] = below[parent.index()].max(below[index]);
            }
        }
        below.iter().zip(extremes).map(|(farthest, (distance, _))| (farthest - distance).max(0.0)).collect()
    }

    /// Whether any skin follows the joint itself.
    pub fn has_skin(&self, joint: usize) -> bool {
        self.joints[joint].radius.is_some()
    }

    /// An upper bound on how far the skin moves from one pose to another, in any build. Morphs are not counted.
    pub fn distance(&self, from: &Pose, to: &Pose) -> f32 {
        let moves = self.joints.iter().zip(from.model_from_joint.iter().zip(&to.model_from_joint));
        let shifts = moves.filter_map(|(joint, (from, to))| {
            // The difference of two rotations stretches a vector by at most its Frobenius norm over the root of 2.
            let squares: f32 = (to.matrix3 - from.matrix3).to_cols_array().iter().map(|entry| entry * entry).sum();
            Some(from.translation.distance(to.translation) + joint.radius? * (squares / 2.0).sqrt())
        });
        self.growth * shifts.fold(0.0, f32::max)
    }
}

//! A bound on how far the skin moves between two poses.
//!
//! A skinned vertex is a weighted mean of where its joints would carry it, so it moves no further than the furthest of
//! those points. For each joint, those points lie in a box, and no point of a box moves further than all its corners.

use glam::{Affine3A, BVec3, Vec3};

use super::tree::parent;
use crate::animation::Pose;
use crate::model::{Binding, Model, OffsetsByVertex, Part, Track};

pub(super) struct SkinBounds {
    /// For each joint and in its space, the low and high corners of the box around the vertices that it influences.
    boxes: Vec<Option<[Vec3; 2]>>,
    /// For each morph, how far a weight of 1 moves a vertex, in model units.
    pub morph_reach: Vec<f32>,
}

impl SkinBounds {
    /// Bounds the skin under any morph weight that `tracks` reach. A bare skeleton gets a box around each bone.
    pub fn new(model: &Model, tracks: &[Track]) -> Self {
        let mut bounds = Self { boxes: vec![None; model.joints().len()], morph_reach: vec![0.0; model.morphs().len()] };
        let mut weights: Vec<_> = model.morphs().iter().map(|morph| morph.rest_weight.abs()).collect();
        for track in tracks {
            if let Track::Morph(morph, keys) = track {
                weights[morph.index()] = keys.values.iter().fold(0.0, |most, weight| weight.abs().max(most));
            }
        }
        let first = Pose::of_tracks(model, tracks, 0.0);
        model.parts().iter().for_each(|part| bounds.add_part(model, part, &weights, &first));
        for (index, joint) in model.joints().iter().enumerate().filter(|_| model.parts().is_empty()) {
            let Some(parent) = parent(model, index) else { continue };
            let girth = 0.2 * joint.rest.position.length();
            bounds.add(parent, joint.rest.position, girth);
            bounds.add(index, Vec3::ZERO, girth);
        }
        bounds
    }

    fn add_part(&mut self, model: &Model, part: &Part, weights: &[f32], pose: &Pose) {
        let mesh = &model.meshes()[part.mesh.index()];
        let offsets = OffsetsByVertex::new(&mesh.morph_targets, &part.morphs);
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            for (joint, joint_from_mesh) in influencing_joints(model, part, vertex) {
                let mut slack = 0.0;
                for (morph, offset) in offsets.of(vertex) {
                    let offset = joint_from_mesh.transform_vector3(offset.position);
                    slack += offset.length() * weights[morph.index()];
                    let reach = &mut self.morph_reach[morph.index()];
                    *reach = reach.max(pose.model_from_joint[joint].transform_vector3(offset).length());
                }
                self.add(joint, joint_from_mesh.transform_point3(position), slack);
            }
        }
    }

    fn add(&mut self, joint: usize, point: Vec3, radius: f32) {
        let [low, high] = self.boxes[joint].get_or_insert([point; 2]);
        (*low, *high) = (low.min(point - radius), high.max(point + radius));
    }

    fn corners(&self, joint: usize) -> impl Iterator<Item = Vec3> {
        let corner =
            |[low, high]: [Vec3; 2], at: u8| Vec3::select(BVec3::from([1, 2, 4].map(|bit| at & bit == 0)), low, high);
        self.boxes[joint].into_iter().flat_map(move |sides| (0..8).map(move |at| corner(sides, at)))
    }

    /// An upper bound on how far any vertex moves between the two poses, in model units.
    pub fn distance(&self, one: &Pose, other: &Pose) -> f32 {
        let moved = |joint: usize| {
            let (one, other) = (one.model_from_joint[joint], other.model_from_joint[joint]);
            self.corners(joint).map(move |corner| one.transform_point3(corner).distance(other.transform_point3(corner)))
        };
        let morphed = one.morph_weights.iter().zip(&other.morph_weights).zip(&self.morph_reach);
        let morphed: f32 = morphed.map(|((one, other), reach)| (one - other).abs() * reach).sum();
        (0..self.boxes.len()).flat_map(moved).fold(0.0, f32::max) + morphed
    }

    /// For each joint, how far from it the skin that it carries can be, at the sizes of `pose`. `None` if it carries none.
    pub fn joint_reach(&self, model: &Model, pose: &Pose) -> Vec<Option<f32>> {
        let joints = &pose.model_from_joint;
        let own =
            |joint: usize| self.corners(joint).map(|at| joints[joint].transform_vector3(at).length()).reduce(f32::max);
        let mut reach: Vec<_> = (0..joints.len()).map(own).collect();
        for joint in (0..joints.len()).rev() {
            if let Some((parent, beyond)) = parent(model, joint).zip(reach[joint]) {
                let through = beyond + joints[joint].translation.distance(joints[parent].translation);
                reach[parent] = Some(through.max(reach[parent].unwrap_or(0.0)));
            }
        }
        reach
    }
}

/// The joints that influence a vertex, the strongest first, each with the matrix from the mesh's space to its own.
pub(super) fn influencing_joints(model: &Model, part: &Part, vertex: usize) -> Vec<(usize, Affine3A)> {
    let skin = match part.binding {
        Binding::Rigid(joint) => return vec![(joint.index(), Affine3A::IDENTITY)],
        Binding::Skinned(skin) => &model.skins()[skin.index()],
    };
    let mut sorted = model.meshes()[part.mesh.index()].influences_of(vertex).to_vec();
    sorted.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let slots = sorted.iter().filter(|influence| influence.weight > 0.0).map(|influence| usize::from(influence.joint));
    slots.map(|slot| (skin.joints[slot].index(), skin.joint_from_bind[slot])).collect()
}

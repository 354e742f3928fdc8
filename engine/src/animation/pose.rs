//! Poses a skeleton on the CPU, and skins its meshes.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::sampling::sample;
use crate::Transform;
use crate::model::{Binding, ClipId, Mesh, Model, Part, Skinning, Track};

/// Every joint and morph of a model at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Pose {
    pub model_from_joint: Vec<Affine3A>,
    pub morph_weights: Vec<f32>,
}

/// A pose in local space: each joint's transform relative to its parent, and each morph's weight.
#[derive(Clone, Debug)]
pub(crate) struct Locals {
    pub joints: Vec<Transform>,
    pub morph_weights: Vec<f32>,
}

impl Locals {
    /// `clip` at `time_s`, without looping; the rest pose when there is no clip.
    pub fn sample(model: &Model, clip: Option<ClipId>, time_s: f32) -> Self {
        Self::of_tracks(model, clip.map_or(&[], |clip| &model.clips()[clip.index()].tracks), time_s)
    }

    /// Like [`Self::sample`], for valid `tracks` that need not be one of the model's clips.
    pub fn of_tracks(model: &Model, tracks: &[Track], time_s: f32) -> Self {
        let mut joints: Vec<_> = model.joints().iter().map(|joint| joint.rest).collect();
        let mut morph_weights: Vec<_> = model.morphs().iter().map(|morph| morph.rest_weight).collect();
        for track in tracks {
            match track {
                Track::Position(joint, keys) => joints[joint.index()].position = sample(keys, time_s),
                Track::Rotation(joint, keys) => joints[joint.index()].rotation = sample(keys, time_s),
                Track::Scale(joint, keys) => joints[joint.index()].scale = sample(keys, time_s),
                Track::Morph(morph, keys) => morph_weights[morph.index()] = sample(keys, time_s),
            }
        }
        Self { joints, morph_weights }
    }
}

impl Pose {
    pub fn new(model: &Model, Locals { joints, morph_weights }: Locals) -> Self {
        Self { model_from_joint: model.rigging().model_from_joints(&joints), morph_weights }
    }

    /// `clip` at `time_s`, without looping; the rest pose when there is no clip.
    pub fn sample(model: &Model, clip: Option<ClipId>, time_s: f32) -> Self {
        Self::new(model, Locals::sample(model, clip, time_s))
    }

    /// Like [`Self::sample`], for valid `tracks` that need not be one of the model's clips.
    pub fn of_tracks(model: &Model, tracks: &[Track], time_s: f32) -> Self {
        Self::new(model, Locals::of_tracks(model, tracks, time_s))
    }

    /// `count` evenly spaced poses of a clip. They include its start, but not its end.
    pub fn through(model: &Model, clip: ClipId, count: usize) -> impl Iterator<Item = Self> {
        let step_s = model.clips()[clip.index()].duration_s() / count as f32;
        (0..count).map(move |at| Self::sample(model, Some(clip), at as f32 * step_s))
    }

    /// The position and normal in model space of each of a part's vertices: morphed, then skinned. Normals are zero
    /// where the mesh has none.
    pub fn skin(&self, model: &Model, part: &Part) -> Vec<(Vec3, Vec3)> {
        let mesh = &model.meshes()[part.mesh.index()];
        let palette = self.palette(model, part.binding);
        let skin_vertex = |(vertex, (position, normal)): (usize, (Vec3, Vec3))| {
            let model_from_bind = match part.binding {
                Binding::Rigid(_) => palette[0],
                Binding::Skinned(_) => {
                    let influences = mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0);
                    let influences = influences.map(|influence| (palette[influence.joint as usize], influence.weight));
                    match model.skinning() {
                        Skinning::Linear => {
                            influences.fold(Affine3A::ZERO, |sum, (term, weight)| add_scaled(sum, term, weight))
                        }
                        Skinning::DualQuaternion => super::dual::blend(influences),
                    }
                }
            };
            (model_from_bind.transform_point3(position), transform_normal(model_from_bind.matrix3, normal))
        };
        self.morphed(mesh, part).into_iter().enumerate().map(skin_vertex).collect()
    }

    /// The position and the normal of each vertex, in bind space.
    fn morphed(&self, mesh: &Mesh, part: &Part) -> Vec<(Vec3, Vec3)> {
        let normals = mesh.normals.iter().copied().chain(std::iter::repeat(Vec3::ZERO));
        let mut vertices: Vec<_> = mesh.positions.iter().copied().zip(normals).collect();
        let weights = part.morphs.iter().map(|morph| self.morph_weights[morph.index()]);
        for (target, weight) in mesh.morph_targets.iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
            for offset in target.offsets() {
                let (position, normal) = &mut vertices[offset.vertex];
                *position += offset.position * weight;
                *normal += offset.normal * weight;
            }
        }
        vertices
    }

    fn palette(&self, model: &Model, binding: Binding) -> Vec<Affine3A> {
        match binding {
            Binding::Rigid(joint) => vec![self.model_from_joint[joint.index()]],
            Binding::Skinned(skin) => {
                let skin = &model.skins()[skin.index()];
                let binds = skin.joints.iter().zip(&skin.joint_from_bind);
                binds.map(|(joint, &joint_from_bind)| self.model_from_joint[joint.index()] * joint_from_bind).collect()
            }
        }
    }
}

fn add_scaled(sum: Affine3A, term: Affine3A, weight: f32) -> Affine3A {
    Affine3A { matrix3: sum.matrix3 + term.matrix3 * weight, translation: sum.translation + term.translation * weight }
}

/// The unit normal of a surface after `matrix`, or zero if the surface has collapsed.
///
/// The cofactor matrix is the inverse transpose times the determinant, and exists for flattened joints too.
pub(crate) fn transform_normal(matrix: Mat3A, normal: Vec3) -> Vec3 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let turned = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * Vec3A::from(normal);
    Vec3::from(if matrix.determinant() < 0.0 { -turned } else { turned }).normalize_or_zero()
}

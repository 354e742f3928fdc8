//! Blends clips in layers. This is the CPU reference of `deform/pose/blend.glsl`.

use glam::{Quat, Vec3, Vec4};
use throng_shaders::layout::NONE;

use super::Locals;
use super::rotation::{nlerp, unit_rotation};
use crate::Transform;
use crate::model::{ClipId, Model};

/// One clip in a blend. Clip numbers start at 1, because 0 stands for the rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub clip: u32,
    /// For an additive sample, the clip whose first frame is subtracted from it. Otherwise [`NONE`].
    pub reference: u32,
    pub phase: f32,
    pub weight: f32,
}

/// A weighted set of clips. Where their weights sum to less than 1, the layers below show through.
#[derive(Clone, Debug)]
pub(crate) struct Layer<'a> {
    pub samples: Vec<Sample>,
    /// A weight for each joint, and then for each morph.
    pub mask: Option<&'a [f32]>,
    pub weight: f32,
    pub additive: bool,
}

impl Layer<'_> {
    pub fn base(samples: Vec<Sample>) -> Self {
        Self { samples, mask: None, weight: 1.0, additive: false }
    }
}

pub(crate) fn mix(a: Transform, b: Transform, t: f32) -> Transform {
    Transform {
        position: a.position.lerp(b.position, t),
        rotation: nlerp(a.rotation, b.rotation, t),
        scale: a.scale.lerp(b.scale, t),
    }
}

fn difference(value: Transform, base: Transform) -> Transform {
    let scale = Vec3::select(base.scale.cmpeq(Vec3::ZERO), Vec3::ONE, value.scale / base.scale);
    Transform { position: value.position - base.position, rotation: base.rotation.conjugate() * value.rotation, scale }
}

fn added(base: Transform, change: Transform, t: f32) -> Transform {
    let Transform { position, rotation, scale } = mix(Transform::IDENTITY, change, t);
    Transform { position: base.position + position, rotation: base.rotation * rotation, scale: base.scale * scale }
}

/// A transform for each joint and then for each morph. A morph's weight is held in its position's x, so that one blend
/// serves both.
fn items(model: &Model, clip: u32, phase: f32) -> Vec<Transform> {
    let clip = (clip as usize).checked_sub(1).map(ClipId::new);
    let time_s = clip.map_or(0.0, |clip| phase * model.clips()[clip.index()].duration_s());
    let Locals { mut joints, morph_weights } = Locals::sample(model, clip, time_s);
    joints.extend(morph_weights.into_iter().map(|weight| Transform::at(Vec3::X * weight)));
    joints
}

fn values_of(model: &Model, sample: &Sample) -> Vec<Transform> {
    let values = items(model, sample.clip, sample.phase);
    if sample.reference == NONE {
        return values;
    }
    values.into_iter().zip(items(model, sample.reference, 0.0)).map(|(value, base)| difference(value, base)).collect()
}

/// The weighted mean of transforms whose weights sum to 1.
fn mean(values: impl Iterator<Item = (Transform, f32)>) -> Transform {
    let mut sum = Transform { position: Vec3::ZERO, rotation: Quat::from_vec4(Vec4::ZERO), scale: Vec3::ZERO };
    for (value, weight) in values {
        // q and -q are the same rotation, so each is added with the sign that is nearer to the sum.
        let signed_weight = if sum.rotation.dot(value.rotation) < 0.0 { -weight } else { weight };
        sum.position += value.position * weight;
        sum.rotation += value.rotation * signed_weight;
        sum.scale += value.scale * weight;
    }
    sum.with_rotation(unit_rotation(sum.rotation))
}

/// Blends the layers from the bottom up. The first one sets the whole pose, whatever its weight and mask.
pub(crate) fn blend(model: &Model, layers: &[Layer]) -> Locals {
    let mut result = items(model, 0, 0.0);
    for (index, layer) in layers.iter().enumerate() {
        let shown = layer.samples.iter().filter(|sample| sample.weight > 0.0 && sample.clip != NONE);
        let values: Vec<_> = shown.map(|sample| (values_of(model, sample), sample.weight)).collect();
        let total: f32 = values.iter().map(|(_, weight)| weight).sum();
        for (item, below) in result.iter_mut().enumerate().filter(|_| total > 0.0) {
            let value = mean(values.iter().map(|(values, weight)| (values[item], weight / total)));
            let amount = layer.weight * layer.mask.map_or(1.0, |mask| mask[item]) * total;
            *below = match (index, layer.additive) {
                (0, _) => value,
                (_, true) => added(*below, value, amount),
                (_, false) => mix(*below, value, amount),
            };
        }
    }
    let morph_weights = result.drain(model.joints().len()..).map(|morph| morph.position.x).collect();
    Locals { joints: result, morph_weights }
}

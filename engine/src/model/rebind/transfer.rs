//! Rewrites a joint's tracks for its counterpart. Every change is linear, so keys and splines keep their form.

use std::mem::discriminant;

use glam::{Quat, Vec3};

use super::fit::{Fit, turn_between};
use super::pairs::{Pair, Pairs};
use crate::Transform;
use crate::model::bind_pose::holding;
use crate::model::{JointId, Rigging, Track};

/// Conventions for up and ahead differ by quarter turns. A difference that is well below one is only a pose.
const OTHER_CONVENTION_RAD: f32 = 1.0;

/// How a joint's transform in the source becomes that in the target.
struct Conversion {
    /// The rotation from the axes of the source's parent to those of the target's.
    parent_turn: Quat,
    /// The rotation from the axes of the target's joint to those of the source's.
    own_turn: Quat,
    length_factor: f32,
    offset: Vec3,
    scale_factor: Vec3,
}

impl Conversion {
    fn new(fit: &Fit, pair: Pair) -> Self {
        let (source, target) = (fit.source.bind[pair.source], fit.target.bind[pair.target]);
        let mut conversion = Self {
            parent_turn: Quat::IDENTITY,
            own_turn: Quat::IDENTITY,
            length_factor: fit.scale,
            offset: Vec3::ZERO,
            scale_factor: Vec3::ONE,
        };
        if fit.has_other_axes {
            conversion.parent_turn = turn_through_model_space(fit, pair);
            conversion.own_turn = fit.axes_change(pair);
        } else if pair.is_top {
            conversion.parent_turn = top_turn(fit, pair);
        }
        let keeps_own_shape = fit.has_other_axes || !fit.is_same_skeleton;
        // A skeleton without a mesh may be saved with its hips anywhere, so their place says nothing of its shape.
        let has_no_home = fit.is_root[pair.target] && !fit.source.rigging.has_meshes && !fit.has_other_axes;
        if keeps_own_shape && !has_no_home {
            conversion.offset = target.position - conversion.direction(source.position);
        } else if pair.is_top {
            conversion.offset = top_offset(fit, pair, conversion.direction(source.position));
        }
        if keeps_own_shape {
            let factor = target.scale / conversion.scale(source.scale);
            conversion.scale_factor = Some(factor).filter(|factor| factor.is_finite()).unwrap_or(Vec3::ONE);
        }
        conversion
    }

    fn direction(&self, position: Vec3) -> Vec3 {
        self.parent_turn * position * self.length_factor
    }

    fn rotation(&self, rotation: Quat) -> Quat {
        self.parent_turn * rotation * self.own_turn
    }

    /// Each of the target's axes takes the scale of the source's axes that it lies along.
    fn scale(&self, scale: Vec3) -> Vec3 {
        let share = |axis: Vec3| (self.own_turn * axis).map(|cosine| cosine * cosine);
        Vec3::from_array(Vec3::AXES.map(|axis| share(axis).dot(scale))) * self.scale_factor
    }

    fn transform(&self, local: Transform) -> Transform {
        let position = self.direction(local.position) + self.offset;
        Transform { position, rotation: self.rotation(local.rotation), scale: self.scale(local.scale) }
    }

    fn track(&self, track: &Track, joint: JointId) -> Option<Track> {
        Some(match track {
            Track::Position(_, keys) => {
                Track::Position(joint, keys.mapped(|at| self.direction(at), |at| at + self.offset))
            }
            Track::Rotation(_, keys) => Track::Rotation(joint, keys.mapped(|by| self.rotation(by), |by| by)),
            Track::Scale(_, keys) => Track::Scale(joint, keys.mapped(|by| self.scale(by), |by| by)),
            Track::Morph(..) => return None,
        })
    }
}

fn turn_through_model_space(fit: &Fit, pair: Pair) -> Quat {
    turn_between(fit.target.model_from_parent(pair.target), fit.source.model_from_parent(pair.source))
}

/// The rotation to apply to a top joint. The nodes above two armatures may differ because one was placed in its scene, and
/// the top's transform is then right as it is. Or one file has baked into the top what the other keeps above it, such as a
/// turn from Z up. Whichever reading comes nearer to the target's bind pose is taken.
fn top_turn(fit: &Fit, pair: Pair) -> Quat {
    // A model that was turned at import has that turn in its roots.
    let from_file = |rigging: &Rigging, joint: usize| {
        if rigging.parent(joint).is_none() { rigging.model_from_file } else { Quat::IDENTITY }
    };
    let as_it_is = from_file(fit.target.rigging, pair.target) * from_file(fit.source.rigging, pair.source).conjugate();
    let applied = turn_through_model_space(fit, pair);
    let miss_rad = |turn: Quat| {
        (turn * fit.source.bind[pair.source].rotation).angle_between(fit.target.bind[pair.target].rotation)
    };
    let was_applied = applied.angle_between(as_it_is) > OTHER_CONVENTION_RAD && miss_rad(applied) < miss_rad(as_it_is);
    if was_applied { applied } else { as_it_is }
}

/// Makes the choice of [`top_turn`] for the translation of the nodes above. `converted` is the top's position without it.
fn top_offset(fit: &Fit, pair: Pair, converted: Vec3) -> Vec3 {
    let (source, target) = (fit.source.model_from_parent(pair.source), fit.target.model_from_parent(pair.target));
    let model_scale = fit.scale * target.matrix3.x_axis.length() / source.matrix3.x_axis.length();
    let applied = target.inverse().transform_point3(model_scale * Vec3::from(source.translation));
    let miss = |offset: Vec3| fit.target.bind[pair.target].position.distance(converted + offset);
    if miss(applied) < 0.5 * miss(Vec3::ZERO) { applied } else { Vec3::ZERO }
}

/// The joints' tracks with the target's ids. What the clip leaves at rest is held as it rests in the source, since the
/// target may be saved in another pose.
pub(super) fn joint_tracks(tracks: &[Track], target: &Rigging, pairs: &Pairs, fit: &Fit) -> Vec<Track> {
    let mut tracks_of = vec![Vec::new(); fit.source.bind.len()];
    for track in tracks {
        if let Some(joint) = track.joint() {
            tracks_of[joint.index()].push(track);
        }
    }
    let mut bound = Vec::new();
    for pair in pairs.bones() {
        let conversion = Conversion::new(fit, pair);
        let joint = JointId::new(pair.target);
        let own = &tracks_of[pair.source];
        if fit.is_body[pair.target] {
            let at_rest = conversion.transform(fit.source.rigging.joints[pair.source].rest);
            let is_free = |held: &Track| own.iter().all(|&track| discriminant(track) != discriminant(held));
            bound.extend(holding(joint, target.joints[pair.target].rest, at_rest).filter(is_free));
        }
        bound.extend(own.iter().filter_map(|track| conversion.track(track, joint)));
    }
    bound
}

//! Humanoids made to measure, and a walk for them.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use super::Played;
use crate::Transform;
use crate::fixtures::Dice;
use crate::model::{Binding, Clip, Interpolation, Joint, JointId, Keys, Mesh, Model, ModelBuilder, Part, Track};

/// How a figure is built. Lengths are in metres before `model_from_upright`.
#[derive(Clone, Copy)]
pub struct Figure {
    pub thigh: f32,
    pub shin: f32,
    pub half_hips: f32,
    pub spine_joints: usize,
    /// 0 for a T-pose.
    pub arms_down_rad: f32,
    pub model_from_upright: Transform,
    /// Gives each joint random axes of its own.
    pub odd_axes: bool,
    /// Hangs the feet from the root instead of the shins.
    pub loose_feet: bool,
    /// Gives each foot a sole; without, it is a bare skeleton.
    pub soles: bool,
}

pub const ADULT: Figure = Figure {
    thigh: 0.45,
    shin: 0.45,
    half_hips: 0.1,
    spine_joints: 2,
    arms_down_rad: 0.0,
    model_from_upright: Transform::IDENTITY,
    odd_axes: false,
    loose_feet: false,
    soles: true,
};

pub const ANKLE_HEIGHT: f32 = 0.1;
pub const WALK_M_S: f32 = 0.8;

impl Figure {
    pub fn build(self) -> Model {
        let (mut builder, mut dice) = (ModelBuilder::new("figure"), Dice(7));
        let mut placed = vec![Affine3A::IDENTITY];
        builder.add_joint(Joint::new("root", None, self.model_from_upright));
        let mut add = |builder: &mut ModelBuilder, name: &str, parent: usize, place: Vec3| {
            placed.push(Affine3A::from_rotation_translation(
                if self.odd_axes { dice.rotation() } else { Quat::IDENTITY },
                place,
            ));
            let (_, rotation, position) =
                (placed[parent].inverse() * placed[placed.len() - 1]).to_scale_rotation_translation();
            let joint = builder.add_joint(Joint::new(
                name,
                Some(JointId::new(parent)),
                Transform::at(position).with_rotation(rotation),
            ));
            if self.soles && name.ends_with("Foot") {
                let corners = [vec3(-0.04, 0.0, -0.05), vec3(0.0, 0.0, 0.2), vec3(0.04, 0.0, -0.05)];
                let corners =
                    corners.map(|at| placed[joint.index()].inverse().transform_point3(place.with_y(0.0) + at));
                let mesh = builder.add_mesh(Mesh::triangles("sole", corners.to_vec(), vec![0, 1, 2]));
                builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
            }
            joint.index()
        };
        let mut add = |name: &str, parent: usize, place: Vec3| add(&mut builder, name, parent, place);
        let pelvis = Vec3::Y * (ANKLE_HEIGHT + self.shin + self.thigh);
        let hips = add("Hips", 0, pelvis);
        let up_spine = |at: usize| pelvis + Vec3::Y * 0.4 * at as f32 / self.spine_joints as f32;
        let chest = (1..=self.spine_joints).fold(hips, |below, at| add(&format!("Spine{at}"), below, up_spine(at)));
        add("Head", chest, pelvis + Vec3::Y * 0.6);
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let mut add = |name: &str, parent: usize, place: Vec3| {
                add(&format!("{side}{name}"), parent, place * vec3(x, 1.0, 1.0))
            };
            let along_arm =
                |far: f32| pelvis + vec3(0.2, 0.5, 0.0) + Quat::from_rotation_z(-self.arms_down_rad) * Vec3::X * far;
            let arm = add("Arm", chest, along_arm(0.0));
            let forearm = add("ForeArm", arm, along_arm(0.3));
            add("ForeArmTwist", forearm, along_arm(0.45));
            add("Hand", forearm, along_arm(0.6));
            let ankle = vec3(self.half_hips, ANKLE_HEIGHT, 0.0);
            let thigh = add("UpLeg", hips, ankle.with_y(pelvis.y));
            let shin = add("Leg", thigh, ankle + Vec3::Y * self.shin);
            let foot = add("Foot", if self.loose_feet { 0 } else { shin }, ankle);
            add("ToeBase", foot, vec3(self.half_hips, 0.0, 0.15));
        }
        builder.build().unwrap()
    }
}

/// 2 s at 60 Hz.
pub fn frames<T>(value: impl Fn(f32) -> T) -> Keys<T> {
    let times_s: Vec<_> = (0..=120).map(|frame| frame as f32 / 60.0).collect();
    Keys::new(Interpolation::Linear, times_s.clone(), times_s.into_iter().map(value).collect())
}

/// The figure with some joints turned for good.
pub fn holding(model: &Model, turns: &[(&str, Quat)]) -> Played {
    let track = |&(name, turn): &(&str, Quat)| Track::Rotation(model.joint(name).unwrap(), frames(|_| turn));
    Played::new(model, Clip::new("hold", turns.iter().map(track).collect()))
}

/// A figure with the adult's legs and axes walks along +Z, with bent elbows. Its left foot stands still and flat for the
/// first half of each second, and its right for the second.
pub fn walk(model: &Model) -> Played {
    let joint = |name: &str| model.joint(name).unwrap();
    let mut tracks = vec![Track::Position(joint("Hips"), frames(|time_s| vec3(0.0, 0.92, WALK_M_S * time_s)))];
    for (side, x, ahead_s) in [("Left", 1.0, 0.0), ("Right", -1.0, 0.5)] {
        // The pitch of the line from the hip to the ankle, and of the thigh from that line.
        let angles = |time_s: f32| {
            let phase = (time_s + ahead_s).fract();
            let ahead = WALK_M_S * ((phase - 0.5).abs() - 0.25);
            let down = 0.92 - ANKLE_HEIGHT - 0.1 * (-(phase * TAU).sin()).max(0.0);
            (-ahead.atan2(down), (ahead.hypot(down) / 0.9).acos())
        };
        let mut turn = |name: &str, rotation: &dyn Fn((f32, f32)) -> Quat| {
            tracks.push(Track::Rotation(joint(&format!("{side}{name}")), frames(|time_s| rotation(angles(time_s)))));
        };
        turn("UpLeg", &|(line, bend)| Quat::from_rotation_x(line - bend));
        turn("Leg", &|(_, bend)| Quat::from_rotation_x(2.0 * bend));
        turn("Foot", &|(line, bend)| Quat::from_rotation_x(-line - bend));
        turn("Arm", &|(line, _)| Quat::from_rotation_x(-line) * Quat::from_rotation_z(-1.3 * x));
        turn("ForeArm", &|_| Quat::from_rotation_y(-0.8 * x));
    }
    Played::new(model, Clip::new("walk", tracks))
}

/// The same motion as some recorders write it: each joint has X along its bone, and no rotation at rest, so that the rest
/// pose is a heap.
pub fn with_bones_along_x(played: &Played) -> Played {
    let (joints, mut builder) = (played.model.joints(), ModelBuilder::new("heap"));
    let own_axes = |joint: Option<JointId>| {
        let child = joints.iter().find(|child| child.parent == joint && joint.is_some_and(|joint| joint.index() > 1));
        child.map_or(Quat::IDENTITY, |child| Quat::from_rotation_arc(Vec3::X, child.rest.position.normalize()))
    };
    let mut tracks = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let (id, undo) = (JointId::new(index), own_axes(joint.parent).inverse());
        builder.add_joint(Joint::new(&joint.name, joint.parent, Transform::at(undo * joint.rest.position)));
        let local = |time_s: f32| {
            let pose = played.model.pose(played.clip, time_s).unwrap().model_from_joint;
            joint.parent.map_or(Affine3A::IDENTITY, |parent| pose[parent.index()]).inverse() * pose[index]
        };
        let rotation = |time_s| undo * Quat::from_mat3(&Mat3::from(local(time_s).matrix3)) * own_axes(Some(id));
        tracks.push(Track::Rotation(id, frames(rotation)));
        tracks.push(Track::Position(id, frames(|time_s| undo * Vec3::from(local(time_s).translation))));
    }
    Played::new(&builder.build().unwrap(), Clip::new("walk", tracks))
}

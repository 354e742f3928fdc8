//! A key pose as plain numbers, so that any two can be interpolated. Hands and feet are placed, and IK finds the limbs.

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Quat, Vec3, vec3};

use crate::curve::track;
use crate::pose::{Pose, Step};
use crate::reach::Reach;
use crate::skeleton::{Bone, Side};

/// A foot as [`Step::planted`] takes it, and how far it is lifted from there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Foot {
    pub x: f32,
    pub z: f32,
    pub lift_m: f32,
    pub pitch: f32,
    pub toe_out: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Key {
    pub hips: Vec3,
    /// In degrees, in model space: leaning towards +Z, turning to the left about that leaning axis, and raising the left side.
    pub pelvis: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    /// The left and the right, each described as if on the left.
    pub hands: [Reach; 2],
    pub feet: [Foot; 2],
}

pub const HANGING: Reach = Reach {
    wrist: vec3(0.095, -0.492, 0.04),
    elbow: vec3(0.3, 0.0, -1.0),
    thumb: vec3(-0.3, 0.0, 1.0),
    tip: 0.0,
    flex: 0.0,
    grip: 0.28,
};

/// As in `Idle`, so that the feet stay put in a fade.
pub const PLANTED: Foot = Foot { x: 0.112, z: -0.015, lift_m: 0.0, pitch: 0.0, toe_out: 8.0 };

pub const STANDING: Key = Key {
    hips: vec3(0.0, 0.945, 0.0),
    pelvis: Vec3::ZERO,
    chest: Vec3::ZERO,
    head: Vec3::ZERO,
    hands: [HANGING; 2],
    feet: [PLANTED; 2],
};

const SIDES: [Side; 2] = [Side::Left, Side::Right];

impl Key {
    /// The pose at a time, on a monotone cubic through `keys`.
    pub fn between(keys: &[(f32, Key)], time_s: f32) -> Key {
        let number = |key: &Key, channel: usize| bytemuck::cast_slice::<_, f32>(std::slice::from_ref(key))[channel];
        let mut blend = [Key::zeroed()];
        for (channel, value) in bytemuck::cast_slice_mut::<_, f32>(&mut blend).iter_mut().enumerate() {
            *value = track(&Vec::from_iter(keys.iter().map(|(at_s, key)| (*at_s, number(key, channel)))), time_s);
        }
        blend[0]
    }

    /// With the left and the right wrist at these points of model space, each given as if on the left.
    pub fn wrists_at(mut self, points: [Vec3; 2]) -> Key {
        let trunk = self.trunk();
        for ((hand, side), point) in self.hands.iter_mut().zip(SIDES).zip(points) {
            hand.wrist = point - trunk.shoulder(side);
        }
        self
    }

    fn trunk(&self) -> Pose {
        let [pelvis, chest, head] = [self.pelvis, self.chest, self.head].map(|degrees| {
            Quat::from_euler(EulerRot::XYZ, degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
        });
        Pose::new(self.hips - Bone::Hips.rest(), pelvis, chest, head)
    }

    pub fn pose(&self) -> Pose {
        let mut pose = self.trunk();
        for ((side, hand), foot) in SIDES.into_iter().zip(self.hands).zip(self.feet) {
            pose.reach(side, hand);
            let step = Step::planted(foot.x, foot.z, foot.pitch, foot.toe_out);
            pose.leg(side, Step { ankle: step.ankle + Vec3::Y * foot.lift_m, ..step });
        }
        pose
    }
}

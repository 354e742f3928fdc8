//! Poses an arm by where its hand is, for hands that must meet, rest on something or hold a prop.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::curve::ramp;
use crate::pose::{Pose, about, angles, frame, mirror};
use crate::skeleton::{ABOVE_ARM, ALONG_ARM, Bone::*, ELBOW_M, Side, WRIST_M};

/// A left arm, along the model's axes. Directions need not be of unit length, and angles are in degrees.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Reach {
    /// From [`Pose::shoulder`].
    pub wrist: Vec3,
    /// The way that the elbow points.
    pub elbow: Vec3,
    /// The forearm twists until its thumb's side faces this way.
    pub thumb: Vec3,
    /// Tips the hand towards its thumb.
    pub tip: f32,
    /// Bends the hand towards its palm.
    pub flex: f32,
    /// From 0 for a flat hand to 1 for a fist.
    pub grip: f32,
}

impl Pose {
    /// The chest's pivot and rotation in model space, mirrored for the right side.
    fn chest(&self, side: Side) -> (Vec3, Quat) {
        let [hips, spine, chest] = [Hips, Spine, Chest].map(|bone| mirror(side, self.rotations[bone as usize]));
        let waist = side.point(self.hips) + hips * (Spine.rest() - Hips.rest());
        (waist + hips * spine * (Chest.rest() - Spine.rest()), hips * spine * chest)
    }

    /// Where the shoulder is while its collarbone rests, mirrored for the right side.
    pub fn shoulder(&self, side: Side) -> Vec3 {
        let (pivot, chest) = self.chest(side);
        pivot + chest * (UpperArm.rest() - Chest.rest())
    }

    /// Two-bone IK. A wrist out of reach falls short along the straightened arm.
    pub fn reach(&mut self, side: Side, reach: Reach) {
        const FOREARM_M: f32 = WRIST_M - ELBOW_M;
        let chest = self.chest(side).1.inverse();
        // From here on, all is along the chest's axes. The collarbone follows a hand that goes up or forwards.
        let (wrist, pole, thumb) = (chest * reach.wrist, chest * reach.elbow, chest * reach.thumb);
        let collarbone = angles(0.0, -12.0 * ramp(0.1, 0.55, wrist.z), 22.0 * ramp(-0.2, 0.55, wrist.y) - 2.0);
        let span = UpperArm.rest() - Shoulder.rest();
        let wrist = wrist + span - collarbone * span;

        let (toward, reach_m) = (wrist.normalize(), wrist.length().min(0.997 * WRIST_M));
        let outward = pole.reject_from(toward).normalize();
        let along_m = (reach_m * reach_m + ELBOW_M * ELBOW_M - FOREARM_M * FOREARM_M) / (2.0 * reach_m);
        let elbow = toward * along_m + outward * (ELBOW_M * ELBOW_M - along_m * along_m).sqrt();
        let upper_arm = frame(elbow, toward.cross(outward)) * frame(ALONG_ARM, ABOVE_ARM).inverse();
        let bend = Quat::from_axis_angle(ABOVE_ARM, -elbow.angle_between(toward * reach_m - elbow));
        let thumb = (upper_arm * bend).inverse() * thumb;
        let half_twist = Quat::from_axis_angle(ALONG_ARM, -0.5 * thumb.dot(ABOVE_ARM).atan2(thumb.z));

        self.upper_arm(side, collarbone, collarbone.inverse() * upper_arm);
        self.set(side, LowerArm, bend * half_twist);
        self.set(side, Hand, half_twist * about(Vec3::Z, -reach.flex) * about(ABOVE_ARM, -reach.tip));
        self.grip(side, reach.grip);
    }
}

//! A pose in a fencer's terms: where the fists and the feet are, and which way the weapon points. All is in model space.

use glam::{Quat, Vec3};

use crate::curve::track;
use crate::pose::{Pose, Step, angles};
use crate::skeleton::Bone::{Chest, Hand, Hips, LowerArm, Spine, UpperArm};
use crate::skeleton::{ALONG_ARM, ELBOW_M, Side, WRIST_M};

/// Where an elbow points, as for the left arm and relative to the chest.
const ELBOW_POLE: Vec3 = Vec3::new(0.6, -0.7, -0.4);

#[derive(Clone, Copy)]
pub struct Fist {
    pub wrist: Vec3,
    /// The direction of a blade, or of the top of a shield.
    pub thumb: Vec3,
    /// The direction of a blade's edge, or of the face of a shield.
    pub knuckles: Vec3,
}

pub const fn fist(wrist: [f32; 3], thumb: [f32; 3], knuckles: [f32; 3]) -> Fist {
    Fist { wrist: Vec3::from_array(wrist), thumb: Vec3::from_array(thumb), knuckles: Vec3::from_array(knuckles) }
}

#[derive(Clone, Copy)]
pub struct Stance {
    /// Of the hips, from their place at rest.
    pub shift: Vec3,
    /// This and the next two are the degrees of [`angles`].
    pub hips: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    /// The left and the right, as are `ankles`.
    pub fists: [Fist; 2],
    pub ankles: [Vec3; 2],
    /// Of both feet, in degrees.
    pub pitch: f32,
}

impl Stance {
    /// The stance at a time, on smooth curves through the keys.
    pub fn along(keys: &[(f32, Self)], time_s: f32) -> Self {
        let number =
            |of: &dyn Fn(&Self) -> f32| track(&Vec::from_iter(keys.iter().map(|key| (key.0, of(&key.1)))), time_s);
        let vector = |of: &dyn Fn(&Self) -> Vec3| Vec3::from([0, 1, 2].map(|axis| number(&|key| of(key)[axis])));
        Self {
            shift: vector(&|key| key.shift),
            hips: vector(&|key| key.hips),
            chest: vector(&|key| key.chest),
            head: vector(&|key| key.head),
            fists: [0, 1].map(|side| Fist {
                wrist: vector(&|key| key.fists[side].wrist),
                thumb: vector(&|key| key.fists[side].thumb),
                knuckles: vector(&|key| key.fists[side].knuckles),
            }),
            ankles: [0, 1].map(|side| vector(&|key| key.ankles[side])),
            pitch: number(&|key| key.pitch),
        }
    }

    pub fn pose(&self) -> Pose {
        let [hips, chest, head] = [self.hips, self.chest, self.head].map(|by| angles(by.x, by.y, by.z));
        let mut pose = Pose::new(self.shift, hips, chest, head);
        for (index, side) in [Side::Left, Side::Right].into_iter().enumerate() {
            let ankle = side.point(self.ankles[index]);
            pose.leg(side, Step { ankle, pitch: self.pitch, toe_out: 14.0, toe_bend: 0.0 });
            hold(&mut pose, side, self.fists[index]);
        }
        pose
    }
}

/// Where the chest's pivot is, and how it is turned.
pub fn chest_of(pose: &Pose) -> (Vec3, Quat) {
    let mut place = pose.hips;
    let mut turn = pose.rotations[Hips as usize];
    for (parent, bone) in [(Hips, Spine), (Spine, Chest)] {
        place += turn * (bone.rest() - parent.rest());
        turn *= pose.rotations[bone as usize];
    }
    (place, turn)
}

/// Closes a hand and takes it to its place by two-bone IK. One that is out of reach falls short.
pub fn hold(pose: &mut Pose, side: Side, fist: Fist) {
    let (chest, chest_turn) = chest_of(pose);
    // From here on, all is relative to the chest and as for the left arm.
    let local = |vector: Vec3| side.point(chest_turn.inverse() * vector);
    let to_wrist = local(fist.wrist - chest) - (UpperArm.rest() - Chest.rest());
    let toward = to_wrist.normalize();
    let reach_m = to_wrist.length().clamp(0.12, 0.99 * WRIST_M);
    let along_m = (reach_m * reach_m + ELBOW_M * ELBOW_M - (WRIST_M - ELBOW_M).powi(2)) / (2.0 * reach_m);
    let aside = ELBOW_POLE.reject_from(toward).normalize();
    let elbow = toward * along_m + aside * (ELBOW_M * ELBOW_M - along_m * along_m).sqrt();
    let forearm = toward * reach_m - elbow;

    let upper = turn_to(elbow, forearm);
    let bent = Quat::from_rotation_arc(elbow.normalize(), forearm.normalize()) * upper;
    let thumb = local(fist.thumb).normalize();
    let hand = turn_to(local(fist.knuckles).reject_from(thumb), thumb);
    let lower = bent * Quat::from_axis_angle(ALONG_ARM, 0.5 * twist_rad(bent.inverse() * hand));

    pose.upper_arm(side, Quat::IDENTITY, upper);
    pose.set(side, LowerArm, upper.inverse() * lower);
    pose.set(side, Hand, lower.inverse() * hand);
    pose.grip(side, 0.95);
}

/// The rotation that takes the resting arm along `along`, and +Z as near to `ahead` as it can.
fn turn_to(along: Vec3, ahead: Vec3) -> Quat {
    let frame = |along: Vec3, ahead: Vec3| {
        let (x, z) = (along.normalize(), ahead.reject_from(along).normalize());
        Quat::from_rotation_axes(x, z.cross(x), z)
    };
    frame(along, ahead) * frame(ALONG_ARM, Vec3::Z).inverse()
}

fn twist_rad(rotation: Quat) -> f32 {
    2.0 * (rotation.xyz().dot(ALONG_ARM) / rotation.w).atan()
}

//! The soldiers' clips. The left fist holds a shield or a bow, and the right a sword or a spear.

use glam::{Quat, Vec3, vec3};

use super::stance::{Fist, Stance, chest_of, fist, hold};
use crate::clips::{Clip, KEYS_PER_S};
use crate::gait::{Gait, RUN, WALK};
use crate::pose::Pose;
use crate::skeleton::{Bone, Side};

const UP: [f32; 3] = [0.0, 1.0, 0.0];
const AHEAD: [f32; 3] = [0.0, 0.0, 1.0];

const AT_EASE: Stance = Stance {
    shift: vec3(0.0, -0.008, 0.0),
    hips: Vec3::ZERO,
    chest: vec3(-1.0, 0.0, 0.0),
    head: Vec3::ZERO,
    fists: [fist([0.2, 1.04, 0.2], UP, [0.4, 0.0, 1.0]), fist([-0.25, 1.06, 0.19], [0.0, 1.0, 0.06], AHEAD)],
    ankles: [vec3(0.13, 0.09, -0.015), vec3(-0.13, 0.09, -0.015)],
    pitch: 0.0,
};

/// The left foot leads, behind the shield.
const ON_GUARD: Stance = Stance {
    shift: vec3(0.0, -0.085, -0.02),
    hips: vec3(6.0, -22.0, 0.0),
    chest: vec3(10.0, -18.0, 0.0),
    head: vec3(2.0, 0.0, 0.0),
    fists: [fist([0.14, 1.13, 0.38], UP, [0.05, 0.0, 1.0]), fist([-0.31, 1.1, 0.14], [0.1, 0.8, 0.6], AHEAD)],
    ankles: [vec3(0.15, 0.09, 0.22), vec3(-0.17, 0.09, -0.26)],
    pitch: 0.0,
};

pub fn clips() -> Vec<Clip> {
    let charging = [fist([0.15, 1.2, 0.3], UP, [0.15, 0.0, 1.0]), fist([-0.27, 1.13, 0.2], [0.0, 0.85, 0.5], AHEAD)];
    let brandishing = [charging[0], fist([-0.33, 1.62, 0.16], [0.0, 1.0, -0.15], AHEAD)];
    vec![
        keyed("Idle", &idle()),
        gait("Walk", WALK, AT_EASE.fists),
        gait("Run", RUN, charging),
        gait("Charge", RUN, brandishing),
        keyed("Guard", &guard()),
        keyed("Cut", &cut()),
        keyed("Thrust", &thrust()),
        keyed("Shoot", &shoot()),
        keyed("Hit", &hit()),
        keyed("Fall", &fall_backwards()),
        keyed("Fall2", &fall_forwards()),
        keyed("Cheer", &cheer()),
    ]
}

fn sampled(duration_s: f32, pose: impl Fn(f32) -> Pose) -> Vec<Pose> {
    (0..=(duration_s * KEYS_PER_S).round() as usize).map(|key| pose(key as f32 / KEYS_PER_S)).collect()
}

fn keyed(name: &'static str, keys: &[(f32, Stance)]) -> Clip {
    Clip { name, keys: sampled(keys[keys.len() - 1].0, |time_s| Stance::along(keys, time_s).pose()), speed_m_s: None }
}

/// A gait whose fists ride with the chest, and take half of its turning.
fn gait(name: &'static str, gait: Gait, fists: [Fist; 2]) -> Clip {
    let pose = |time_s: f32| {
        let mut pose = gait.pose(if time_s < gait.duration_s - 1e-3 { time_s } else { 0.0 });
        let (chest, turn) = chest_of(&pose);
        let turn = Quat::IDENTITY.slerp(turn, 0.5);
        for (side, Fist { wrist, thumb, knuckles }) in [Side::Left, Side::Right].into_iter().zip(fists) {
            let wrist = chest + turn * (wrist - Bone::Chest.rest());
            hold(&mut pose, side, Fist { wrist, thumb: turn * thumb, knuckles: turn * knuckles });
        }
        pose
    };
    Clip { name, keys: sampled(gait.duration_s, pose), speed_m_s: Some(gait.speed_m_s) }
}

/// The trunk and both fists, moved.
fn swayed(stance: Stance, by: Vec3) -> Stance {
    let fists = stance.fists.map(|fist| Fist { wrist: fist.wrist + by, ..fist });
    Stance { shift: stance.shift + by, fists, ..stance }
}

fn idle() -> [(f32, Stance); 4] {
    let glancing = |x: f32, turn: f32| Stance { head: Vec3::Y * turn, ..swayed(AT_EASE, vec3(x, -0.002, 0.0)) };
    [(0.0, AT_EASE), (1.2, glancing(0.018, 12.0)), (2.8, glancing(-0.018, -10.0)), (4.0, AT_EASE)]
}

fn guard() -> [(f32, Stance); 4] {
    let [forth, back] = [vec3(0.015, -0.025, 0.04), vec3(-0.02, -0.015, -0.03)].map(|by| swayed(ON_GUARD, by));
    [(0.0, ON_GUARD), (0.4, forth), (0.9, back), (1.3, ON_GUARD)]
}

/// The weight is on the front foot, and the shield has swung aside.
fn lunging(weapon: Fist) -> Stance {
    Stance {
        shift: vec3(0.02, -0.12, 0.13),
        hips: vec3(12.0, 8.0, 0.0),
        chest: vec3(22.0, 26.0, 0.0),
        fists: [fist([0.36, 1.06, 0.3], UP, [0.8, 0.0, 0.6]), weapon],
        ..ON_GUARD
    }
}

/// The weight is on the back foot, and the weapon's shoulder is drawn back.
fn coiled(weapon: Fist) -> Stance {
    let shield = ON_GUARD.fists[0];
    Stance { shift: vec3(-0.02, -0.06, -0.08), chest: vec3(-3.0, -38.0, 0.0), fists: [shield, weapon], ..ON_GUARD }
}

/// It lands at 0.6 s, as a thrust does.
fn cut() -> [(f32, Stance); 6] {
    let raised = coiled(fist([-0.3, 1.62, -0.1], [0.1, 0.55, -0.8], [0.0, 0.8, 0.6]));
    let over = Stance { fists: [ON_GUARD.fists[0], fist([-0.24, 1.6, 0.26], UP, AHEAD)], ..ON_GUARD };
    let landed = lunging(fist([-0.08, 1.2, 0.72], [0.15, 0.35, 0.9], [0.0, -0.9, 0.4]));
    let spent = lunging(fist([0.0, 0.98, 0.6], [0.4, -0.15, 0.9], [0.0, -1.0, 0.0]));
    [(0.0, ON_GUARD), (0.36, raised), (0.5, over), (0.6, landed), (0.74, spent), (1.2, ON_GUARD)]
}

fn thrust() -> [(f32, Stance); 5] {
    let drawn = coiled(fist([-0.3, 1.02, -0.2], [0.08, 0.2, 1.0], [0.0, -1.0, 0.3]));
    let landed = lunging(fist([-0.12, 1.08, 0.6], [0.08, 0.2, 1.0], [0.0, -1.0, 0.3]));
    [(0.0, ON_GUARD), (0.4, drawn), (0.6, landed), (0.72, landed), (1.2, ON_GUARD)]
}

/// High, for a volley. The arrow is loosed at 1.2 s.
fn shoot() -> [(f32, Stance); 7] {
    let side_on = |bow: Fist, hand: [f32; 3], rise: f32| Stance {
        hips: vec3(0.0, -40.0, 0.0),
        chest: vec3(0.0, -66.0, rise),
        head: vec3(-1.6 * rise, -8.0, 0.0),
        fists: [bow, fist(hand, UP, AHEAD)],
        ankles: [vec3(0.13, 0.09, 0.13), vec3(-0.13, 0.09, -0.16)],
        ..swayed(AT_EASE, Vec3::Y * -0.02)
    };
    let nocked = side_on(fist([0.02, 1.2, 0.46], [0.0, 1.0, 0.1], AHEAD), [-0.09, 1.2, 0.2], 0.0);
    let high = fist([0.02, 1.64, 0.52], [0.0, 0.85, -0.52], [0.0, 0.52, 0.85]);
    let (drawn, loosed) = (side_on(high, [-0.17, 1.43, -0.03], 14.0), side_on(high, [-0.24, 1.42, -0.2], 14.0));
    [(0.0, AT_EASE), (0.4, nocked), (0.95, drawn), (1.2, drawn), (1.3, loosed), (1.55, loosed), (2.1, AT_EASE)]
}

fn reeling() -> Stance {
    Stance {
        shift: vec3(0.0, -0.1, -0.16),
        chest: vec3(-18.0, -8.0, 6.0),
        head: vec3(-22.0, 10.0, 0.0),
        fists: [
            fist([0.3, 1.25, 0.1], [0.1, 1.0, -0.3], [0.5, 0.3, 0.8]),
            fist([-0.44, 1.12, -0.1], [-0.5, 0.8, 0.3], AHEAD),
        ],
        ..ON_GUARD
    }
}

fn hit() -> [(f32, Stance); 3] {
    [(0.0, ON_GUARD), (0.13, reeling()), (0.5, ON_GUARD)]
}

/// The shield comes to lie face up.
fn fall_backwards() -> [(f32, Stance); 5] {
    let sinking = Stance {
        shift: vec3(0.0, -0.6, -0.36),
        hips: vec3(-35.0, -8.0, 0.0),
        chest: vec3(-25.0, 0.0, 0.0),
        head: vec3(-10.0, 0.0, 0.0),
        fists: [
            fist([0.4, 0.7, -0.3], [0.2, 0.7, -0.6], [0.4, 0.6, 0.6]),
            fist([-0.5, 0.62, -0.45], [-0.7, 0.5, 0.4], [-0.5, -0.3, -0.6]),
        ],
        ..ON_GUARD
    };
    let lying = Stance {
        shift: vec3(0.0, -0.82, -0.45),
        hips: vec3(-88.0, 0.0, 0.0),
        chest: vec3(-90.0, 0.0, 0.0),
        head: vec3(-92.0, 0.0, 20.0),
        fists: [
            fist([0.5, 0.06, -0.66], [0.4, 0.0, -0.9], [0.2, 1.0, 0.0]),
            fist([-0.6, 0.07, -0.9], [-0.35, 0.0, 0.94], [-0.94, 0.0, -0.35]),
        ],
        ankles: [vec3(0.16, 0.09, 0.16), vec3(-0.27, 0.08, 0.36)],
        pitch: -55.0,
    };
    [(0.0, ON_GUARD), (0.2, reeling()), (0.6, sinking), (0.9, lying), (1.1, lying)]
}

fn fall_forwards() -> [(f32, Stance); 5] {
    let kneeling = Stance {
        shift: vec3(0.0, -0.45, 0.1),
        hips: vec3(15.0, 0.0, 0.0),
        chest: vec3(32.0, 5.0, 0.0),
        head: vec3(45.0, 0.0, 0.0),
        fists: [
            fist([0.36, 0.55, 0.4], [0.2, 0.8, 0.5], [0.7, 0.1, 0.6]),
            fist([-0.34, 0.5, 0.34], [-0.3, 0.2, 0.9], [0.0, -1.0, 0.2]),
        ],
        ankles: [vec3(0.14, 0.13, -0.2), vec3(-0.17, 0.13, -0.3)],
        pitch: 60.0,
    };
    let lying = Stance {
        shift: vec3(0.0, -0.81, 0.3),
        hips: vec3(88.0, 0.0, 0.0),
        chest: vec3(90.0, 0.0, 0.0),
        head: vec3(88.0, 12.0, 0.0),
        fists: [
            fist([0.5, 0.05, 0.9], [0.3, 0.0, 0.95], [0.25, 1.0, 0.0]),
            fist([-0.45, 0.07, 0.45], [-0.6, 0.0, 0.8], [-0.8, 0.0, -0.6]),
        ],
        ankles: [vec3(0.14, 0.11, -0.56), vec3(-0.3, 0.11, -0.52)],
        pitch: 140.0,
    };
    [(0.0, ON_GUARD), (0.15, reeling()), (0.65, kneeling), (1.15, lying), (1.3, lying)]
}

fn cheer() -> [(f32, Stance); 3] {
    let raising = |y: f32, shift_y: f32| Stance {
        chest: vec3(-6.0, 0.0, -4.0),
        head: vec3(-14.0, 0.0, 0.0),
        fists: [fist([0.3, 1.1, 0.16], UP, [0.7, 0.0, 0.7]), fist([-0.3, y, 0.16], [-0.1, 1.0, -0.1], AHEAD)],
        ..swayed(AT_EASE, Vec3::Y * shift_y)
    };
    [(0.0, raising(1.42, -0.04)), (0.35, raising(1.8, 0.0)), (0.9, raising(1.42, -0.04))]
}

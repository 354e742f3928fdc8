//! Soldiers, with a sword in the right fist and a shield on the left forearm, or with a bow in the left fist. A blade and
//! a bow's upper limb leave a fist on its thumb's side, which is +Z at rest.

use glam::{Vec3, vec3};

use super::key::{Foot, HANGING, Key, PLANTED};
use super::{looped, through};
use crate::clips::Clip;
use crate::curve::cycle;
use crate::reach::Reach;

pub fn clips() -> Vec<Clip> {
    let hit = through("Hit", &[(0.0, GUARD), (0.1, STRUCK), (0.2, STRUCK), (0.6, GUARD)]);
    vec![looped("Guard", GUARD_S, guard), attack(), shoot(), hit, fall_backwards(), fall_forwards()]
}

const FIST: Reach = Reach { thumb: Vec3::Y, grip: 0.9, ..HANGING };
const SHIELD: Reach = Reach { wrist: vec3(-0.15, -0.16, 0.27), elbow: vec3(1.0, -0.6, 0.5), ..FIST };
const SWORD: Reach = Reach { wrist: vec3(0.1, -0.3, 0.26), elbow: vec3(0.4, -0.5, -1.0), tip: -22.0, ..FIST };
const FRONT_FOOT: Foot = Foot { x: 0.13, z: 0.19, toe_out: 0.0, ..PLANTED };
const BACK_FOOT: Foot = Foot { x: 0.16, z: -0.19, toe_out: 32.0, ..PLANTED };

const GUARD: Key = Key {
    hips: vec3(0.0, 0.89, 0.0),
    pelvis: vec3(6.0, -22.0, 0.0),
    chest: vec3(9.0, -16.0, 0.0),
    head: vec3(2.0, 0.0, 0.0),
    hands: [SHIELD, SWORD],
    feet: [FRONT_FOOT, BACK_FOOT],
};

const GUARD_S: f32 = 2.4;

/// Rocks from foot to foot behind the shield.
fn guard(time_s: f32) -> Key {
    let (rock, bob) = (cycle(time_s / GUARD_S, 0.25), cycle(2.0 * time_s / GUARD_S, 0.25));
    let mut key = GUARD;
    key.hips += vec3(0.012 * rock, 0.007 * bob, 0.02 * rock);
    key.chest += vec3(-bob, 2.5 * rock, 0.0);
    key.hands[0].wrist.y += 0.008 * bob;
    key.hands[1].wrist += vec3(0.012 * rock, 0.012 * bob, 0.0);
    key
}

/// A cut from above the right shoulder, which lands at 0.5 s.
fn attack() -> Clip {
    let raised =
        Reach { wrist: vec3(0.17, 0.27, 0.0), elbow: vec3(1.0, -0.3, 0.6), thumb: vec3(-0.4, 0.0, -1.0), ..FIST };
    let lifting =
        Reach { wrist: vec3(0.2, -0.02, 0.22), elbow: vec3(0.7, -1.0, 0.0), thumb: vec3(-0.2, 0.7, -0.7), ..FIST };
    let wound_up = Key {
        hips: vec3(-0.02, 0.895, -0.05),
        pelvis: vec3(0.0, -30.0, 0.0),
        chest: vec3(-4.0, -40.0, 0.0),
        hands: [Reach { wrist: vec3(-0.13, -0.12, 0.31), ..SHIELD }, raised],
        ..GUARD
    };
    let cutting = Reach { wrist: vec3(-0.08, -0.08, 0.5), elbow: vec3(0.5, -1.0, 0.0), tip: -35.0, ..FIST };
    let landed = Key {
        hips: vec3(0.01, 0.865, 0.1),
        pelvis: vec3(12.0, 4.0, 0.0),
        chest: vec3(20.0, 22.0, 0.0),
        head: vec3(8.0, 4.0, 0.0),
        hands: [Reach { wrist: vec3(0.08, -0.25, 0.2), elbow: vec3(1.0, -0.4, -0.4), ..SHIELD }, cutting],
        feet: [FRONT_FOOT, Foot { pitch: 22.0, ..BACK_FOOT }],
    };
    let mut over = Key::between(&[(0.0, wound_up), (1.0, landed)], 0.5);
    over.hands[1] = Reach { wrist: vec3(0.07, 0.3, 0.33), elbow: vec3(0.6, -0.8, 0.5), tip: -10.0, ..lifting };
    let mut spent = Key { chest: vec3(25.0, 28.0, 0.0), ..landed };
    spent.hands[1] = Reach { wrist: vec3(-0.15, -0.33, 0.33), thumb: vec3(0.25, 0.7, 0.7), ..cutting };
    let mut lifted = Key::between(&[(0.0, GUARD), (1.0, wound_up)], 0.5);
    lifted.hands[1] = lifting;
    let keys =
        [(0.0, GUARD), (0.16, lifted), (0.32, wound_up), (0.42, over), (0.5, landed), (0.62, spent), (1.0, GUARD)];
    through("Attack", &keys)
}

/// Stands side on, nocks an arrow, draws to the cheek, and looses at 1.5 s, a little upwards along +Z.
fn shoot() -> Clip {
    let bow = Reach { elbow: vec3(1.0, -0.6, 0.0), ..FIST };
    let string = Reach { elbow: vec3(0.6, 0.15, -1.0), grip: 0.6, ..FIST };
    let side_on = Key {
        hips: vec3(0.0, 0.925, 0.0),
        pelvis: vec3(0.0, -55.0, 0.0),
        chest: vec3(4.0, -48.0, 0.0),
        head: vec3(6.0, -8.0, 0.0),
        hands: [bow, string],
        feet: [
            Foot { x: 0.07, z: 0.17, toe_out: -30.0, ..PLANTED },
            Foot { x: 0.08, z: -0.17, toe_out: 68.0, ..PLANTED },
        ],
    };
    let aiming = Key { chest: vec3(-7.0, -76.0, 0.0), head: vec3(-8.0, -14.0, 0.0), ..side_on };
    let ready = side_on.wrists_at([vec3(0.03, 1.03, 0.42), vec3(0.22, 0.98, 0.06)]);
    let nocked = side_on.wrists_at([vec3(-0.06, 1.2, 0.5), vec3(0.12, 1.2, 0.25)]);
    let raised =
        Key { chest: vec3(-3.0, -60.0, 0.0), ..aiming }.wrists_at([vec3(-0.07, 1.53, 0.59), vec3(0.12, 1.48, 0.27)]);
    let drawn = aiming.wrists_at([vec3(-0.07, 1.55, 0.6), vec3(0.13, 1.46, -0.06)]);
    let mut loosed = aiming.wrists_at([vec3(-0.05, 1.54, 0.61), vec3(0.16, 1.47, -0.17)]);
    loosed.hands[1].grip = 0.15;
    let draw = [(0.0, ready), (0.35, nocked), (0.75, raised), (1.2, drawn)];
    through("Shoot", &[draw, [(1.5, drawn), (1.6, loosed), (1.85, loosed), (2.4, ready)]].concat())
}

const STRUCK: Key = Key {
    hips: vec3(0.0, 0.875, -0.07),
    pelvis: vec3(-3.0, -18.0, 0.0),
    chest: vec3(-13.0, -4.0, 4.0),
    head: vec3(-17.0, -14.0, 5.0),
    hands: [Reach { wrist: vec3(-0.08, -0.06, 0.25), ..SHIELD }, Reach { wrist: vec3(0.22, -0.25, 0.22), ..SWORD }],
    ..GUARD
};

/// The knees give, the hips land at 0.75 s and then the back, with the head towards -Z.
fn fall_backwards() -> Clip {
    let flung =
        Reach { wrist: vec3(0.25, -0.15, 0.3), elbow: vec3(1.0, -0.5, -0.6), thumb: vec3(-0.5, 1.0, 0.0), ..FIST };
    let buckled = Key {
        hips: vec3(0.0, 0.66, -0.26),
        pelvis: vec3(-6.0, -12.0, 0.0),
        chest: vec3(10.0, -4.0, 0.0),
        head: vec3(12.0, -6.0, 0.0),
        hands: [flung; 2],
        ..GUARD
    };
    let seated = Key {
        hips: vec3(0.0, 0.17, -0.5),
        pelvis: vec3(-48.0, -4.0, 0.0),
        chest: vec3(-26.0, 0.0, 0.0),
        head: vec3(0.0, 0.0, 0.0),
        hands: [
            Reach { wrist: vec3(0.28, -0.05, 0.3), ..flung },
            Reach { wrist: vec3(0.36, 0.08, 0.18), elbow: vec3(0.6, -1.0, 0.4), thumb: vec3(-0.6, 0.7, -0.5), ..flung },
        ],
        feet: [Foot { pitch: -30.0, ..FRONT_FOOT }, Foot { z: 0.02, lift_m: 0.05, pitch: -10.0, ..BACK_FOOT }],
    };
    let limp = Reach { elbow: vec3(1.0, -0.1, -0.7), grip: 0.6, ..FIST };
    let lying = Key {
        hips: vec3(0.0, 0.122, -0.57),
        pelvis: vec3(-88.0, 0.0, 0.0),
        chest: vec3(-90.0, 0.0, 4.0),
        head: vec3(-92.0, -38.0, 0.0),
        hands: [
            Reach { wrist: vec3(0.27, -0.02, 0.38), thumb: vec3(-1.0, 0.0, 0.4), ..limp },
            Reach {
                wrist: vec3(0.42, -0.03, -0.17),
                elbow: vec3(0.3, -0.1, 1.0),
                thumb: vec3(-0.7, 0.0, -1.0),
                ..limp
            },
        ],
        feet: [
            Foot { x: 0.17, z: 0.39, lift_m: 0.02, pitch: -62.0, toe_out: 14.0 },
            Foot { x: 0.2, z: 0.25, lift_m: 0.015, pitch: -48.0, toe_out: 25.0 },
        ],
    };
    let mut landed = Key { chest: vec3(-87.0, 0.0, 2.0), head: vec3(-68.0, -8.0, 0.0), ..lying };
    for (hand, foot) in landed.hands.iter_mut().zip(&mut landed.feet) {
        hand.wrist.y += 0.2;
        foot.lift_m += 0.12;
        foot.z -= 0.06;
    }
    let keys =
        [(0.0, GUARD), (0.13, STRUCK), (0.47, buckled), (0.75, seated), (0.97, landed), (1.25, lying), (1.5, lying)];
    through("Fall", &keys)
}

/// Doubles over, drops to the knees at 0.7 s and pitches onto the chest, with the head towards +Z.
fn fall_forwards() -> Clip {
    let slack = Reach { wrist: vec3(0.1, -0.42, 0.14), grip: 0.8, ..HANGING };
    let doubled = Key {
        hips: vec3(0.0, 0.83, -0.04),
        pelvis: vec3(16.0, -12.0, 0.0),
        chest: vec3(34.0, -6.0, 0.0),
        head: vec3(35.0, 0.0, 0.0),
        hands: [Reach { wrist: vec3(-0.08, -0.3, 0.08), ..SHIELD }, slack],
        feet: [Foot { z: 0.02, lift_m: 0.05, pitch: 15.0, ..FRONT_FOOT }, BACK_FOOT],
    };
    let on_toes = Foot { x: 0.13, z: -0.4, lift_m: 0.012, pitch: 75.0, toe_out: 6.0 };
    let kneeling = Key {
        hips: vec3(0.0, 0.52, 0.13),
        pelvis: vec3(8.0, 0.0, 0.0),
        chest: vec3(20.0, 0.0, 3.0),
        head: vec3(30.0, 0.0, 0.0),
        hands: [slack; 2],
        feet: [on_toes; 2],
    };
    let breaking =
        Reach { wrist: vec3(0.2, -0.25, 0.2), elbow: vec3(1.0, 0.0, -0.7), thumb: vec3(-1.0, 0.0, 0.3), ..slack };
    let toppling = Key {
        hips: vec3(0.0, 0.42, 0.4),
        pelvis: vec3(50.0, 0.0, 0.0),
        chest: vec3(58.0, 0.0, 0.0),
        head: vec3(50.0, 15.0, 0.0),
        hands: [breaking; 2],
        ..kneeling
    };
    let down = Reach { elbow: vec3(1.0, -0.1, -0.5), grip: 0.6, ..breaking };
    let lying = Key {
        hips: vec3(0.0, 0.125, 0.64),
        pelvis: vec3(89.0, 0.0, 0.0),
        chest: vec3(91.0, 4.0, -4.0),
        head: vec3(92.0, 65.0, 0.0),
        hands: [Reach { wrist: vec3(0.24, -0.045, 0.24), ..down }, Reach { wrist: vec3(0.2, -0.035, 0.38), ..down }],
        feet: [Foot { x: 0.12, ..on_toes }, Foot { x: 0.22, ..on_toes }],
    };
    let landed = Key { chest: vec3(87.0, 2.0, -2.0), head: vec3(74.0, 45.0, 0.0), ..lying };
    let keys =
        [(0.0, GUARD), (0.3, doubled), (0.7, kneeling), (1.05, toppling), (1.3, landed), (1.5, lying), (1.7, lying)];
    through("Fall2", &keys)
}

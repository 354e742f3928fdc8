//! Spectators. The feet stay where they are in `Idle`, and the seat is behind them, 0.42 m high.

use glam::{Vec3, vec3};

use super::key::{Foot, HANGING, Key, PLANTED, STANDING};
use super::{looped, through};
use crate::clips::Clip;
use crate::curve::{cycle, track};
use crate::reach::Reach;

const SIT_S: f32 = 4.0;

pub fn clips() -> Vec<Clip> {
    let (seated, rising) = (upright(), rising());
    let nearly_up = Key { hips: vec3(0.0, 0.88, -0.07), pelvis: Vec3::X * 14.0, chest: Vec3::X * 17.0, ..STANDING };
    let stand_up = [(0.0, seated), (0.3, leaning()), (0.55, rising), (0.85, nearly_up), (1.2, STANDING)];
    let sit_down = [(0.0, STANDING), (0.3, nearly_up), (0.6, rising), (0.85, leaning()), (1.3, seated)];
    vec![
        looped("Sit", SIT_S, |time_s| watching(seated, time_s, 13.0)),
        looped("Sit2", SIT_S, |time_s| watching(elbows_on_knees(), time_s, -9.0)),
        looped("Sit3", SIT_S, |time_s| watching(arms_folded(), time_s, 18.0)),
        through("StandUp", &stand_up),
        through("SitDown", &sit_down),
        mexican_wave(),
        looped("Cheer", 1.6, both_arms),
        looped("Cheer2", 1.2, one_fist),
        looped("Clap", 2.0, clap),
    ]
}

const ON_THIGH: Reach = Reach { elbow: vec3(0.6, 0.0, -1.0), thumb: vec3(-1.0, 0.25, 0.0), flex: -22.0, ..HANGING };

const SEATED: Key = Key {
    hips: vec3(0.0, 0.555, -0.36),
    pelvis: vec3(-13.0, 0.0, 0.0),
    chest: vec3(5.0, 0.0, 0.0),
    head: vec3(5.0, 0.0, 0.0),
    hands: [ON_THIGH; 2],
    feet: [PLANTED; 2],
};

fn upright() -> Key {
    SEATED.wrists_at([vec3(0.135, 0.625, -0.17); 2])
}

fn elbows_on_knees() -> Key {
    let clasped = Reach { elbow: vec3(0.3, -1.0, -0.3), thumb: Vec3::Y, flex: 8.0, grip: 0.55, ..HANGING };
    Key { pelvis: Vec3::X * 14.0, chest: Vec3::X * 44.0, hands: [clasped; 2], ..SEATED }
        .wrists_at([vec3(0.06, 0.68, 0.09), vec3(0.05, 0.665, 0.075)])
}

fn arms_folded() -> Key {
    let folded = Reach { elbow: vec3(0.7, -0.6, 0.6), thumb: Vec3::Y, flex: 25.0, grip: 0.5, ..HANGING };
    Key { pelvis: Vec3::X * -17.0, chest: Vec3::X * -2.0, hands: [folded; 2], ..SEATED }
        .wrists_at([vec3(-0.06, 0.815, -0.225), vec3(-0.06, 0.755, -0.24)])
}

/// One breath, while the eyes follow the play by `gaze` degrees to each side.
fn watching(mut key: Key, time_s: f32, gaze: f32) -> Key {
    let turn = gaze * track(&[(0.2, 0.0), (0.9, 1.0), (1.7, 0.9), (2.6, -0.8), (3.2, -0.9), (SIT_S, 0.0)], time_s);
    key.chest += vec3(-0.9 * cycle(time_s / SIT_S, 0.25), 0.12 * turn, 0.0);
    key.head.y += turn;
    key
}

/// Still on the seat, with the weight going over the feet.
fn leaning() -> Key {
    Key { pelvis: Vec3::X * 16.0, chest: Vec3::X * 34.0, head: Vec3::X * 12.0, ..SEATED }
        .wrists_at([vec3(0.135, 0.615, -0.07); 2])
}

/// Just off the seat, with the hands pushing on the knees.
fn rising() -> Key {
    Key { hips: vec3(0.0, 0.68, -0.22), pelvis: Vec3::X * 32.0, chest: Vec3::X * 42.0, ..leaning() }
        .wrists_at([vec3(0.15, 0.64, 0.05); 2])
}

const AT_SHOULDER: Reach = Reach {
    wrist: vec3(0.08, 0.0, 0.29),
    elbow: vec3(0.5, -1.0, 0.1),
    thumb: vec3(-1.0, 0.3, -0.2),
    grip: 0.2,
    ..HANGING
};

const OVERHEAD: Reach = Reach {
    wrist: vec3(0.12, 0.52, 0.09),
    elbow: vec3(0.8, -0.3, 0.6),
    thumb: vec3(-1.0, 0.0, -0.4),
    grip: 0.03,
    ..HANGING
};

fn on_tiptoe(share: f32) -> Key {
    let feet = [Foot { pitch: 22.0 * share, ..PLANTED }; 2];
    Key { hips: vec3(0.0, 0.94 + 0.045 * share, 0.02 * share), feet, ..STANDING }
}

/// Springs from the seat, throws both arms up, and sits down again.
fn mexican_wave() -> Clip {
    let forward = Reach { wrist: vec3(0.03, -0.27, 0.3), elbow: vec3(0.6, -0.6, -0.6), ..AT_SHOULDER };
    let low = Key { hands: [forward; 2], ..rising() };
    let half = Key {
        hips: vec3(0.0, 0.87, -0.07),
        pelvis: Vec3::X * 13.0,
        chest: Vec3::X * 12.0,
        hands: [Reach { wrist: vec3(0.08, 0.14, 0.31), ..AT_SHOULDER }; 2],
        ..STANDING
    };
    let top = Key { chest: Vec3::X * -6.0, head: Vec3::X * -10.0, hands: [OVERHEAD; 2], ..on_tiptoe(1.0) };
    let spread = Key { hands: [Reach { wrist: vec3(0.19, 0.49, 0.1), ..OVERHEAD }; 2], ..on_tiptoe(0.3) };
    let up = [(0.0, upright()), (0.22, leaning()), (0.45, low), (0.68, half), (1.0, top)];
    let down = [(1.8, spread), (2.12, half), (2.38, low), (2.62, leaning()), (3.0, upright())];
    through("MexicanWave", &[up, down].concat())
}

/// Bounces on the toes three times, and shakes both fists in the air.
fn both_arms(time_s: f32) -> Key {
    let beat = |lag: f32| 0.5 + 0.5 * cycle(3.0 * time_s / 1.6, lag);
    let sway = cycle(time_s / 1.6, 0.25);
    let wrist = vec3(0.2, 0.3, 0.13).lerp(vec3(0.19, 0.49, 0.08), beat(0.1));
    let mut key = on_tiptoe(beat(0.0));
    key.hips += vec3(0.015 * sway, -0.04 * (1.0 - beat(0.0)), 0.0);
    Key {
        chest: vec3(-2.0 - 4.0 * beat(0.05), 7.0 * sway, -3.0 * sway),
        head: vec3(-6.0 - 5.0 * beat(0.15), 10.0 * sway, 0.0),
        hands: [Reach { wrist, thumb: vec3(-0.7, 0.0, -0.7), grip: 0.95, ..OVERHEAD }; 2],
        ..key
    }
}

/// Punches the air twice with the right fist.
fn one_fist(time_s: f32) -> Key {
    let beat = |lag: f32| 0.5 + 0.5 * cycle(time_s / 0.6, lag);
    let fist = Reach { thumb: vec3(-0.6, 0.2, -0.8), grip: 1.0, ..AT_SHOULDER };
    let punch = vec3(0.12, 0.17, 0.2).lerp(vec3(0.09, 0.51, 0.15), beat(0.06));
    let clenched = vec3(0.07, -0.17 + 0.05 * beat(0.5), 0.24);
    let mut key = on_tiptoe(0.7 * beat(0.0));
    key.hips.y -= 0.05 * (1.0 - beat(0.0));
    Key {
        chest: vec3(5.0 - 9.0 * beat(0.04), 4.0 + 6.0 * beat(0.04), -6.0 * beat(0.04)),
        head: Vec3::X * -8.0 * beat(0.12),
        hands: [Reach { wrist: clenched, ..fist }, Reach { wrist: punch, elbow: OVERHEAD.elbow, ..fist }],
        ..key
    }
}

/// Six claps before the chest. The hands part slowly and meet fast.
fn clap(time_s: f32) -> Key {
    let apart = (0.5 - 0.5 * cycle(3.0 * time_s, 0.0)).powf(0.7);
    let sway = cycle(time_s / 2.0, 0.25);
    let hand = Reach { elbow: vec3(0.6, -1.0, -0.2), thumb: vec3(0.0, 1.0, -0.6), flex: -32.0, grip: 0.06, ..HANGING };
    let wrist = vec3(0.028 + 0.085 * apart, 1.26, 0.25);
    let shift = Vec3::X * 0.012 * sway;
    Key {
        hips: STANDING.hips + shift,
        chest: vec3(1.5 - apart, 0.0, -sway),
        head: vec3(2.0, 5.0 * sway, 0.0),
        hands: [hand; 2],
        ..STANDING
    }
    .wrists_at([wrist + shift, wrist - shift])
}

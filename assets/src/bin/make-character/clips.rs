//! The list of clips, and those that are played on the spot. Those share one stance, so that the feet stay put
//! when one fades into another.

use glam::{FloatExt, vec3};

use crate::curve::{cycle, ramp, track};
use crate::gait::{Gait, RUN, SPRINT, STRIDE, STROLL, WALK};
use crate::pose::{Arm, Pose, Step, angles};
use crate::skeleton::Side;

pub const KEYS_PER_S: f32 = 30.0;

pub struct Clip {
    pub name: &'static str,
    /// In a loop, the last is the first again.
    pub keys: Vec<Pose>,
    pub speed_m_s: Option<f32>,
}

pub fn all() -> [Clip; 6] {
    [
        sample("Idle", IDLE_S, idle),
        gait("Walk", WALK),
        gait("Run", RUN),
        gait("Sprint", SPRINT),
        sample("Jump", JUMP_S, jump),
        sample("Wave", WAVE_S, wave),
    ]
}

/// Other ways to walk and to wait, which the population has as well.
pub fn variations() -> [Clip; 4] {
    [
        gait("Walk2", STROLL),
        gait("Walk3", STRIDE),
        sample("Idle2", IDLE_S, look_around),
        sample("Idle3", IDLE_S, check_the_time),
    ]
}

fn gait(name: &'static str, gait: Gait) -> Clip {
    Clip { speed_m_s: Some(gait.speed_m_s), ..sample(name, gait.duration_s, |time_s| gait.pose(time_s)) }
}

pub fn sample(name: &'static str, duration_s: f32, pose: impl Fn(f32) -> Pose) -> Clip {
    let frames = (duration_s * KEYS_PER_S).round() as usize;
    Clip { name, keys: (0..=frames).map(|key| pose((key % frames) as f32 / KEYS_PER_S)).collect(), speed_m_s: None }
}

/// How far the hips are below the rest pose in an easy stance.
const EASE_M: f32 = -0.003;

fn standing_foot(pitch: f32) -> Step {
    Step::planted(0.112, -0.015, pitch, 8.0)
}

fn hanging_arm() -> Arm {
    Arm { forward: -3.0, outward: 11.5, roll: 16.0, elbow: 15.0, grip: 0.28, ..Arm::default() }
}

const IDLE_S: f32 = 6.0;

/// Two breaths, one shift of weight to each foot, and a glance to each side.
fn idle(time_s: f32) -> Pose {
    let phase = time_s / IDLE_S;
    let (breath, on_left) = (cycle(2.0 * phase, 0.25), cycle(phase, 0.25));
    let glance = track(&[(0.6, 0.0), (1.3, 14.0), (2.4, 15.0), (3.4, -11.0), (4.7, -12.0), (5.6, 0.0)], time_s);
    let mut pose = Pose::new(
        vec3(0.022 * on_left, EASE_M - 0.001 * on_left * on_left, 0.0),
        angles(0.0, 2.0 * on_left, 1.2 * on_left),
        angles(-1.1 * breath, 0.15 * glance, -1.6 * on_left),
        angles(-1.0 - 0.5 * breath, glance, -0.08 * glance),
    );
    for (side, sign) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        let rest = hanging_arm();
        let (outward, elbow) = (rest.outward + 1.5 * sign * on_left, rest.elbow + 1.5 * breath);
        pose.arm(side, Arm { shrug: 1.3 * breath, outward, elbow, ..rest });
        pose.leg(side, standing_foot(0.0));
    }
    pose
}

/// Rests on the right leg with that hand on the hip, and looks up and down the street.
fn look_around(time_s: f32) -> Pose {
    let breath = cycle(2.0 * time_s / IDLE_S, 0.25);
    let gaze = track(&[(0.3, 0.0), (1.2, 38.0), (2.3, 42.0), (3.5, -30.0), (4.8, -34.0), (5.8, 0.0)], time_s);
    let mut pose = Pose::new(
        vec3(-0.045 + 0.004 * breath, -0.011, 0.0),
        angles(0.0, 0.08 * gaze, -4.5),
        angles(-2.0 - breath, 0.3 * gaze, 3.5),
        angles(-3.0, gaze, 1.0),
    );
    let on_hip = Arm {
        forward: -14.0,
        outward: 47.0,
        roll: 62.0,
        elbow: 82.0,
        pronate: 10.0,
        grip: 0.7,
        shrug: breath,
        ..Arm::default()
    };
    pose.arm(Side::Right, on_hip);
    pose.arm(Side::Left, Arm { shrug: breath, outward: 7.0, ..hanging_arm() });
    for side in [Side::Left, Side::Right] {
        pose.leg(side, standing_foot(0.0));
    }
    pose
}

/// Raises the left wrist, looks at it, and lets it fall.
fn check_the_time(time_s: f32) -> Pose {
    let breath = cycle(2.0 * time_s / IDLE_S, 0.25);
    let raised = ramp(0.5, 1.4, time_s) * ramp(4.6, 3.6, time_s);
    let looking = ramp(0.7, 1.5, time_s) * ramp(4.0, 3.2, time_s);
    let mut pose = Pose::new(
        vec3(0.016 * cycle(time_s / IDLE_S, 0.4), EASE_M - 0.002, 0.0),
        angles(0.0, 2.0 * raised, 0.0),
        angles(3.0 * looking - breath, 4.0 * raised, 0.0),
        angles(24.0 * looking - 1.0, 9.0 * looking, 0.0),
    );
    let rest = Arm { shrug: 1.3 * breath, ..hanging_arm() };
    let watch = Arm {
        forward: rest.forward.lerp(36.0, raised),
        outward: rest.outward.lerp(22.0, raised),
        roll: rest.roll.lerp(58.0, raised),
        elbow: rest.elbow.lerp(92.0, raised),
        pronate: 40.0 * raised,
        grip: rest.grip.lerp(0.7, raised),
        ..rest
    };
    pose.arm(Side::Left, watch);
    pose.arm(Side::Right, rest);
    for side in [Side::Left, Side::Right] {
        pose.leg(side, standing_foot(0.0));
    }
    pose
}

const JUMP_S: f32 = 1.7;
const TAKE_OFF_S: f32 = 0.6;
const LANDING_S: f32 = 1.1;

/// The hips' height above the rest pose: a crouch, a parabola under gravity, and a landing that soaks up the fall.
fn jump_height_m(time_s: f32) -> f32 {
    const GRAVITY_M_S2: f32 = 9.81;
    const ON_TIPTOE_M: f32 = 0.055;
    let flight = |time_s: f32| ON_TIPTOE_M + 0.5 * GRAVITY_M_S2 * (time_s - TAKE_OFF_S) * (LANDING_S - time_s);
    let [off, rising, falling, down] =
        [TAKE_OFF_S, TAKE_OFF_S + 0.01, LANDING_S - 0.01, LANDING_S].map(|at| (at, flight(at)));
    if (TAKE_OFF_S..LANDING_S).contains(&time_s) {
        return flight(time_s);
    }
    track(&[(0.0, EASE_M), (0.39, -0.22), off, rising, falling, down, (1.28, -0.18), (JUMP_S, EASE_M)], time_s)
}

fn jump(time_s: f32) -> Pose {
    let key = |keys: &[(f32, f32)]| track(keys, time_s);
    let height_m = jump_height_m(time_s);
    let bow = key(&[(0.0, 0.0), (0.38, 36.0), (0.64, 2.0), (0.85, -3.0), (1.08, 7.0), (1.3, 28.0), (JUMP_S, 0.0)]);
    // The hips go back as the chest goes forward, which keeps the weight over the feet.
    let shift = vec3(0.0, height_m, -0.0035 * bow);
    let mut pose =
        Pose::new(shift, angles(0.7 * bow, 0.0, 0.0), angles(bow, 0.0, 0.0), angles(0.35 * bow - 1.0, 0.0, 0.0));

    let pitch = key(&[(0.5, 0.0), (TAKE_OFF_S, 38.0), (0.7, 48.0), (1.0, 38.0), (LANDING_S, 35.0), (1.18, 0.0)]);
    let mut step = standing_foot(pitch);
    if (TAKE_OFF_S..LANDING_S).contains(&time_s) {
        let tuck = key(&[(0.64, 0.0), (0.87, 1.0), (LANDING_S, 0.0)]);
        step.ankle += vec3(0.0, height_m - jump_height_m(TAKE_OFF_S) + 0.13 * tuck, -0.07 * tuck);
        step.toe_bend *= key(&[(TAKE_OFF_S, 1.0), (0.7, 0.0), (1.0, 0.0), (LANDING_S, 1.0)]);
    }
    let rest = hanging_arm();
    let arm = Arm {
        shrug: key(&[(0.45, 0.0), (0.75, 14.0), (1.25, 0.0)]),
        forward: key(&[
            (0.0, rest.forward),
            (0.34, -42.0),
            (0.62, 72.0),
            (0.8, 100.0),
            (1.1, 42.0),
            (1.3, 38.0),
            (JUMP_S, rest.forward),
        ]),
        open: key(&[(0.45, 0.0), (0.85, 35.0), (1.15, 22.0), (1.6, 0.0)]),
        outward: rest.outward + key(&[(0.0, 0.0), (0.4, 6.0), (0.7, 0.0)]),
        elbow: key(&[(0.0, rest.elbow), (0.4, 22.0), (0.65, 58.0), (0.9, 45.0), (1.35, 50.0), (JUMP_S, rest.elbow)]),
        ..rest
    };
    for side in [Side::Left, Side::Right] {
        pose.arm(side, arm);
        pose.leg(side, step);
    }
    pose
}

const WAVE_S: f32 = 2.8;

/// Raises the right hand, waves it and lets it fall.
fn wave(time_s: f32) -> Pose {
    let raised = ramp(0.0, 0.6, time_s) * ramp(WAVE_S, 2.1, time_s);
    // The elbow bends first and straightens last, so that the hand stays near the body.
    let bent = ramp(0.0, 0.45, time_s) * ramp(WAVE_S, 2.25, time_s);
    let waving = ramp(0.35, 0.7, time_s) * ramp(2.35, 2.0, time_s);
    let beat = |lag: f32| waving * cycle(time_s / 0.5, 0.3 + lag);
    let mut pose = Pose::new(
        vec3(0.018 * raised, EASE_M, 0.0),
        angles(0.0, -2.0 * raised, 1.0 * raised),
        angles(-2.0 * raised, -5.0 * raised, -3.5 * raised + 0.4 * beat(0.0)),
        angles(-1.0 - 2.0 * raised, 0.0, 4.0 * raised),
    );
    let rest = hanging_arm();
    let greeting = Arm {
        shrug: 13.0 * raised,
        forward: rest.forward.lerp(76.0, raised) + 3.0 * beat(-0.05),
        outward: rest.outward.lerp(0.0, raised),
        open: 55.0 * raised,
        roll: rest.roll.lerp(0.0, raised) + 8.0 * beat(0.0),
        elbow: rest.elbow.lerp(84.0, bent) + 14.0 * beat(0.0),
        pronate: 36.0 * raised,
        wrist: 14.0 * beat(0.12),
        grip: rest.grip.lerp(0.02, bent),
    };
    pose.arm(Side::Right, greeting);
    pose.arm(Side::Left, Arm { outward: rest.outward + 4.0 * raised, ..rest });
    for side in [Side::Left, Side::Right] {
        pose.leg(side, standing_foot(0.0));
    }
    pose
}

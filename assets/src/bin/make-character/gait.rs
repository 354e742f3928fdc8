//! Walking, running and sprinting. A cycle is two steps, and its phase is 0 as the left heel strikes.

use glam::vec3;

use crate::curve::{cycle, ramp, track};
use crate::pose::{Arm, Pose, Step, angles};
use crate::skeleton::Side;

/// A value that swings by `range` to either side of its `mean`.
#[derive(Clone, Copy)]
struct Swing {
    mean: f32,
    range: f32,
}

impl Swing {
    fn at(self, phase: f32, peak: f32) -> f32 {
        self.mean + self.range * cycle(phase, peak)
    }
}

pub struct Gait {
    pub speed_m_s: f32,
    pub duration_s: f32,
    /// The share of the cycle for which a foot is down. Under a half, there is a flight between steps.
    stance: f32,
    /// Where the ankle lands, beside and ahead of the hips.
    strike_x: f32,
    strike_z: f32,
    /// The foot's pitch, keyed by the share of the stance that has passed.
    roll: &'static [(f32, f32)],
    /// The foot in the air: the share of the swing that has passed, then the ankle's z and y, and the pitch.
    swing: &'static [(f32, [f32; 3])],
    /// The hips' height against standing, and the phase at which they are highest.
    bob: Swing,
    highest: f32,
    sway_m: f32,
    lean: f32,
    hip_turn: f32,
    chest_turn: f32,
    shoulder: Swing,
    elbow: Swing,
    grip: f32,
}

/// A walker vaults over the standing leg, and is highest in the middle of the stance.
pub const WALK: Gait = Gait {
    speed_m_s: 1.3,
    duration_s: 32.0 / 30.0,
    stance: 0.575,
    strike_x: 0.075,
    strike_z: 0.3,
    roll: &[(0.0, -20.0), (0.17, 0.0), (0.44, 0.0), (0.65, 7.0), (0.84, 26.0), (0.99, 60.0), (1.0, 62.5)],
    swing: &[
        (0.24, [-0.28, 0.24, 66.0]),
        (0.5, [-0.03, 0.176, 20.0]),
        (0.72, [0.18, 0.124, -5.0]),
        (0.9, [0.295, 0.119, -19.0]),
    ],
    bob: Swing { mean: -0.022, range: 0.014 },
    highest: 0.26,
    sway_m: 0.018,
    lean: 2.5,
    hip_turn: 6.0,
    chest_turn: 5.0,
    shoulder: Swing { mean: -3.0, range: 19.0 },
    elbow: Swing { mean: 23.0, range: 11.0 },
    grip: 0.28,
};

/// Short, slow steps with a roll of the hips and loose arms.
pub const STROLL: Gait = Gait {
    speed_m_s: 1.0,
    duration_s: 34.0 / 30.0,
    stance: 0.58,
    strike_x: 0.068,
    strike_z: 0.235,
    roll: &[(0.0, -15.0), (0.17, 0.0), (0.46, 0.0), (0.66, 6.5), (0.84, 23.0), (0.99, 50.0), (1.0, 52.0)],
    swing: &[
        (0.24, [-0.25, 0.215, 50.0]),
        (0.5, [-0.04, 0.163, 16.0]),
        (0.72, [0.135, 0.117, -3.0]),
        (0.9, [0.23, 0.112, -14.0]),
    ],
    bob: Swing { mean: -0.019, range: 0.01 },
    sway_m: 0.028,
    lean: -0.5,
    hip_turn: 7.5,
    chest_turn: 2.5,
    shoulder: Swing { mean: -3.0, range: 9.0 },
    elbow: Swing { mean: 13.0, range: 5.0 },
    grip: 0.2,
    ..WALK
};

/// Long, quick steps, leaning into them with bent arms that swing wide.
pub const STRIDE: Gait = Gait {
    speed_m_s: 1.6,
    duration_s: 28.0 / 30.0,
    stance: 0.56,
    strike_z: 0.32,
    swing: &[
        (0.24, [-0.3, 0.25, 68.0]),
        (0.5, [-0.03, 0.185, 20.0]),
        (0.72, [0.195, 0.128, -5.0]),
        (0.9, [0.315, 0.121, -19.0]),
    ],
    bob: Swing { mean: -0.029, range: 0.018 },
    sway_m: 0.012,
    lean: 6.0,
    hip_turn: 7.0,
    chest_turn: 9.0,
    shoulder: Swing { mean: -5.0, range: 30.0 },
    elbow: Swing { mean: 52.0, range: 20.0 },
    grip: 0.65,
    ..WALK
};

/// A runner sinks onto the standing leg as onto a spring, and is highest in flight.
pub const RUN: Gait = Gait {
    speed_m_s: 3.2,
    duration_s: 22.0 / 30.0,
    stance: 0.32,
    strike_x: 0.06,
    strike_z: 0.24,
    roll: &[(0.0, -12.0), (0.2, 0.0), (0.36, 0.0), (0.99, 56.0), (1.0, 57.0)],
    swing: &[
        (0.15, [-0.49, 0.3, 85.0]),
        (0.38, [-0.3, 0.42, 88.0]),
        (0.62, [0.05, 0.29, 30.0]),
        (0.86, [0.29, 0.175, -8.0]),
    ],
    bob: Swing { mean: -0.05, range: 0.03 },
    highest: 0.4,
    sway_m: 0.009,
    lean: 9.0,
    hip_turn: 6.0,
    chest_turn: 11.0,
    shoulder: Swing { mean: -12.0, range: 32.0 },
    elbow: Swing { mean: 94.0, range: 13.0 },
    grip: 0.85,
};

pub const SPRINT: Gait = Gait {
    speed_m_s: 6.0,
    duration_s: 18.0 / 30.0,
    stance: 0.225,
    strike_x: 0.055,
    strike_z: 0.26,
    roll: &[(0.0, -5.0), (0.2, 0.0), (0.3, 0.0), (0.99, 59.0), (1.0, 60.0)],
    swing: &[
        (0.14, [-0.58, 0.37, 105.0]),
        (0.38, [-0.27, 0.61, 120.0]),
        (0.62, [0.2, 0.45, 35.0]),
        (0.85, [0.35, 0.23, -4.0]),
    ],
    bob: Swing { mean: -0.058, range: 0.024 },
    highest: 0.36,
    sway_m: 0.005,
    lean: 17.0,
    hip_turn: 8.0,
    chest_turn: 14.0,
    shoulder: Swing { mean: 0.0, range: 54.0 },
    elbow: Swing { mean: 95.0, range: 15.0 },
    grip: 0.95,
};

const TOE_OUT: f32 = 4.0;

impl Gait {
    pub fn pose(&self, time_s: f32) -> Pose {
        let phase = time_s / self.duration_s;
        let mut pose = self.trunk(phase);
        for (side, phase) in [(Side::Left, phase), (Side::Right, (phase + 0.5).fract())] {
            pose.leg(side, if phase <= self.stance { self.standing_foot(phase) } else { self.swinging_foot(phase) });
            pose.arm(side, self.arm(phase));
        }
        pose
    }

    /// The pelvis turns with the leading leg and drops on the unsupported side; the chest answers it.
    fn trunk(&self, phase: f32) -> Pose {
        let over_left = cycle(phase, 0.5 * self.stance);
        let (drop, left_ahead) = (cycle(phase, 0.15), cycle(phase, self.lead()));
        let nod = cycle(2.0 * phase, 2.0 * self.highest + 0.6);
        Pose::new(
            vec3(self.sway_m * over_left, self.bob.at(2.0 * phase, 2.0 * self.highest), 0.0),
            angles(0.7 * self.lean, -self.hip_turn * left_ahead, 3.0 * drop),
            angles(self.lean * (1.0 + 0.12 * nod), self.chest_turn * left_ahead, -1.2 * drop),
            angles(0.3 * self.lean - 1.0 + 0.6 * nod, 0.1 * self.chest_turn * left_ahead, 0.0),
        )
    }

    /// The phase at which the left leg is farthest ahead of the right: as the right one pushes off, in a run.
    fn lead(&self) -> f32 {
        0.5 * (self.stance - 0.5).min(0.0)
    }

    /// An arm swings against its own side's leg, and each joint trails the one above it.
    fn arm(&self, phase: f32) -> Arm {
        let peak = 0.5 + self.lead();
        Arm {
            forward: self.shoulder.at(phase, peak + 0.01),
            outward: 9.0 + 0.09 * self.elbow.mean,
            roll: 9.0 + 0.16 * self.elbow.mean * cycle(phase, peak),
            elbow: self.elbow.at(phase, peak + 0.07),
            wrist: 5.0 * cycle(phase, peak + 0.15),
            grip: self.grip,
            ..Arm::default()
        }
    }

    /// The ground carries the foot backwards at the gait's speed while it rolls from heel to ball.
    fn standing_foot(&self, phase: f32) -> Step {
        let z = self.strike_z - self.speed_m_s * self.duration_s * phase;
        Step::planted(self.strike_x, z, track(self.roll, phase / self.stance), TOE_OUT)
    }

    fn swinging_foot(&self, phase: f32) -> Step {
        // Two close keys from each end of the stance give the swing its velocity at lift-off and at landing.
        const NEAR: f32 = 0.002;
        let passed = |phase: f32| (phase - self.stance) / (1.0 - self.stance);
        let standing = |phase: f32| {
            let step = self.standing_foot(phase.fract());
            (passed(phase), [step.ankle.z, step.ankle.y, step.pitch])
        };
        let keys =
            [&[self.stance - NEAR, self.stance].map(standing), self.swing, &[1.0, 1.0 + NEAR].map(standing)].concat();
        let [z, y, pitch] = [0, 1, 2].map(|channel| {
            track(&keys.iter().map(|(at, values)| (*at, values[channel])).collect::<Vec<_>>(), passed(phase))
        });
        let (off, strike) = (self.standing_foot(self.stance), self.standing_foot(0.0));
        let clear_of_other_leg = [(0.0, off.ankle.x), (0.5, 0.09), (1.0, strike.ankle.x)];
        let toe_bend = off.toe_bend * ramp(0.5, 0.05, passed(phase));
        Step { ankle: vec3(track(&clear_of_other_leg, passed(phase)), y, z), pitch, toe_out: TOE_OUT, toe_bend }
    }
}

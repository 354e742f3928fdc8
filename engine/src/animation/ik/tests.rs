//! Tests of the CPU reference against geometry.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, vec3};

use super::*;
use crate::animation::{Locals, Pose};
use crate::fixtures::{self, Dice, tube};
use crate::model::ClipId;
use crate::{Terrain, Transform};

struct Solved {
    locals: Vec<Transform>,
    world: Vec<Affine3A>,
}

impl Solved {
    fn new(ik: &Ik, aim: Aim, transform: Transform, moment: Option<(ClipId, f32)>, terrain: Option<&Terrain>) -> Self {
        let mut locals =
            Locals::sample(&ik.0.model, moment.map(|(clip, _)| clip), moment.map_or(0.0, |(_, time_s)| time_s));
        solve::solve(ik, &[aim.0], transform, terrain, &mut locals.joints);
        let world = Pose::new(&ik.0.model, locals.clone())
            .model_from_joint
            .into_iter()
            .map(|joint| transform.to_affine() * joint);
        Self { locals: locals.joints, world: world.collect() }
    }

    fn at_rest(ik: &Ik, aim: Aim) -> Self {
        Self::new(ik, aim, Transform::IDENTITY, None, None)
    }

    fn at(&self, joint: usize) -> Vec3 {
        self.world[joint].translation.into()
    }
}

fn on_tube(joints: usize, goal: Goal) -> Ik {
    Ik::new(&tube(joints).build().unwrap(), [("goal", goal)]).unwrap()
}

#[test]
fn two_bones_make_the_triangle_that_faces_the_pole() {
    let ik = on_tube(3, Goal::two_bone(["0", "1", "2"]));
    for (pole, elbow) in [(Vec3::Z, vec3(0.6, 0.0, 0.8)), (vec3(5.0, -2.0, 0.0), vec3(0.6, -0.8, 0.0))] {
        let solved = Solved::at_rest(&ik, Aim::at(Vec3::X * 1.2).pole(pole));
        assert!(
            solved.at(1).abs_diff_eq(elbow, 1e-5) && solved.at(2).abs_diff_eq(Vec3::X * 1.2, 1e-5),
            "{}",
            solved.at(1)
        );
    }
    let half = Solved::at_rest(&ik, Aim::at(Vec3::Z * 5.0).weight(0.5));
    assert!(half.at(2).abs_diff_eq(vec3(0.0, 1.0, 1.0) * 2f32.sqrt(), 1e-3), "{}", half.at(2));
}

#[test]
fn a_moving_arm_of_a_placed_character_meets_any_reachable_target() {
    let (model, dice) = (fixtures::character().model(), &mut Dice(2));
    let names = ["RightUpperArm", "RightLowerArm", "RightHand"];
    let [shoulder, elbow, hand] = names.map(|name| model.joint(name).unwrap().index());
    for goal in [Goal::two_bone(names), Goal::chain(Chain::new(names[0], names[2]))] {
        let ik = Ik::new(model, [("hand", goal)]).unwrap();
        for _ in 0..200 {
            let transform = Transform::at(dice.vector() * 50.0).with_rotation(dice.rotation()).with_scale(2.0);
            let moment = Some((ClipId::new((dice.roll() * 6.0) as usize), dice.roll()));
            let start = Solved::new(&ik, Aim::at(Vec3::ZERO).weight(0.0), transform, moment, None).at(shoulder);
            let target = start + dice.vector().normalize() * (0.15 + 0.85 * dice.roll());
            let solved = Solved::new(&ik, Aim::at(target).pole(start + dice.vector()), transform, moment, None);
            assert!(solved.at(hand).distance(target) < 1e-3, "{}", solved.at(hand).distance(target));
            let lengths = [solved.at(shoulder).distance(solved.at(elbow)), solved.at(elbow).distance(solved.at(hand))];
            assert!((lengths[0] - 0.536).abs() < 1e-4 && (lengths[1] - 0.474).abs() < 1e-4, "{lengths:?}");
        }
    }
}

#[test]
fn a_limited_chain_meets_targets_that_its_limits_allow_and_never_breaks_them() {
    let chain = Chain::new("0", "5").ball("0", 1.0).hinge("1", Vec3::X, 0.0..=1.5).ball("2", 0.6).ball("3", 0.0).hinge(
        "4",
        Vec3::Z,
        -0.8..=0.8,
    );
    let (ik, dice) = (on_tube(6, Goal::chain(chain)), &mut Dice(4));
    let (mut misses, scale) = (Vec::new(), 0.2);
    for round in 0..400 {
        let turns = [
            dice.vector() * 0.55,
            Vec3::X * 1.5 * dice.roll(),
            dice.vector() * 0.33,
            Vec3::ZERO,
            Vec3::Z * 0.8 * dice.vector().x,
        ];
        let reachable =
            turns.iter().rev().fold(Vec3::ZERO, |tip, &turn| Quat::from_scaled_axis(turn) * (tip + Vec3::Y));
        let target = scale * if round % 2 == 0 { reachable } else { dice.vector() * 6.0 };
        let solved = Solved::new(&ik, Aim::at(target), Transform::IDENTITY.with_scale(scale), None, None);
        misses.extend(
            Some(solved.at(5).distance(target)).filter(|&miss| round % 2 == 0 && (miss.is_nan() || miss > 1e-3)),
        );
        let [a, b, c, d, e] =
            [0, 1, 2, 3, 4].map(|at| solved.locals[at].rotation).map(|turn| (turn * turn.w.signum()).to_scaled_axis());
        assert!(a.length() < 1.001 && c.length() < 0.601 && d.length() < 1e-3);
        assert!(
            b.abs_diff_eq(Vec3::X * b.x.clamp(0.0, 1.5), 1e-3) && e.abs_diff_eq(Vec3::Z * e.z.clamp(-0.8, 0.8), 1e-3),
            "{b} {e}"
        );
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn unreachable_coincident_and_collinear_targets_stay_finite_and_steady() {
    for goal in [Goal::two_bone(["0", "1", "2"]), Goal::chain(Chain::new("0", "2"))] {
        let ik = on_tube(3, goal);
        // Each target, with where the tip must end.
        for (target, end) in [(0.0, 0.0), (1.0, 1.0), (1.9, 1.9), (2.0, 2.0), (50.0, 2.0), (-1.5, -1.5), (-1e6, -2.0)] {
            for pole in [Vec3::ZERO, Vec3::Y * 3.0] {
                let [solved, nudged] =
                    [0.0, 1e-5].map(|more| Solved::at_rest(&ik, Aim::at(Vec3::Y * (target + more)).pole(pole)));
                assert!(solved.world.iter().all(|joint| joint.is_finite()));
                assert!(solved.at(2).distance(Vec3::Y * end) < 1e-3, "{target}: {}", solved.at(2));
                assert!(target == 0.0 || solved.at(1).distance(nudged.at(1)) < 0.01, "{target}");
            }
        }
        let far = |at: u32| {
            Solved::at_rest(&ik, Aim::at(Quat::from_rotation_z(0.01 * at as f32) * vec3(3.0, 1.0, 1.0))).at(1)
        };
        assert!((0..100).all(|at| far(at).distance(far(at + 1)) < 0.02));
    }
}

#[test]
fn a_joint_looks_as_far_as_it_may() {
    let ik = on_tube(2, Goal::look_at("1", Vec3::Z, 1.0));
    let facing = |angle: f32| {
        Solved::at_rest(&ik, Aim::at(Vec3::Y + Quat::from_rotation_y(angle) * Vec3::Z)).world[1]
            .transform_vector3(Vec3::Z)
    };
    for (angle, turned) in [(0.5, 0.5), (-FRAC_PI_2, -1.0), (2.0 * FRAC_PI_2, 0.0)] {
        assert!(facing(angle).abs_diff_eq(Quat::from_rotation_y(turned) * Vec3::Z, 1e-5));
    }
}

#[test]
fn feet_stand_on_a_slope_as_they_would_on_the_floor() {
    let model = fixtures::character().model();
    let legs = [["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]];
    let ik = Ik::new(model, [("feet", Goal::feet("Hips", &legs))]).unwrap();
    let terrain = Terrain::new(glam::Vec2::splat(-5.0), 10.0, 2, vec![-2.5, 0.5, -0.5, 2.5]).unwrap();
    let transform = Transform::IDENTITY.with_rotation(Quat::from_rotation_y(0.7));
    for (clip, time_s) in [("Walk", 0.0), ("Walk", 0.3), ("Run", 0.2), ("Idle", 1.0)] {
        let moment = Some((model.clip(clip).unwrap(), time_s));
        let [flat, sloped] =
            [None, Some(&terrain)].map(|terrain| Solved::new(&ik, Aim::at(Vec3::ZERO), transform, moment, terrain));
        let lifted = Transform { position: Vec3::Y, ..transform };
        assert_eq!(Solved::new(&ik, Aim::at(Vec3::ZERO), lifted, moment, Some(&terrain)).locals, flat.locals);
        for foot in legs.map(|leg| model.joint(leg[2]).unwrap().index()) {
            let expected = flat.at(foot) + Vec3::Y * terrain.height_at(flat.at(foot));
            assert!(sloped.at(foot).distance(expected) < 1e-3, "{clip}: {} instead of {expected}", sloped.at(foot));
            let sole = sloped.world[foot].transform_vector3(Vec3::Y);
            assert!(clip != "Idle" || sole.abs_diff_eq(vec3(-0.3, 1.0, -0.2).normalize(), 0.02), "{sole}");
        }
    }
}

#[test]
fn a_wrong_goal_is_named() {
    let model = tube(60).build().unwrap();
    for (goal, expected) in [
        (Goal::two_bone(["0", "1", "x"]), r#"goal "g": tube has no joint named "x"; it has ["0", "1""#),
        (Goal::two_bone(["1", "0", "2"]), r#""0" is not below "1""#),
        (Goal::chain(Chain::new("0", "2").ball("2", 1.0)), r#""2" is not among the joints that turn, ["0", "1"]"#),
        (Goal::chain(Chain::new("0", "2").ball("1", f32::NAN)), "runs from NaN"),
        (Goal::chain(Chain::new("55", "57")), "involve 58 joints, and the limit is 48"),
        (Goal::look_at("1", Vec3::ZERO, 1.0), "finite and not zero"),
    ] {
        let message = Ik::new(&model, [("g", goal)]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_wrong_goal_has_a_typed_cause() {
    use super::IkDefect::*;
    let model = tube(60).build().unwrap();
    let defect = |goal| Ik::new(&model, [("g", goal)]).unwrap_err().defect;
    assert!(matches!(defect(Goal::two_bone(["0", "1", "x"])), UnknownJoint(unknown) if unknown.name == "x"));
    assert_eq!(defect(Goal::two_bone(["1", "0", "2"])), NotBelow { upper: "1".into(), lower: "0".into() });
    assert_eq!(defect(Goal::chain(Chain::new("55", "57"))), TooManyJoints { count: 58, limit: 48 });
    assert_eq!(defect(Goal::chain(Chain::new("0", "2").until(0.0, 0))), Convergence);
    assert_eq!(defect(Goal::look_at("1", Vec3::Z, -1.0)), LookAngle(-1.0));
    assert_eq!(defect(Goal::feet("0", &[])), NoLegs);
    let twice = Ik::new(&model, ["a", "b", "b"].map(|name| (name, Goal::look_at("1", Vec3::Z, 1.0)))).unwrap_err();
    assert_eq!((twice.goal.as_str(), twice.defect), ("b", DuplicateName));
}

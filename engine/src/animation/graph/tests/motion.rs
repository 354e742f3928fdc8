//! Root motion and strides.

use glam::Quat;

use super::*;
use crate::RootMotion;
use crate::animation::{Reach, gait};
use crate::model::{Clip, ClipId, Interpolation, JointId, Keys, ModelBuilder, Track};

fn travelled(model: &Model, state: State, x: f32, ticks: usize) -> Vec3 {
    let graph = Graph::new(model, &desc([Layer::new("base").state(state)]).with_root_motion()).unwrap();
    let mut machine = Machine::new(&graph, 0.3);
    machine.set("x", x);
    (0..ticks).map(|_| machine.tick()).sum()
}

#[test]
fn root_motion_survives_loops_blends_and_reversal() {
    let model = model().with_root_motion("0", RootMotion::Exact).unwrap();
    assert_near(
        model.pose(model.clip("slow").unwrap(), 2.0).unwrap().model_from_joint[0].translation.into(),
        Vec3::ZERO,
    );
    assert_near(travelled(&model, State::clip("slow", "slow"), 0.0, 600), Vec3::X * 20.0);
    assert_near(travelled(&model, State::clip("slow", "slow").speed(-0.5), 0.0, 600), Vec3::X * -10.0);
    let blend = State::blend_1d("both", "x", [("a", 0.0), ("slow", 2.0)]);
    // Half of 6 m in each cycle of 2 s; or, when paced, what the parameter says.
    assert_near(travelled(&model, blend.clone(), 1.0, 600), Vec3::X * 15.0);
    assert_near(travelled(&model, blend.paced_by("x"), 1.0, 600), Vec3::X * 10.0);
}

#[test]
fn a_turning_clip_plays_on_the_spot_and_keeps_its_arc() {
    // A quarter of a circle of radius 2, to the left.
    let (mut builder, times) = (tube(2), (0..=60).map(|at| at as f32 / 60.0).collect::<Vec<_>>());
    let turns: Vec<_> =
        times.iter().map(|time_s| Quat::from_rotation_y(time_s * std::f32::consts::FRAC_PI_2)).collect();
    let places = turns.iter().map(|&turn| Vec3::X * 2.0 - turn * Vec3::X * 2.0 + Vec3::Y).collect();
    let (joint, how) = (JointId::new(0), Interpolation::Linear);
    let tracks = vec![
        Track::Position(joint, Keys::new(how, times.clone(), places)),
        Track::Rotation(joint, Keys::new(how, times, turns)),
    ];
    let clip = builder.add_clip(Clip::new("arc", tracks));
    for how in [RootMotion::Exact, RootMotion::Steady] {
        let model = builder.clone().build().unwrap().with_root_motion("0", how).unwrap();
        assert!(
            model.pose(clip, 0.7).unwrap().model_from_joint[0]
                .abs_diff_eq(glam::Affine3A::from_translation(Vec3::Y), 1e-4)
        );
        assert_near(travelled(&model, State::clip("arc", "arc"), 0.0, 120), vec3(0.0, 2.0, 1.0) * std::f32::consts::PI);
    }
}

#[test]
fn the_speeds_of_gaits_are_read_from_their_feet() {
    let model = crate::fixtures::character().model();
    for (clip, expected) in [("Idle", 0.0), ("Walk", 1.3), ("Run", 3.2), ("Sprint", 6.0)] {
        let speed = model.ground_speed(model.clip(clip).unwrap()).unwrap();
        assert!((speed - expected).abs() <= 0.03 * expected.max(1.0), "{clip}: {speed}");
    }
}

#[test]
fn a_clip_that_starts_on_the_other_foot_is_brought_into_phase() {
    let model = crate::fixtures::character().model();
    let (walk, run) = (model.clip("Walk").unwrap(), model.clip("Run").unwrap());
    let mut late = model.clips()[run.index()].clone();
    fn halve<T: Copy>(Keys { values, .. }: &mut Keys<T>) {
        let laps = values.len() - 1;
        *values = (0..=laps).map(|at| values[(at + laps / 2) % laps.max(1)]).collect();
    }
    for track in &mut late.tracks {
        match track {
            Track::Position(_, keys) => halve(keys),
            Track::Rotation(_, keys) => halve(keys),
            _ => (),
        }
    }
    let mut builder = ModelBuilder::from(model);
    let (late, model) = (builder.add_clip(late), builder.build().unwrap());
    let apart = |other: ClipId| {
        let phases = gait::phases(&model, &Reach::new(&model), &[walk, other]);
        (phases[1] - phases[0]).rem_euclid(1.0)
    };
    assert_eq!(apart(run), 0.0);
    assert!((apart(late) - 0.5).abs() < 0.13, "{}", apart(late));
}

#[test]
fn a_hand_that_sweeps_the_floor_is_not_a_foot() {
    use crate::model::{Binding, Joint, Part};
    let mut builder = crate::fixtures::cube(Default::default());
    // A foot that is down for half of a second's cycle and slides 1 back; fingers that dip as low, and go slower.
    let mut tracks = Vec::new();
    for (height, travel) in [(0.0, 1.0), (1.0, 0.1), (1.0, 0.1), (1.0, 0.1)] {
        let joint = builder.add_joint(Joint::new("limb", None, crate::Transform::at(Vec3::Y * height)));
        // The foot's mesh hangs on a node that is higher than the fingers.
        let node =
            builder.add_joint(Joint::new("mesh", Some(joint), crate::Transform::at(Vec3::Y * 1.2 * (1.0 - height))));
        builder.add_part(Part::new(crate::model::MeshId::new(0), Binding::Rigid(node)));
        let places = vec![Vec3::Z * travel, Vec3::ZERO, vec3(0.0, 0.3, 0.5 * travel), Vec3::Z * travel];
        tracks.push(Track::Position(joint, Keys::new(Interpolation::Linear, vec![0.0, 0.5, 0.75, 1.0], places)));
    }
    let head = builder.add_joint(Joint::new("head", None, crate::Transform::at(Vec3::Y * 2.0)));
    builder.add_part(Part::new(crate::model::MeshId::new(0), Binding::Rigid(head)));
    let clip = builder.add_clip(Clip::new("walk", tracks));
    assert!((builder.build().unwrap().ground_speed(clip).unwrap() - 2.0).abs() < 1e-3);
}

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::figure::{ADULT, WALK_M_S, frames, walk};
use super::{Played, character, furthest};
use crate::animation::motion::Bone::{Hand, Hips};
use crate::animation::motion::Side::Left;
use crate::animation::motion::{AllowedRange, Motion, MotionError};
use crate::model::{Clip, ClipId, Interpolation, JointId, Keys, Track};

fn cleaned(played: &Played, clean: impl FnOnce(&mut Motion) -> Result<(), MotionError>) -> Played {
    let mut motion = played.motion();
    clean(&mut motion).unwrap();
    Played::new(&played.model, motion.to_clip())
}

fn hips_along(path: impl Fn(f32) -> Vec3) -> Played {
    Played::new(&ADULT.build(), Clip::new("path", vec![Track::Position(JointId::new(1), frames(path))]))
}

fn key_count(clip: &Clip) -> usize {
    clip.tracks.iter().map(|track| track.times_s().len()).sum()
}

#[test]
fn a_long_recording_keeps_its_frames_and_sparse_keys_get_more() {
    for (keys, rate_hz, frames) in [(72_001, 120.0, 72_001), (25, 24.0, 49)] {
        let times_s = (0..keys).map(|key| (key as f64 / rate_hz) as f32).collect();
        let track = Track::Position(JointId::new(1), Keys::new(Interpolation::Linear, times_s, vec![Vec3::Y; keys]));
        assert_eq!(Played::new(&ADULT.build(), Clip::new("still", vec![track])).motion().timing.frames, frames);
    }
}

#[test]
fn a_trimmed_motion_starts_at_0() {
    let walk = walk(&ADULT.build());
    let middle = cleaned(&walk, |motion| motion.trim(0.5..1.25));
    assert!((middle.duration_s() - 0.75).abs() < 1e-6 && furthest(&middle.skin(0.25), &walk.skin(0.75)) < 1e-5);
    assert!((cleaned(&walk, |motion| motion.trim(1.5..f32::INFINITY)).duration_s() - 0.5).abs() < 1e-6);
}

#[test]
fn smoothing_has_a_gaussian_s_response_and_keeps_the_ends() {
    // exp(-(2 pi f sigma)^2 / 2) is 0.97 at 2 Hz and 0.17 at 15 Hz.
    let shaky = hips_along(|time_s| vec3((TAU * 2.0 * time_s).cos(), (TAU * 15.0 * time_s).cos(), time_s));
    let smooth = cleaned(&shaky, |motion| motion.smooth(0.02));
    assert!(smooth.place(Hips, 1.0).abs_diff_eq(vec3(0.969, 0.169, 1.0), 5e-3), "{}", smooth.place(Hips, 1.0));
    [0.0, 2.0].into_iter().for_each(|time_s| assert_eq!(smooth.place(Hips, time_s), shaky.place(Hips, time_s)));
}

#[test]
fn smoothing_is_not_misled_by_a_rotation_s_sign() {
    let flipping =
        frames(|time_s| Quat::from_rotation_y(time_s) * if (time_s * 60.0).round() % 2.0 == 0.0 { 1.0 } else { -1.0 });
    let turning = Played::new(&ADULT.build(), Clip::new("turn", vec![Track::Rotation(JointId::new(1), flipping)]));
    assert!(furthest(&cleaned(&turning, |motion| motion.smooth(0.05)).skin(1.0), &turning.skin(1.0)) < 1e-5);
}

#[test]
fn a_closed_loop_meets_its_start_in_pose_and_speed_and_keeps_its_travel() {
    let open = cleaned(&walk(&ADULT.build()), |motion| motion.trim(0.1..1.3));
    let closed = cleaned(&open, |motion| motion.close_loop(0.4));
    let (travel, end_s, frame_s) = (Vec3::Z * 1.2 * WALK_M_S, open.duration_s(), 1.0 / 60.0);
    let seam = |played: &Played| {
        let hand = |time_s: f32| played.place(Hand(Left), time_s);
        let speeds = (hand(frame_s) - hand(0.0)).distance(hand(end_s) - hand(end_s - frame_s)) / frame_s;
        let moved: Vec<_> = played.skin(0.0).iter().map(|vertex| vertex + travel).collect();
        (furthest(&moved, &played.skin(end_s)), speeds)
    };
    assert!(seam(&open).0 > 0.1 && seam(&closed).0 < 1e-5 && seam(&closed).1 < 0.02, "{:?}", seam(&closed));
    assert!(furthest(&closed.skin(0.75), &open.skin(0.75)) < 1e-5);
}

#[test]
fn closing_a_loop_mends_height_and_speed_but_not_travel() {
    let closed = cleaned(&hips_along(|time_s| vec3(time_s * time_s, time_s, 0.0)), |motion| motion.close_loop(1.0));
    let step = |time_s: f32| closed.place(Hips, time_s + 1.0 / 60.0) - closed.place(Hips, time_s);
    assert!(
        closed.place(Hips, 2.0).abs_diff_eq(Vec3::X * 4.0, 1e-5) && step(0.0).abs_diff_eq(step(119.0 / 60.0), 1e-5)
    );
}

#[test]
fn a_motion_in_place_keeps_its_sway_and_returns_its_travel() {
    let mut motion = hips_along(|time_s| vec3(3.0 + 0.1 * (TAU * time_s).sin(), 0.9, 2.0 * time_s)).motion();
    assert!(motion.keep_in_place().abs_diff_eq(Vec3::Z * 4.0, 1e-5));
    assert!(Played::new(&ADULT.build(), motion.to_clip()).place(Hips, 1.25).abs_diff_eq(vec3(0.1, 0.9, 0.0), 1e-4));
}

#[test]
fn reducing_keeps_the_corners_of_straight_lines() {
    let reduced = hips_along(|time_s| Vec3::X * (time_s - 0.5).abs()).motion().reduce(1e-3).unwrap();
    assert_eq!(reduced.tracks[0].times_s(), [0.0, 0.5, 2.0]);
}

#[test]
fn reducing_keeps_every_vertex_within_the_error_and_uses_much_of_it() {
    let tangle = Played::own(&crate::fixtures::tangle(30, 3), ClipId::new(2));
    for (played, errors) in [(walk(&ADULT.build()).on(character()), [0.002, 0.02]), (tangle, [0.05, 0.3])] {
        let (motion, mut keys_before) = (played.motion(), usize::MAX);
        let exact = Played::new(&played.model, motion.to_clip());
        for max_error in errors {
            let clip = motion.reduce(max_error).unwrap();
            assert!(key_count(&clip) < keys_before.min(key_count(&motion.to_clip()) / 2), "{}", key_count(&clip));
            keys_before = key_count(&clip);
            let reduced = Played::new(&played.model, clip);
            let worst = motion
                .timing
                .times_s()
                .map(|at_s| furthest(&reduced.skin(at_s), &exact.skin(at_s)))
                .fold(0.0, f32::max);
            assert!(worst <= max_error && worst > 0.2 * max_error, "{worst} for {max_error}");
        }
    }
}

#[test]
fn a_single_frame_survives_every_step() {
    let mut motion = walk(&ADULT.build()).motion();
    motion.trim(1.0..1.0).and(motion.trim(0.0..1.0)).and(motion.smooth(0.1)).and(motion.close_loop(0.1)).unwrap();
    assert_eq!(motion.keep_in_place(), Vec3::ZERO);
    assert_eq!(motion.reduce(0.01).unwrap(), motion.to_clip());
}

#[test]
fn wrong_arguments_are_refused() {
    let mut motion = walk(&ADULT.build()).motion();
    let rule = |result| match result {
        Err(MotionError::Invalid { rule, .. }) => rule,
        other => panic!("{other:?}"),
    };
    assert_eq!(rule(motion.trim(3.0..4.0)), AllowedRange::WithinClip(2.0));
    assert_eq!(rule(motion.trim(1.0..0.5)), AllowedRange::NotBefore(1.0));
    assert_eq!(rule(motion.smooth(-1.0)), AllowedRange::NotNegative);
    let message = motion.trim(3.0..4.0).unwrap_err().to_string();
    assert_eq!(message, "the start of the trim is 3, but must be from 0 to the clip's 2 s");
    assert!(motion.trim(1.0..0.5).is_err() && motion.smooth(-1.0).is_err() && motion.close_loop(f32::NAN).is_err());
    assert!(motion.reduce(f32::INFINITY).is_err() && motion.duration_s() == 2.0);
    let ages = Track::Position(JointId::new(1), Keys::new(Interpolation::Linear, vec![0.0, 1e9], vec![Vec3::ZERO; 2]));
    let ages = Played::new(&ADULT.build(), Clip::new("ages", vec![ages]));
    assert!(matches!(Motion::new(&ages.model, ages.clip), Err(MotionError::TooLong { .. })));
}

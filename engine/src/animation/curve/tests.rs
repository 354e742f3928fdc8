use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, Vec4, vec2};

use super::*;
use crate::animation::sampling::sample;
use crate::model::{Interpolation, Keys, Track};

#[track_caller]
fn assert_near<T: Value + std::fmt::Debug>(found: T, expected: T) {
    assert!(found.gap(expected) < 1e-5, "{found:?} is not {expected:?}");
}

#[test]
fn easings_run_from_0_to_1_without_a_jump() {
    for (index, &easing) in Easing::ALL.iter().enumerate() {
        assert_eq!(easing as usize, index);
        assert_eq!([-1.0, 0.0, 1.0, 2.0, f32::NAN].map(|t| easing.apply(t)), [0.0, 0.0, 1.0, 1.0, 0.0], "{easing}");
        // The steepest, the elastic ones, have a slope below 17.
        let step = |at: i32| (easing.apply((at + 1) as f32 / 1e5) - easing.apply(at as f32 / 1e5)).abs();
        assert!((0..100_000).all(|at| step(at) < 2e-4), "{easing}");
    }
}

#[test]
fn easings_have_the_values_worked_by_hand() {
    let quarter = Easing::ALL[..7].iter().map(|easing| easing.apply(0.25)).collect::<Vec<_>>();
    assert_eq!(quarter, [0.25, 0.0625, 0.4375, 0.125, 0.015625, 0.578125, 0.0625]);
    assert_eq!(Easing::CubicInOut.apply(0.75), 0.9375);
    // A whole period from the end, the envelope is (2^7 - 1) / 1023.
    assert_near(Easing::ElasticIn.apply(0.7), 127.0 / 1023.0);
    assert_near(Easing::ElasticOut.apply(0.3), 896.0 / 1023.0);
    assert_near(Easing::ElasticInOut.apply(0.35), 63.5 / 1023.0);
    // Half-way through the fall, on the ground, and at the top of the first bounce.
    for (time, done) in [(0.5, 0.25), (1.0, 1.0), (1.5, 0.75)] {
        assert_near(Easing::BounceOut.apply(time / 2.75), done);
        assert_near(Easing::BounceIn.apply(1.0 - time / 2.75), 1.0 - done);
        assert_near(Easing::BounceInOut.apply(0.5 + time / 5.5), 0.5 + done / 2.0);
    }
}

#[test]
fn easings_go_by_their_names() {
    Easing::ALL.iter().for_each(|&easing| assert_eq!(easing.to_string().parse(), Ok(easing)));
    assert_eq!("quad-in-out".parse(), Ok(Easing::QuadInOut));
    let message = "quad".parse::<Easing>().unwrap_err().to_string();
    assert!(message.starts_with(r#"there is no easing named "quad"; there are linear, quad-in, "#), "{message}");
}

#[test]
fn each_key_chooses_its_span() {
    let hermite = Span::Hermite { leaving: 0.0, arriving: 4.0 };
    let keys = [(1.0, 7.0, Span::Step), (2.0, 4.0, Span::Linear), (4.0, 0.0, hermite), (6.0, 4.0, Span::Step)];
    let curve = Curve::new(keys.map(|(time_s, value, span)| Key::new(time_s, value, span))).unwrap();
    assert_eq!([0.0, 1.9, 2.0, 2.5, 5.0, 9.0].map(|time_s| curve.sample(time_s)), [7.0, 7.0, 4.0, 3.0, 1.0, 4.0]);
}

#[test]
fn catmull_rom_follows_a_parabola_through_uneven_keys() {
    let curve = Curve::through([0.0, 1.0, 4.0, 4.5].map(|t| (t, vec2(t * t, 3.0 * t))), Span::CatmullRom).unwrap();
    [1.5, 2.0, 3.9].into_iter().for_each(|t| assert_near(curve.sample(t), vec2(t * t, 3.0 * t)));
    // The first span has slopes of 1 and 2: 1/2 + (1 - 2) / 8.
    assert_near(curve.sample(0.5), vec2(0.375, 1.5));
}

#[test]
fn a_bezier_span_is_solved_for_its_time() {
    // Half-way along, the time is (3 * 3 + 3 * 4 + 4) / 8 and the value (3 * 8 + 3 * 0 + 16) / 8.
    let span = Span::Bezier { leaving: (3.0, 8.0), arriving: (4.0, 0.0) };
    assert_near(Curve::through([(0.0, 0.0), (4.0, 16.0)], span).unwrap().sample(3.125), 5.0);
}

#[test]
fn rotations_take_the_short_way_whatever_their_signs() {
    let turn = Quat::from_rotation_y;
    let eased = Curve::through([(0.0, turn(0.0)), (1.0, turn(2.0) * -3.0)], Span::Eased(Easing::QuadIn)).unwrap();
    assert_near(eased.sample(0.5), turn(0.5));
    let keys = [(0.0, turn(0.0)), (1.0, -turn(1.0)), (2.0, turn(2.0)), (3.0, -turn(3.0))];
    assert_near(Curve::through(keys, Span::CatmullRom).unwrap().sample(1.5), turn(1.5));
}

#[test]
fn a_closed_loop_is_smooth_at_its_seam_and_an_open_one_jumps() {
    let quarters = [0.0, 1.0, 2.0, 3.0, 4.0];
    let circle = Curve::through(quarters.map(|t| (t + 1.0, Vec2::from_angle(t * FRAC_PI_2))), Span::CatmullRom);
    let circle = circle.unwrap().looped();
    // The slopes are (0, 1) and (-1, 0), so each component is 1/2 + 1/8.
    [1.5, 9.5, -2.5].into_iter().for_each(|time_s| assert_near(circle.sample(time_s), Vec2::splat(0.625)));
    assert_near(circle.sample(0.5), vec2(0.625, -0.625));

    let spin = Curve::through(quarters.map(|t| (t, Quat::from_rotation_y(t * FRAC_PI_2))), Span::CatmullRom);
    let spin = spin.unwrap().looped();
    [0.5, 3.5].into_iter().for_each(|t| assert_near(spin.sample(t), Quat::from_rotation_y(t * TAU / 4.0)));

    let ramp = Curve::through([(0.0, 0.0), (1.0, 1.0), (4.0, 4.0)], Span::CatmullRom).unwrap().looped();
    assert_near(ramp.sample(4.5), 0.5);
}

#[test]
fn baking_includes_both_ends() {
    let fade = Curve::through([(1.0, Vec4::ONE), (3.0, Vec4::ZERO)], Span::Linear).unwrap().looped();
    assert_eq!(fade.bake(5), [1.0, 0.75, 0.5, 0.25, 0.0].map(Vec4::splat));
    assert_eq!((fade.bake(0), fade.bake(1)), (vec![], vec![Vec4::ONE]));
}

fn worst_gap<T: Value>(curve: &Curve<T>, keys: &Keys<T>) -> f32 {
    let times_s = (-100..=4100).map(|at| curve.start_s().blend(curve.end_s(), at as f32 / 4000.0));
    times_s.map(|time_s| curve.sample(time_s).gap(sample(keys, time_s))).fold(0.0, crate::fixtures::worse)
}

#[test]
fn imported_keys_come_back_as_they_were() {
    fn check<T: Value>(keys: &Keys<T>) {
        let curve = Curve::from_keys(keys).unwrap();
        let again = curve.to_keys(0.0).unwrap();
        assert!(worst_gap(&curve, keys) < 1e-4 && worst_gap(&curve, &again) < 1e-5);
        assert!(again.times_s == keys.times_s);
        assert!(again.interpolation == keys.interpolation || keys.times_s.len() == 1);
    }
    for track in crate::fixtures::tangle(3, 1).clips().iter().flat_map(|clip| &clip.tracks) {
        match track {
            Track::Position(_, keys) | Track::Scale(_, keys) => check(keys),
            Track::Rotation(_, keys) => check(keys),
            Track::Morph(_, keys) => check(keys),
        }
    }
}

#[test]
fn what_keys_can_hold_is_kept_exactly() {
    let curve = |spans: [Span<f32>; 4]| {
        let points = [(0.0, 1.0), (1.0, 3.0), (2.5, -1.0), (2.5, 2.0), (3.0, 0.0)];
        Curve::new((0..5).map(|key| Key::new(points[key].0, points[key].1, spans[key % 4]))).unwrap()
    };
    let stairs = curve([Span::Step, Span::Linear, Span::Linear, Span::Linear]).to_keys(0.0).unwrap();
    let expected = vec![1.0, 1.0, 3.0, -1.0, 2.0, 0.0];
    assert_eq!(stairs, Keys::new(Interpolation::Linear, vec![0.0, 1.0, 1.0, 2.5, 2.5, 3.0], expected));
    let mixed = curve([Span::Linear, Span::CatmullRom, Span::CatmullRom, Span::Step]);
    assert!(worst_gap(&mixed, &mixed.to_keys(0.0).unwrap()) < 1e-6);
    let eased = Curve::through([(0.0, 0.0), (1.0, 1.0)], Span::Eased(Easing::CubicInOut)).unwrap();
    assert_eq!(eased.to_keys(1e-5).unwrap().times_s, [0.0, 0.5, 1.0]);
}

#[test]
fn the_rest_is_kept_within_the_tolerance() {
    fn check<T: Value>(from: T, to: T) {
        let upright = Span::Bezier { leaving: (1.0, to), arriving: (1.5, from) };
        for span in Easing::ALL.iter().map(|&easing| Span::Eased(easing)).chain([upright]) {
            let keys = [Key::new(1.0, from, span), Key::new(3.0, to, Span::Linear), Key::new(4.0, from, Span::Step)];
            let curve = Curve::new(keys).unwrap();
            for tolerance in [3e-2, 2e-3] {
                let keys = curve.to_keys(tolerance).unwrap();
                assert!(worst_gap(&curve, &keys) <= tolerance && keys.times_s.len() < 100);
            }
        }
    }
    check(Vec3::ZERO, Vec3::ONE);
    check(Quat::from_rotation_x(1.0), Quat::from_rotation_y(2.5));
}

#[test]
fn errors_name_the_key_and_the_cause() {
    let refusal = |points: &[(f32, f32)], span| Curve::through(points.to_vec(), span).unwrap_err().to_string();
    let two = [(0.0, 0.0), (1.0, 1.0)];
    assert_eq!(refusal(&[], Span::Step), "a curve needs at least one key");
    assert_eq!(refusal(&[(0.0, 0.0), (1.0, f32::NAN)], Span::Step), "key 1: its value is not finite");
    assert!(refusal(&[(2.0, 0.0), (1.0, 0.0)], Span::Step).starts_with("key 1 is at 1 s, earlier than"));
    assert!(refusal(&two, Span::Hermite { leaving: f32::INFINITY, arriving: 0.0 }).contains("slope"));
    assert!(refusal(&two, Span::Bezier { leaving: (0.5, 0.0), arriving: (1.5, 0.0) }).contains("handle is at 1.5 s"));
    let short = Keys::new(Interpolation::CubicSpline, vec![0.0], vec![1.0]);
    assert_eq!(Curve::from_keys(&short), Err(CurveError::WrongLength { found: 1, expected: 3 }));
    let elastic = Curve::through(two, Span::Eased(Easing::ElasticOut)).unwrap();
    for tolerance in [0.0, -1.0, f32::NAN] {
        assert!(matches!(elastic.to_keys(tolerance), Err(CurveError::Tolerance { key: 0, .. })));
    }
}

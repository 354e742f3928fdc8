//! The demos, as they play without input.

use throng::glam::Vec2;

use super::pixels::{BLUE, GREEN, PURPLE, RED, SKIN, YELLOW, find, gap, middle, shoot};
use super::{assert_fails, folder, sandbox};

#[test]
fn states_reports_the_walk_and_keeps_the_torch_at_the_hand() {
    let (picture, said) = shoot(&folder(), "demo states --frames 10 --size 240x135");
    assert!(said.contains("0.12 s: walk"), "{said}");
    let (jumper, flame) = (middle(&find(&picture, RED)), middle(&find(&picture, YELLOW)));
    assert!(jumper.distance(Vec2::new(120.0, 67.0)) < 12.0, "{jumper}");
    assert!((jumper.x - 30.0..jumper.x - 5.0).contains(&flame.x) && flame.y > jumper.y, "{flame} {jumper}");
}

#[test]
fn ik_brings_the_hand_and_the_tentacle_to_their_targets() {
    let (picture, _) = shoot(&folder(), "demo ik --frames 2 --size 480x270");
    for (target, tip) in [(RED, SKIN), (GREEN, PURPLE)] {
        let miss_px = gap(middle(&find(&picture, target)), &find(&picture, tip));
        assert!(miss_px < 7.0, "{miss_px}");
    }
}

#[test]
fn easing_names_its_plots_and_puts_each_ball_on_its_curve() {
    let (picture, said) = shoot(&folder(), "demo easing --frames 31 --size 480x270");
    assert!(throng::curve::Easing::ALL.iter().all(|easing| said.contains(&easing.to_string())), "{said}");
    // The first row, in which a plot is 51.4 pixels square and starts every 74.6.
    let balls = find(&picture, RED);
    let ball = |column: usize| {
        let is_in = |place: &Vec2| place.y < 80.0 && ((place.x - 16.0) / 74.6) as usize == column;
        middle(&balls.iter().copied().filter(is_in).collect::<Vec<_>>())
    };
    // A quarter of the way through linear, quad-in, quad-out, quad-in-out, cubic-in and cubic-out.
    for (column, value) in [0.25, 0.0625, 0.4375, 0.125, 0.0156, 0.578].into_iter().enumerate() {
        let wanted = Vec2::new(27.3 + 74.6 * column as f32 + 51.4 * 0.25, 70.2 - 51.4 * value);
        assert!(ball(column).distance(wanted) < 1.5, "{column}: {} is not {wanted}", ball(column));
    }
}

#[test]
fn retarget_takes_the_figures_out_of_their_t_pose_and_keeps_their_sizes() {
    let (picture, _) = shoot(&folder(), "demo retarget --motion hero.glb --clip Idle --frames 2 --size 320x180");
    let [toddler, strider, brute] = [RED, GREEN, BLUE].map(|color| {
        let places = find(&picture, color).into_iter();
        places.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)))
    });
    assert!(strider.0.y < brute.0.y && brute.0.y < toddler.0.y);
    assert!([strider, brute].iter().all(|figure| (figure.1.y - toddler.1.y).abs() < 5.0), "all stand on the floor");
    let size = strider.1 - strider.0;
    assert!(size.x < 0.35 * size.y, "its arms hang: {size}");
}

#[test]
fn a_wrong_demo_lists_the_right_ones() {
    let folder = folder();
    assert_fails(&mut sandbox(&folder, "demo dance"), 2, "states, ik, easing, retarget, lights");
    assert_fails(&mut sandbox(&folder, "demo ik --motion hero.glb"), 2, "only `demo retarget`");
}

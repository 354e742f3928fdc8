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
fn particles_has_a_fire_and_a_glowing_figure() {
    let (picture, _) = shoot(&folder(), "demo particles --frames 30 --size 160x90");
    let (fire, aura) = (picture.get_pixel(80, 48).0, picture.get_pixel(101, 52).0);
    assert!(fire[0] > 220 && fire[2] < fire[0] && aura[2] > aura[0], "{fire:?} {aura:?}");
}

#[test]
fn bodies_plots_an_energy_that_grows_under_explicit_euler_alone() {
    let (picture, _) = shoot(&folder(), "demo bodies --frames 180 --size 480x270 --quality plain");
    let rise = |color| {
        let heights =
            find(&picture, color).into_iter().filter(|at| at.x > 115.0 && at.x < 280.0 && at.y > 52.0 && at.y < 97.0);
        let (low, high) = heights
            .filter(|at| (at.x - 240.0).abs() > 12.0)
            .fold((f32::MAX, 0.0f32), |(low, high), at| (low.min(at.y), high.max(at.y)));
        high - low
    };
    assert!(rise(RED) > 14.0 && (0.0..5.0).contains(&rise(GREEN)), "{} {}", rise(RED), rise(GREEN));
}

#[test]
fn cloth_moves_its_flags() {
    let [first, later] =
        [1, 30].map(|frames| shoot(&folder(), &format!("demo cloth --frames {frames} --size 240x135")).0);
    let in_the_sky = first.enumerate_pixels().filter(|&(x, y, pixel)| y < 55 && pixel != later.get_pixel(x, y));
    assert!(in_the_sky.count() > 200);
}

#[test]
fn a_wrong_demo_lists_the_right_ones() {
    let folder = folder();
    assert_fails(
        &mut sandbox(&folder, "demo dance"),
        2,
        "states, ik, easing, retarget, lights, particles, bodies, cloth",
    );
    assert_fails(&mut sandbox(&folder, "demo ik --motion hero.glb"), 2, "only `demo retarget`");
}

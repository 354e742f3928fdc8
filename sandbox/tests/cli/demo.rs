//! The demos, as they play without input.

use std::ops::Range;

use throng::glam::Vec2;

use super::pixels::{BLUE, Color, GREEN, PURPLE, RED, SKIN, YELLOW, find, gap, middle, shoot};
use super::{assert_fails, folder, sandbox};

/// The blue of the plots.
const AZURE: Color = |[r, g, b]| b > 150.0 && b > 2.5 * r && b > 1.3 * g;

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
fn easing_writes_a_name_over_each_plot_and_puts_each_ball_on_its_curve() {
    let (picture, _) = shoot(&folder(), "demo easing --fps 2 --frames 2 --size 960x540 --quality plain");
    // The first row of six cards. What is in one, as the corners of a box:
    let bounds = |color: Color, column: usize| {
        let is_in = |place: &Vec2| (48.0..205.0).contains(&place.y) && ((place.x - 6.0) / 158.0) as usize == column;
        let places = find(&picture, color).into_iter().filter(is_in);
        places.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)))
    };
    let white: Color = |color| color.iter().all(|&channel| channel > 200.0);
    let mut name_widths = Vec::new();
    // A quarter of the way through linear, quad-in, quad-out, quad-in-out, cubic-in and cubic-out.
    for (column, value) in [0.25, 0.0625, 0.4375, 0.125, 0.0156, 0.578].into_iter().enumerate() {
        let [(low, high), ball, name] = [AZURE, RED, white].map(|color| bounds(color, column));
        let wanted = low + (high - low) * Vec2::new(0.25, 1.0 - value);
        assert!(ball.0.midpoint(ball.1).distance(wanted) < 2.0, "{column}: {ball:?} is not at {wanted}");
        assert!(name.1.y < low.y, "{column}: {name:?}");
        name_widths.push(name.1.x - name.0.x);
    }
    assert!(name_widths[0] > 20.0 && name_widths[..4].is_sorted(), "the first four names grow: {name_widths:?}");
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
    let flags = "--fps 1 --frames 6 --size 960x540 --render-scale 0.25 --quality plain";
    let (picture, _) = shoot(&folder(), &format!("demo bodies {flags}"));
    // How far a line rises in the left chart or the right. Each is 91 pixels high, for an energy of 12 or of 0.1.
    let rise = |color, columns: Range<f32>| {
        let places =
            find(&picture, color).into_iter().filter(|at| columns.contains(&at.x) && (96.0..192.0).contains(&at.y));
        let (low, high) = places.fold((f32::MAX, 0.0f32), |(low, high), at| (low.min(at.y), high.max(at.y)));
        high - low
    };
    let [explicit, semi_implicit, verlet] =
        [rise(RED, 150.0..480.0), rise(GREEN, 500.0..830.0), rise(AZURE, 500.0..830.0)];
    // In 5 s the first grows to 3.7. The second swings by 3.3% each way, and the third by 0.1%.
    assert!((17.0..23.0).contains(&explicit), "{explicit}");
    assert!((56.0..67.0).contains(&semi_implicit) && (0.0..4.0).contains(&verlet), "{semi_implicit} {verlet}");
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

//! Weapons and shields. Each is rigid in a fist, whose axes are: out through the knuckles, out of the back of the hand, and
//! out past the thumb.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::mesh::{Vertex, circle};
use crate::population::paint::Material::{Accent, Bag, Fixed, Steel, Top};
use crate::population::paint::Paint;
use crate::population::shapes::{Shape, all_skinned, loft, tube};
use crate::population::{Part, part};
use crate::skeleton::Side::{self, Left, Right};
use crate::skeleton::{ABOVE_ARM, KNUCKLES_M, on_arm};
use crate::weights;

const BLADE: Paint = Steel.coloured(0.46, 0.47, 0.5);
const IRON: Paint = Steel.coloured(0.18, 0.18, 0.19);
const ASH: Paint = Fixed.coloured(0.3, 0.18, 0.08);
const SHIELD_SIDES: usize = 16;

pub fn parts() -> Vec<Part> {
    vec![
        part("Sword", sword()),
        part("Spear", spear()),
        part("Bow", bow()),
        part("RoundShield", shield(|unit| 0.33 * unit, |angle_rad| (angle_rad / TAU * 8.0).rem_euclid(2.0) < 1.0)),
        part("KiteShield", shield(kite, |angle_rad| (angle_rad / FRAC_PI_2).rem_euclid(2.0) < 1.0)),
    ]
}

fn in_fist(side: Side, point: Vec3) -> Vec3 {
    side.point(on_arm(vec3(KNUCKLES_M - 0.012, -0.032, 0.0) + point))
}

fn held(side: Side, points: impl IntoIterator<Item = Vec3>) -> Vec<Vertex> {
    all_skinned(points.into_iter().map(|point| in_fist(side, point)), weights::fist)
}

/// A solid along the grip of the right hand. Each row is a distance, a half width, a half thickness, and the paint of the band
/// that follows.
fn hafted(corners: usize, rows: &[(f32, f32, f32, Paint)]) -> Shape {
    let ring = |&(z, width, thickness, _): &(f32, f32, f32, Paint)| {
        held(Right, circle(corners).map(|unit| (unit * vec2(width, thickness)).extend(z)))
    };
    loft(rows.iter().map(ring), |band| rows[band].3)
}

fn sword() -> Shape {
    let mut sword = hafted(4, &[(0.07, 0.032, 0.009, BLADE), (0.7, 0.025, 0.007, BLADE), (0.82, 0.002, 0.002, BLADE)]);
    sword.add(hafted(4, &[(0.055, 0.11, 0.02, IRON), (0.08, 0.12, 0.02, IRON)]));
    let grip = Bag.plain();
    sword.add(hafted(5, &[(-0.1, 0.02, 0.02, IRON), (-0.07, 0.028, 0.028, grip), (0.06, 0.014, 0.014, grip)]));
    sword
}

fn spear() -> Shape {
    let mut spear = hafted(5, &[(-0.75, 0.018, 0.018, ASH), (1.42, 0.018, 0.018, ASH)]).smooth();
    spear.add(hafted(4, &[(1.4, 0.02, 0.02, BLADE), (1.52, 0.045, 0.012, BLADE), (1.76, 0.002, 0.002, BLADE)]));
    spear
}

fn bow() -> Shape {
    let point = |share: f32| in_fist(Left, vec3(-0.2 * share * share, 0.0, 0.8 * share));
    let stave: Vec<_> = (-4..=4).map(|at| at as f32 / 4.0).map(|at| (point(at), 0.021 - 0.011 * at.abs())).collect();
    let mut bow = tube(&stave, 5, ABOVE_ARM, weights::fist, ASH);
    bow.add(tube(&[-1.0, 1.0].map(|end| (point(end), 0.004)), 3, ABOVE_ARM, weights::fist, Fixed.shaded(0.6)));
    bow
}

/// Round above, and drawn out to a point below.
fn kite(unit: Vec2) -> Vec2 {
    let below = (-unit.y).max(0.0);
    vec2(0.26 * unit.x * (1.0 - 0.45 * below * below), 0.27 * unit.y - 0.31 * below)
}

/// A domed board with an iron rim and a boss. `is_bright` says at which angles it has the second colour.
fn shield(outline: fn(Vec2) -> Vec2, is_bright: fn(f32) -> bool) -> Shape {
    // How far it stands out from the fist, and its share of the outline.
    let rows = [(0.035, 0.3), (-0.015, 1.0), (0.01, 1.0), (0.022, 0.93), (0.055, 0.55), (0.068, 0.1)];
    let ring = |(out_m, share): (f32, f32)| {
        held(Left, circle(SHIELD_SIDES).map(|unit| outline(unit) * share).map(|at| vec3(out_m, at.x, at.y)))
    };
    let mut shield = loft(rows.map(ring), |band| [ASH.darker(0.6), IRON, IRON, Top.plain(), Top.plain()][band]);
    // The faces come band by band, each from the first corner round.
    for (index, face) in shield.faces.iter_mut().enumerate().take(5 * SHIELD_SIDES).skip(3 * SHIELD_SIDES) {
        if is_bright((index as f32 + 0.5) / SHIELD_SIDES as f32 * TAU) {
            face.material = Accent.plain();
        }
    }
    let boss = |(out_m, radius): (f32, f32)| held(Left, circle(8).map(|at| vec3(out_m, radius * at.x, radius * at.y)));
    shield.add(loft([(0.06, 0.075), (0.095, 0.055), (0.11, 0.02)].map(boss), |_| BLADE.darker(0.7)).smooth());
    shield
}

//! Bringing the mean area that a fitted cage covers from each side to that of the surface.

use glam::{Vec3A, Vec4};

use super::cage::Cage;
use super::fit::{Goal, Gradient};
use super::outline::Outline;
use crate::asset::lod::study::SIDES;

/// A step from nearer than this lands within a fraction of a percent.
const NEAR: f32 = 0.02;
/// Keeps the steps short where a few nodes cannot suit all sides at once.
const DAMPING: f32 = 0.05;

/// The area from one side, summed over its sights.
struct Side {
    wanted: f32,
    excess: f32,
    gradient: Gradient,
}

/// Moves `cage`'s nodes until it covers the wanted area from each side. `limit` gives the longest step for the largest
/// relative error.
pub(super) fn restore(cage: &mut Cage, goal: &Goal, limit: impl Fn(f32) -> f32) {
    (0..3).find(|_| step(cage, goal, &limit) < NEAR);
}

/// One step of the Levenberg-Marquardt method. Returns the largest relative error before it.
fn step(cage: &mut Cage, goal: &Goal, limit: impl Fn(f32) -> f32) -> f32 {
    let (edges, nodes) = (cage.edges(), cage.nodes.len());
    let posed: Vec<_> = goal.frames.iter().map(|frame| cage.posed(frame)).collect();
    let mut sides: [Side; SIDES] =
        std::array::from_fn(|_| Side { wanted: 0.0, excess: 0.0, gradient: Gradient(vec![Vec4::ZERO; nodes]) });
    for wanted in goal.wanted {
        let (frame, side) = (wanted.sight.frame, &mut sides[wanted.sight.side]);
        let outline = Outline::new(wanted, &posed[frame], &cage.faces);
        side.wanted += wanted.area;
        side.excess += (outline.ratio - 1.0) * wanted.area;
        side.gradient.add(cage, &goal.frames[frame], &outline.gradient(&edges, 1.0, 0.0), wanted.area);
    }
    // Kaczmarz's sweeps find the shortest moves that undo each side's excess.
    let (mut moves, mut forces) = (vec![Vec3A::ZERO; nodes], [0.0; SIDES]);
    for _ in 0..24 {
        for (side, force) in sides.iter().zip(&mut forces) {
            let slopes = || side.gradient.0.iter().map(|&slope| Vec3A::from_vec4(slope));
            let stiffness: f32 = slopes().map(Vec3A::length_squared).sum();
            let left = side.excess + slopes().zip(&moves).map(|(slope, &by)| slope.dot(by)).sum::<f32>();
            let change = (left / stiffness - DAMPING * *force) / (1.0 + DAMPING);
            if change.is_finite() {
                *force += change;
                moves.iter_mut().zip(slopes()).for_each(|(by, slope)| *by -= slope * change);
            }
        }
    }
    let miss = sides.iter().map(|side| side.excess.abs() / side.wanted.max(1.0)).fold(0.0, f32::max);
    cage.nodes.iter_mut().zip(moves).for_each(|(node, by)| node.shift(by.clamp_length_max(limit(miss))));
    miss
}

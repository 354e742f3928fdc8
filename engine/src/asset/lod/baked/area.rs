//! Corrects a fitted proxy mesh so that, along each view axis, it covers the same mean area as the surface. This keeps
//! limbs from thinning.

use glam::{Vec3A, Vec4};

use super::fit::{FitTargets, Gradient};
use super::proxy::ProxyMesh;
use super::silhouette::Silhouette;
use crate::asset::lod::reference_views::VIEW_AXIS_COUNT;

/// A step that starts from a smaller relative error than this ends within a fraction of a percent, so it is the last.
const CONVERGED: f32 = 0.02;
/// Keeps the steps short where a few vertices cannot suit all axes at once.
const DAMPING: f32 = 0.05;

/// The covered area along one view axis, summed over its reference views.
struct AxisArea {
    target: f32,
    excess: f32,
    gradient: Gradient,
}

/// Moves the vertices until the mesh covers the target area along each axis. `limit` gives the longest step that is
/// allowed at a given relative error.
pub(super) fn restore(proxy: &mut ProxyMesh, goal: &FitTargets, limit: impl Fn(f32) -> f32) {
    for _ in 0..3 {
        if step(proxy, goal, &limit) < CONVERGED {
            break;
        }
    }
}

/// One step of the Levenberg-Marquardt method. Returns the largest relative error before it.
fn step(proxy: &mut ProxyMesh, goal: &FitTargets, limit: impl Fn(f32) -> f32) -> f32 {
    let (edges, vertex_count) = (proxy.edges(), proxy.vertices.len());
    let posed: Vec<_> = goal.frames.iter().map(|frame| proxy.posed(frame)).collect();
    let mut axes: [AxisArea; VIEW_AXIS_COUNT] = std::array::from_fn(|_| AxisArea {
        target: 0.0,
        excess: 0.0,
        gradient: Gradient(vec![Vec4::ZERO; vertex_count]),
    });
    for coverage in goal.coverage {
        let (frame, axis) = (coverage.view.frame, &mut axes[coverage.view.axis]);
        let silhouette = Silhouette::new(coverage, &posed[frame], &proxy.faces);
        axis.target += coverage.area;
        axis.excess += (silhouette.ratio - 1.0) * coverage.area;
        axis.gradient.add(proxy, &goal.frames[frame], &silhouette.gradient(&edges, 1.0, 0.0), coverage.area);
    }
    // Kaczmarz's sweeps find the shortest moves that undo the excess along each axis.
    let (mut moves, mut multipliers) = (vec![Vec3A::ZERO; vertex_count], [0.0; VIEW_AXIS_COUNT]);
    for _ in 0..24 {
        for (axis, multiplier) in axes.iter().zip(&mut multipliers) {
            let slopes = || axis.gradient.0.iter().map(|&slope| Vec3A::from_vec4(slope));
            let stiffness: f32 = slopes().map(Vec3A::length_squared).sum();
            let residual = axis.excess + slopes().zip(&moves).map(|(slope, &by)| slope.dot(by)).sum::<f32>();
            let change = (residual / stiffness - DAMPING * *multiplier) / (1.0 + DAMPING);
            if change.is_finite() {
                *multiplier += change;
                moves.iter_mut().zip(slopes()).for_each(|(by, slope)| *by -= slope * change);
            }
        }
    }
    let max_error = axes.iter().map(|axis| axis.excess.abs() / axis.target.max(1.0)).fold(0.0, f32::max);
    proxy.vertices.iter_mut().zip(moves).for_each(|(vertex, by)| vertex.shift(by.clamp_length_max(limit(max_error))));
    max_error
}

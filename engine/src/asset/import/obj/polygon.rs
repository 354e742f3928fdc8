//! Triangulates faces.

use glam::{DVec2, DVec3};

use crate::asset::import::context::Context;
use crate::asset::import::error::Result;

/// Ear clipping takes quadratic time or more on a face that crosses itself, and cannot be interrupted.
const MAX_CONCAVE_CORNERS: usize = 1 << 12;

/// A vector that is perpendicular to the face, and whose length is twice its area.
pub(super) fn normal(mut points: impl Iterator<Item = DVec3>) -> DVec3 {
    let first = points.next().unwrap_or_default();
    let mut sum = DVec3::ZERO;
    let mut previous = DVec3::ZERO;
    for point in points {
        sum += previous.cross(point - first);
        previous = point - first;
    }
    sum
}

/// Calls `triangle` with three positions in `points` at a time, wound as the face is.
pub(super) fn triangulate(context: &Context, points: &[DVec3], mut triangle: impl FnMut([usize; 3])) -> Result<()> {
    let count = points.len();
    let normal = normal(points.iter().copied());
    let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).dot(normal);
    let fan = |hub: usize| (1..count - 1).map(move |step| [hub, (hub + step) % count, (hub + step + 1) % count]);
    // A fan covers the face exactly if none of its triangles is turned over. One of the two always does for a quad.
    if let Some(hub) = (0..2).find(|&hub| fan(hub).all(|corners| turn(corners) >= 0.0)) {
        fan(hub).for_each(triangle);
        return Ok(());
    }
    let mut ears = Vec::new();
    if count <= MAX_CONCAVE_CORNERS {
        context.checkpoint()?;
        // Its time counts against the limits as if it were memory.
        context.budget.add_data(count, count)?;
        let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
        let flat = points.iter().map(|&point| DVec2::new(across.dot(point - points[0]), up.dot(point - points[0])));
        earcut::Earcut::new().earcut(flat.map(Into::into), &[], &mut ears);
    }
    if ears.is_empty() {
        context.warn(format!("a concave face of {count} corners is too large or too tangled, and is cut as a fan"));
        fan(0).for_each(&mut triangle);
    }
    for &[a, b, c] in ears.as_chunks::<3>().0 {
        triangle(if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
    Ok(())
}

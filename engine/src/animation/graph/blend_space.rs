//! Triangulates a blend space.

use glam::Vec2;
use throng_shaders::layout::GraphCell;

/// The Delaunay triangles between distinct points or, if the points are collinear, the segments between neighbours. A
/// segment repeats its second corner.
pub(super) fn cells(points: &[Vec2], first_node: u32) -> Vec<GraphCell> {
    let cell = |[a, b, c]: [usize; 3]| GraphCell {
        a: first_node + a as u32,
        b: first_node + b as u32,
        c: first_node + c as u32,
    };
    let doubles: Vec<_> = points.iter().map(|at| delaunator::Point { x: at.x.into(), y: at.y.into() }).collect();
    // Rounding can make a sliver out of collinear points.
    let has_area = |&[a, b, c]: &[usize; 3]| {
        let (along, across) = (points[b] - points[a], points[c] - points[a]);
        along.perp_dot(across).abs() > 1e-5 * along.length() * across.length()
    };
    let triangles = delaunator::triangulate(&doubles).triangles;
    let triangles: Vec<_> = triangles.as_chunks().0.iter().copied().filter(has_area).map(cell).collect();
    if !triangles.is_empty() {
        return triangles;
    }
    let farthest =
        points.iter().map(|&at| at - points[0]).max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[a].dot(farthest).total_cmp(&points[b].dot(farthest)));
    if order.len() == 1 {
        vec![cell([0; 3])]
    } else {
        order.windows(2).map(|pair| cell([pair[0], pair[1], pair[1]])).collect()
    }
}

//! The CPU reference of `simulate/cloth/simulate.comp`: one tick of a cloth at the origin, whose pins and wearer stand
//! still.

use glam::Vec3;
use throng_shaders::layout::{ClothPoint, ClothShape, FASTEST_POINT, NONE};

use crate::effect::Cloth;
use crate::passes::simulate::physics::reference::{Place, TICK_S, swirl_at};

/// The vector to `point` from the nearest point of a capsule's axis, which is given by its two ends.
pub(crate) fn offset_from(point: Vec3, [from, to]: [Vec3; 2]) -> Vec3 {
    let axis = to - from;
    point - from - axis * ((point - from).dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// The acceleration of the point `at` by gravity and the wind.
fn acceleration(points: &[ClothPoint], at: usize, shape: &ClothShape, place: &Place, tick: u32) -> Vec3 {
    let world = &place.world;
    let columns = shape.columns as usize;
    let span = |stride: usize, index: usize, count: usize| {
        let [ahead, behind] = [index + 1 < count, index > 0].map(|has| stride * usize::from(has));
        (points[at + ahead].position - points[at - behind].position).normalize_or_zero()
    };
    let normal =
        span(columns, at / columns, shape.rows as usize).cross(span(1, at % columns, columns)).normalize_or_zero();
    let gust = world.gustiness * world.wind.length() * swirl_at(2.0 * points[at].position, 4 * tick);
    let air = world.wind + gust - points[at].velocity;
    let [across, along] =
        [1.0, 0.1].map(|share| 1.0 - (-shape.drag_per_s * TICK_S * (1.0 + air.length()) * share).exp());
    (normal * air.dot(normal) * (across - along) + air * along) / TICK_S + world.gravity
}

/// Advances the points by one tick. `joints` holds the position of each joint that the cloth's shape names.
pub(crate) fn tick(points: &mut [ClothPoint], Cloth(woven): &Cloth, joints: &[Vec3], place: &Place, tick: u32) {
    let shape = &woven.shape;
    let step_s = TICK_S / woven.shape.substeps as f32;
    let inverse_mass = |at: usize| f32::from(woven.vertices[at].pin == NONE);
    let free: Vec<_> = (0..points.len()).filter(|&at| inverse_mass(at) > 0.0).collect();
    free.iter().for_each(|&at| points[at].acceleration = acceleration(points, at, shape, place, tick));
    for _ in 0..shape.substeps {
        for &at in &free {
            let point = &mut points[at];
            point.previous = point.position;
            point.position += (point.velocity + point.acceleration * step_s) * step_s;
        }
        for (number, link) in (0..).zip(&woven.links) {
            let softness =
                shape.compliances[shape.batch_ends.partition_point(|&end| end <= number)] / (step_s * step_s);
            let [a, b] = [link.ends & 0xffff, link.ends >> 16].map(|end| end as usize);
            let offset = points[b].position - points[a].position;
            let pull = (offset - offset.normalize_or_zero() * link.rest.length())
                / (inverse_mass(a) + inverse_mass(b) + softness).max(1.0);
            points[a].position += pull * inverse_mass(a);
            points[b].position -= pull * inverse_mass(b);
        }
        for &at in &free {
            let vertex = woven.vertices[at];
            let mut position = points[at].position;
            if let Some(pin) = points.get(vertex.tether as usize) {
                position = pin.position + (position - pin.position).clamp_length_max(vertex.tether_length);
            }
            for capsule in &shape.capsules[..shape.capsule_count as usize] {
                let offset = offset_from(position, [capsule.from, capsule.to].map(|end| joints[end as usize]));
                position += offset.normalize_or_zero() * (capsule.radius - offset.length()).max(0.0);
            }
            position += place.ground(position, shape.thickness).way_out();
            points[at].position = position;
            points[at].velocity = ((position - points[at].previous) / step_s).clamp_length_max(FASTEST_POINT);
        }
    }
}

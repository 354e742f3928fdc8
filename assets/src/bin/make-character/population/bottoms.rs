//! Trousers, shorts and a skirt. Above the hips all have one shape, which lies well inside every top.

use glam::{Vec2, Vec3, vec3};

use super::paint::Material::Bottom;
use super::paint::Paint;
use super::shapes::{Shape, all_skinned, loft, squared};

use super::{Part, part};
use crate::clothes::section;
use crate::curve::ramp;
use crate::mesh::circle;
use crate::subdivide::subdivide;
use crate::weights;

const LINING: Paint = Bottom.shaded(0.5);

/// A ring of a trouser leg: its height, its centre's z, its half width and half depth, and the shade above it.
type LegRow = (f32, f32, f32, f32, f32);

const JEANS: &[LegRow] = &[
    (0.76, -0.002, 0.085, 0.097, 1.0),
    (0.56, 0.006, 0.065, 0.07, 1.0),
    (0.495, 0.006, 0.06, 0.066, 1.0),
    (0.43, -0.004, 0.06, 0.067, 1.0),
    (0.28, -0.012, 0.053, 0.06, 1.0),
    (0.105, -0.013, 0.045, 0.055, 1.0),
    (0.074, -0.01, 0.045, 0.059, 1.0),
];

const TROUSERS: &[LegRow] = &[
    (0.76, -0.002, 0.088, 0.102, 1.0),
    (0.56, 0.005, 0.075, 0.083, 1.0),
    (0.495, 0.004, 0.072, 0.08, 1.0),
    (0.42, -0.002, 0.07, 0.078, 1.0),
    (0.19, -0.012, 0.062, 0.07, 1.0),
    (0.068, -0.008, 0.062, 0.078, 1.0),
];

const SHORTS: &[LegRow] =
    &[(0.76, -0.002, 0.088, 0.102, 1.0), (0.61, 0.005, 0.08, 0.089, 1.0), (0.575, 0.006, 0.081, 0.09, 0.8)];

pub fn parts() -> Vec<Part> {
    vec![
        part("Jeans", trousers(JEANS)),
        part("Trousers", trousers(TROUSERS)),
        part("Shorts", trousers(SHORTS)),
        part("Skirt", skirt()),
    ]
}

fn trousers(leg: &[LegRow]) -> Shape {
    let mut cage = Shape::default();
    let seat = cage.ring(section([0.845, 0.875, 0.835], 0.173, 0.092, -0.12), weights::torso);
    let waist = cage.ring(section([0.99; 3], 0.147, 0.09, -0.1), weights::torso);
    cage.strip(&seat, &waist, Bottom.plain());
    cage.face(waist, LINING);
    let crotch = cage.vertex(vec3(0.0, 0.795, -0.008), weights::torso);
    let mut ring = vec![seat[1], seat[0], crotch, seat[6], seat[5], seat[4], seat[3], seat[2]];
    for &(y, z, half_width, half_depth, shade) in leg {
        let point = |unit: Vec2| vec3(0.101 - 0.01 * y - half_width * unit.y, y, z + half_depth * unit.x);
        let next = cage.ring(circle(8).map(point), weights::leg);
        cage.grow(&mut ring, next, Bottom.shaded(shade));
    }
    cage.face(ring, LINING);
    subdivide(&cage.paired()).without(LINING)
}

/// Pleated, and ending just above the knee.
fn skirt() -> Shape {
    // The height, the half width, and z at the front and the back.
    let rows = [
        (0.99, 0.14, 0.085, -0.095),
        (0.91, 0.166, 0.097, -0.116),
        (0.84, 0.181, 0.108, -0.13),
        (0.76, 0.2, 0.127, -0.147),
        (0.66, 0.22, 0.15, -0.165),
        (0.56, 0.24, 0.173, -0.182),
    ];
    let ring = |(y, half_width, front_z, back_z): (f32, f32, f32, f32)| {
        let folds = |column: usize| (column % 2) as f32 * ramp(0.92, 0.6, y);
        let point = |(column, unit): (usize, Vec2)| {
            let unit = squared(unit, 0.85) * (1.0 - 0.06 * folds(column));
            vec3(half_width * unit.y, y, 0.5 * (front_z + back_z + unit.x * (front_z - back_z)))
        };
        let mut ring = all_skinned(circle(32).enumerate().map(point), weights::skirt);
        for (column, vertex) in ring.iter_mut().enumerate() {
            vertex.colour = Vec3::splat(1.0 - 0.3 * folds(column));
        }
        ring
    };
    loft(rows.map(ring), |_| Bottom.plain())
}

//! Hats and glasses, in the head's coordinates. Hats fit over the flatter hair styles.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::paint::Material::{Accent, Fixed};
use super::paint::{BLACK, Paint};
use super::shapes::{Shape, all_skinned, loft, oval, squared, tube};
use super::{Part, part};
use crate::head::to_model;
use crate::mesh::{Vertex, circle};
use crate::weights;

pub fn parts() -> Vec<Part> {
    vec![
        part("Cap", cap()),
        part("Beanie", beanie()),
        part("BrimmedHat", brimmed_hat()),
        part("Glasses", glasses(false)),
        part("Sunglasses", glasses(true)),
    ]
}

/// Takes a point to model space from a hat's own, whose origin is the middle of its opening. A hat tips back.
fn on_head(point: Vec3) -> Vec3 {
    to_model(vec3(0.0, 0.04, -0.006) + Quat::from_rotation_x(-0.2) * point)
}

/// A hat that is round. Each row is a height, a half width, and the shade of the band that follows.
fn crown(rows: &[(f32, f32, f32)]) -> Shape {
    let ring = |&(y, radius, _): &(f32, f32, f32)| {
        all_skinned(oval(18, Vec3::Y * y, radius, radius + 0.1 * radius.min(0.11)).map(on_head), weights::head)
    };
    loft(rows.iter().map(ring), |band| Accent.shaded(rows[band].2))
}

fn cap() -> Shape {
    let mut shape =
        crown(&[(0.0, 0.108, 1.0), (0.035, 0.106, 1.0), (0.066, 0.09, 1.0), (0.089, 0.058, 1.0), (0.099, 0.018, 1.0)]);
    let ring = |column: i32| {
        let across = column as f32 / 4.0;
        let (x, droop) = (0.088 * across, 0.008 - 0.016 * across * across);
        let root_z = 0.112 * (1.0 - (x / 0.108).powi(2)).sqrt();
        let tip_z = root_z + 0.012 + 0.07 * (1.0 - across.powi(4));
        let section = [vec3(x, 0.016, root_z), vec3(x, droop - 0.3 * (tip_z - root_z), tip_z), vec3(x, 0.001, root_z)];
        all_skinned(section.map(on_head), weights::head)
    };
    shape.add(loft((-4..=4).map(ring), |_| Accent.shaded(0.6)));
    shape
}

fn beanie() -> Shape {
    crown(&[
        (-0.008, 0.113, 0.72),
        (0.028, 0.116, 0.72),
        (0.033, 0.109, 1.0),
        (0.068, 0.097, 1.0),
        (0.1, 0.07, 1.0),
        (0.118, 0.028, 1.0),
    ])
    .smooth()
}

fn brimmed_hat() -> Shape {
    crown(&[
        (0.006, 0.1, 0.8),
        (-0.004, 0.172, 1.0),
        (0.014, 0.113, 0.2),
        (0.038, 0.109, 1.0),
        (0.088, 0.096, 1.0),
        (0.106, 0.074, 1.0),
    ])
}

fn glasses(are_dark: bool) -> Shape {
    let frame = if are_dark { BLACK } else { Fixed.coloured(0.05, 0.028, 0.02) };
    // The front curves back with the face.
    let front = |point: Vec2| vec3(point.x, point.y, 0.111 - 3.6 * point.x * point.x);
    let rim = |margin: f32, depth: f32| {
        let point = |unit: Vec2| vec2(0.037, -0.001) + squared(unit, 0.7) * (vec2(0.023, 0.0165) + margin);
        all_skinned(circle(12).map(|unit| to_model(front(point(unit)) + Vec3::Z * depth)), weights::head)
    };
    let mut shape = if are_dark {
        loft([rim(0.004, -0.002), rim(0.002, 0.002)], |_| frame)
    } else {
        hoop([rim(0.0, 0.0), rim(0.002, 0.003), rim(0.004, 0.0)], frame)
    };
    let wire = |points: &[Vec3]| {
        let path: Vec<_> = points.iter().map(|&point| (to_model(point), 0.0028)).collect();
        tube(&path, 3, Vec3::Y, weights::head, frame)
    };
    shape.add(wire(&[
        front(vec2(0.061, 0.007)),
        vec3(0.084, 0.008, 0.07),
        vec3(0.098, 0.008, 0.02),
        vec3(0.095, 0.003, -0.015),
    ]));
    shape.mirror();
    shape.add(wire(&[-0.014, 0.014].map(|x| front(vec2(x, 0.006)))));
    shape
}

/// A solid with a hole through it, whose last ring joins its first.
fn hoop(rings: [Vec<Vertex>; 3], paint: Paint) -> Shape {
    let mut shape = Shape::default();
    let rings = rings.map(|ring| shape.push_all(ring));
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        shape.grow(&mut rings[from].clone(), rings[to].clone(), paint);
    }
    shape.face_outwards();
    shape.smooth()
}

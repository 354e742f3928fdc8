//! The heads. They share the character's skull, so any hair or hat fits, and differ in their features.
//!
//! Features are laid out in millimetres as seen from the front.

use glam::{Vec2, Vec3, vec2, vec3};

use super::paint::Material::{Fixed, Hair, Skin};
use super::paint::{BLACK, Paint, WHITE};
use super::shapes::{Shape, all_skinned, loft, skinned};
use super::{Part, part};
use crate::curve::ramp;
use crate::face::{self, onto_face};
use crate::head::{direction, exit, skin_normal, skull, to_model};
use crate::mesh::{Mesh, Vertex, circle};
use crate::skeleton::Side;
use crate::weights;

struct Features {
    /// Half the width and height of the opening.
    eye: Vec2,
    lashes: f32,
    iris: Paint,
    brow_thickness: f32,
    brow_arch: f32,
    /// Multiples of the nose's width and of how far it stands out.
    nose: Vec2,
    /// Half the width of the mouth, and the thickness of the lower lip.
    mouth: Vec2,
    smile: f32,
    lips: Paint,
    blush: f32,
}

const ANGULAR: Features = Features {
    eye: vec2(14.5, 9.2),
    lashes: 1.3,
    iris: Fixed.coloured(0.07, 0.03, 0.012),
    brow_thickness: 4.0,
    brow_arch: 2.0,
    nose: vec2(1.0, 1.1),
    mouth: vec2(24.0, 5.0),
    smile: 4.5,
    lips: Skin.coloured(0.84, 0.63, 0.62),
    blush: 0.1,
};

const ROUND: Features = Features {
    eye: vec2(14.5, 10.0),
    lashes: 1.6,
    iris: Fixed.coloured(0.05, 0.085, 0.08),
    brow_thickness: 3.0,
    brow_arch: 3.5,
    nose: vec2(1.1, 0.85),
    mouth: vec2(24.0, 6.5),
    smile: 6.5,
    lips: Skin.coloured(0.84, 0.56, 0.56),
    blush: 0.16,
};

const FINE: Features = Features {
    eye: vec2(15.5, 10.0),
    lashes: 2.8,
    iris: Fixed.coloured(0.1, 0.045, 0.018),
    brow_thickness: 2.3,
    brow_arch: 4.5,
    nose: vec2(0.8, 0.8),
    mouth: vec2(21.5, 7.5),
    smile: 5.0,
    lips: Skin.coloured(0.8, 0.36, 0.42),
    blush: 0.2,
};

pub fn parts() -> Vec<Part> {
    vec![part("HeadAngular", head(&ANGULAR)), part("HeadRound", head(&ROUND)), part("HeadFine", head(&FINE))]
}

fn head(features: &Features) -> Shape {
    let mut shape = scalp_and_face(features.blush);
    shape.add(neck());
    shape.add(ear().paired());
    shape.add(eye(features).paired());
    shape.add(nose(features.nose));
    shape.add(mouth(features));
    shape
}

fn scalp_and_face(blush: f32) -> Shape {
    let vertex = |unit: Vec2, elevation_deg: f32| {
        // Columns crowd towards the face.
        let azimuth_deg = unit.to_angle().to_degrees() - 22.0 * unit.y;
        let point = exit(skull, Vec3::ZERO, direction(azimuth_deg, elevation_deg));
        let on_cheek = ramp(0.04, 0.005, point.with_x(point.x.abs()).distance(vec3(0.054, -0.032, 0.072)));
        let colour = Vec3::ONE - vec3(0.1, 1.0, 0.9) * blush * on_cheek;
        Vertex { normal: Some(skin_normal(point)), colour, ..skinned(to_model(point), weights::head) }
    };
    let elevations_deg = [-74.0, -62.0, -54.0, -45.0, -33.0, -19.0, -4.0, 12.0, 28.0, 45.0, 62.0, 79.0];
    loft(elevations_deg.map(|row| circle(24).map(|unit| vertex(unit, row)).collect()), |_| Skin.plain()).smooth()
}

/// The neck, and as much of the chest as the lowest neckline shows.
fn neck() -> Shape {
    // The heights at the front and the side, the half width, and z at the front and the back.
    let rows = [
        (1.335, 1.37, 0.1, 0.094, -0.085),
        (1.385, 1.414, 0.1, 0.069, -0.07),
        (1.42, 1.442, 0.06, 0.048, -0.062),
        (1.455, 1.48, 0.05, 0.041, -0.059),
        (1.53, 1.56, 0.052, 0.048, -0.063),
    ];
    let ring = |(front_y, side_y, half_width, front_z, back_z): (f32, f32, f32, f32, f32)| {
        let point = |unit: Vec2| {
            let y = side_y + (front_y - side_y) * unit.x.max(0.0).powi(2);
            vec3(half_width * unit.y, y, 0.5 * (front_z + back_z + unit.x * (front_z - back_z)))
        };
        all_skinned(circle(12).map(point), if front_y < 1.4 { weights::torso } else { weights::neck })
    };
    loft(rows.map(ring), |_| Skin.plain()).smooth()
}

/// The character's ear, smaller and closer to the head.
fn ear() -> Shape {
    let mut ear = Mesh::default();
    face::ear(&mut ear, Side::Left);
    let root = to_model(vec3(0.082, -0.012, -0.004));
    let mut shape = Shape::default();
    shape.push_all(ear.vertices.iter().map(|vertex| skinned(root.lerp(vertex.position, 0.8), weights::head)));
    for face in ear.faces {
        shape.face(face.corners, Skin.coloured(0.97, 0.89, 0.87));
    }
    shape.smooth()
}

/// A flat mark `height` above the skin and shaded like it. `outline` maps the unit circle, keeping its direction.
fn decal(columns: usize, height: f32, paint: Paint, outline: impl Fn(Vec2) -> Vec2) -> Shape {
    let vertex = |point: Vec2, height: f32| {
        let point = onto_face(point.extend(height));
        Vertex { normal: Some(skin_normal(point)), ..skinned(to_model(point), weights::head) }
    };
    let mut shape = Shape::default();
    let mut ring = shape.push_all(circle(columns).map(|unit| vertex(outline(unit), height)));
    shape.close_flat(&ring, paint);
    let root = shape.push_all([vertex(outline(Vec2::ZERO), -8.0)])[0];
    ring.reverse();
    shape.close(&ring, root, paint);
    shape
}

/// The left eye and its brow.
fn eye(features: &Features) -> Shape {
    let (centre, size, lashes) = (vec2(36.0, 0.0), features.eye, features.lashes);
    let almond = |unit: Vec2| {
        let lid = if unit.y > 0.0 { 1.0 } else { 0.8 } * (1.0 - 0.25 * unit.x * unit.x);
        vec2(size.x * unit.x, size.y * unit.y * lid + 0.8 * unit.x)
    };
    let lash_line = |unit: Vec2| {
        let outwards = unit.x.max(0.0).powi(2);
        centre + almond(unit) + lashes * vec2(1.3 * outwards, 1.2 * unit.y.max(0.0) + 0.8 * outwards + 0.1)
    };
    let pupil = centre + vec2(-0.8, 0.8);
    let brow = |unit: Vec2| {
        let arch = features.brow_arch * (1.0 - (unit.x - 0.1).powi(2));
        vec2(
            38.0 + 19.0 * unit.x,
            22.0 + arch - 0.8 * unit.x + features.brow_thickness * unit.y * (1.0 - 0.35 * unit.x),
        )
    };
    let mut shape = decal(12, 0.3, BLACK, lash_line);
    shape.add(decal(12, 0.8, WHITE.darker(0.8), |unit| centre + almond(unit)));
    shape.add(decal(10, 1.3, features.iris, |unit| pupil + unit * vec2(0.86, 0.93) * size.y));
    shape.add(decal(6, 1.8, BLACK, |unit| pupil + unit * 0.48 * size.y));
    shape.add(decal(4, 2.3, WHITE, |unit| pupil + vec2(2.6, 3.2) + unit * 1.9));
    shape.add(decal(12, 0.8, Hair.shaded(0.55), brow));
    shape
}

fn nose(scale: Vec2) -> Shape {
    // The height, the half width, and how far the ridge stands out.
    let rows = [
        (10.0, 7.0, -1.0),
        (-8.0, 8.5, 5.0),
        (-23.0, 13.0, 13.0),
        (-31.0, 16.5, 17.0),
        (-37.0, 15.0, 13.0),
        (-41.0, 9.0, 0.0),
    ];
    let section = [(-1.15, 0.0), (-0.75, 0.55), (-0.35, 0.95), (0.35, 0.95), (0.75, 0.55), (1.15, 0.0)];
    let ring = |(y, half_width, height): (f32, f32, f32)| {
        let vertex = |(across, out): (f32, f32)| {
            let point = onto_face(vec3(across * half_width * scale.x, y, out * (height * scale.y + 1.5) - 1.5));
            // The sides take the cheek's normals, so the nose grows out of the face without a line.
            let normal = (out == 0.0 || height < 0.0).then(|| skin_normal(point));
            let colour = Vec3::ONE - vec3(0.02, 0.12, 0.12) * out * ramp(-10.0, -35.0, y);
            Vertex { normal, colour, ..skinned(to_model(point), weights::head) }
        };
        let buried = skinned(to_model(onto_face(vec3(0.0, y, -12.0))), weights::head);
        section.map(vertex).into_iter().chain([buried]).collect()
    };
    loft(rows.map(ring), |_| Skin.plain()).smooth()
}

fn mouth(features: &Features) -> Shape {
    let size = features.mouth;
    let parting = |x: f32| vec2(size.x * x, -62.0 + features.smile * x * x);
    let lips = |unit: Vec2| {
        let fullness = if unit.y > 0.0 { 0.7 - 0.15 * ramp(0.3, 0.0, unit.x.abs()) } else { 1.0 };
        parting(0.95 * unit.x) + Vec2::Y * size.y * unit.y * fullness * (1.0 - 0.4 * unit.x * unit.x)
    };
    let mut shape = decal(16, 0.4, features.lips, lips);
    shape.add(decal(12, 0.9, Skin.coloured(0.25, 0.1, 0.1), |unit| parting(unit.x) + Vec2::Y * 1.1 * unit.y));
    shape
}

//! Eyes, brows, nose, mouth and ears: small closed reliefs whose rims are sunk just under the skin.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::head::{on_face, to_model};
use crate::material::Material::{self, *};
use crate::mesh::{Mesh, Ring, circle};
use crate::skeleton::Side;
use crate::weights;

/// One contour of a relief, in millimetres as seen from the front.
#[derive(Clone, Copy)]
struct Contour {
    centre: Vec2,
    radii: Vec2,
    /// Above the skin.
    height: f32,
    /// Of the band inside the contour.
    material: Material,
}

fn contour(centre: [f32; 2], radii: [f32; 2], height: f32, material: Material) -> Contour {
    Contour { centre: centre.into(), radii: radii.into(), height, material }
}

/// Joins contours from the outermost inwards, and ends in a point at the `summit` height or else flat. `place` takes
/// (x, y, height) to the head.
fn relief(
    mesh: &mut Mesh,
    side: Side,
    columns: usize,
    contours: &[Contour],
    summit: Option<f32>,
    place: fn(Vec3) -> Vec3,
) {
    let position = |point: Vec2, height| to_model(side.point(place(point.extend(height))));
    // Mirroring turns a ring round, so the right side's are drawn clockwise to begin with.
    let turn = vec2(1.0, if side == Side::Left { 1.0 } else { -1.0 });
    let trace = |mesh: &mut Mesh, contour: &Contour| -> Ring {
        let point = |unit: Vec2| position(contour.centre + contour.radii * unit * turn, contour.height);
        mesh.ring(circle(columns).map(point), weights::head)
    };
    let mut ring = trace(mesh, &contours[0]);
    // The buried back differs in material from the rim, which keeps it out of the rim's normals.
    let back: Ring = (0..columns).map(|index| ring[(columns - index) % columns]).collect();
    mesh.close_flat(&back, if contours[0].material == Skin { Hair } else { Skin });
    for pair in contours.windows(2) {
        let next = trace(mesh, &pair[1]);
        mesh.grow(&mut ring, next, pair[0].material);
    }
    let last = contours[contours.len() - 1];
    match summit.map(|height| mesh.vertex(position(last.centre, height), weights::head)) {
        Some(tip) => mesh.close(&ring, tip, last.material),
        None => mesh.close_flat(&ring, last.material),
    }
}

/// Takes (x, y, height above the skin) in millimetres to the head.
pub fn onto_face(point_mm: Vec3) -> Vec3 {
    let point = point_mm / 1000.0;
    on_face(point.x, point.y) + Vec3::Z * point.z
}

fn eye(mesh: &mut Mesh, side: Side) {
    let contours = [
        contour([37.2, 1.4], [16.8, 14.6], -0.3, Eyes),
        contour([36.6, -0.9], [15.4, 12.8], 1.0, White),
        contour([35.4, 0.7], [10.2, 11.0], 1.8, Eyes),
    ];
    relief(mesh, side, 16, &contours, Some(2.6), onto_face);
    // Both glints lie to the same side, as if from one light.
    let glint = contour([35.2 + side.point(Vec3::X).x * 3.6, 4.8], [2.7, 2.7], 2.4, White);
    relief(mesh, side, 6, &[glint], Some(3.2), onto_face);
}

fn brow(mesh: &mut Mesh, side: Side) {
    let contours = [contour([0.0, 0.0], [21.0, 4.8], -0.8, Hair), contour([-0.5, 0.0], [19.0, 3.0], 2.4, Hair)];
    relief(mesh, side, 12, &contours, None, |Vec3 { x, y, z }| {
        let (thinning, arch) = (1.0 - x / 50.0, -0.011 * x * x - 0.1 * x);
        onto_face(vec3(39.0 + x, 32.0 + y * thinning + arch, z))
    });
}

pub fn ear(mesh: &mut Mesh, side: Side) {
    let contours = [
        contour([-4.0, -1.0], [9.0, 17.0], -14.0, Skin),
        contour([2.0, 0.0], [16.0, 24.0], -2.0, Skin),
        contour([2.0, 0.0], [14.0, 22.0], 4.0, Skin),
        contour([1.0, 0.0], [8.5, 15.0], 3.0, Skin),
    ];
    relief(mesh, side, 10, &contours, Some(-2.0), |Vec3 { x, y, z }| {
        let (backward, outward) = (vec3(0.57, 0.0, -0.82), vec3(0.82, 0.0, 0.57));
        vec3(0.094, -0.014, -0.006) + (backward * (x + 0.15 * y) + Vec3::Y * y + outward * z) / 1000.0
    });
}

fn nose(mesh: &mut Mesh) {
    let contours = [
        contour([0.0, -24.0], [17.0, 18.0], -1.0, Skin),
        contour([0.0, -27.0], [15.0, 13.0], 6.0, Skin),
        contour([0.0, -29.0], [11.0, 9.0], 12.0, Skin),
        contour([0.0, -29.5], [6.0, 5.0], 15.5, Skin),
    ];
    relief(mesh, Side::Left, 12, &contours, Some(16.8), |point| {
        let narrowing_to_bridge = 1.0 - (point.y + 32.0) / 60.0;
        onto_face(point.with_x(point.x * narrowing_to_bridge))
    });
}

fn mouth(mesh: &mut Mesh) {
    let contours = [contour([0.0, 0.0], [26.0, 3.2], -0.6, Hair), contour([0.0, 0.0], [25.0, 2.3], 1.0, Hair)];
    relief(mesh, Side::Left, 16, &contours, None, |Vec3 { x, y, z }| {
        let smile = 0.015 * x * x;
        onto_face(vec3(x, y - 65.0 + smile, z))
    });
}

pub fn build(mesh: &mut Mesh) {
    for side in [Side::Left, Side::Right] {
        eye(mesh, side);
        brow(mesh, side);
        ear(mesh, side);
    }
    nose(mesh);
    mouth(mesh);
}

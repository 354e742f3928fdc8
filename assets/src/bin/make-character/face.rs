//! Eyes, brows, nose, mouth and ears: small closed reliefs whose rims are sunk just under the skin.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::head::{CENTRE, on_face};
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

/// Joins contours from the outermost inwards and ends at `summit` height. `place` takes (x, y, height) to the head.
fn relief(
    mesh: &mut Mesh,
    side: Side,
    columns: usize,
    contours: &[Contour],
    summit: f32,
    place: impl Fn(Vec3) -> Vec3,
) {
    let position = |point: Vec2, height| CENTRE + side.point(place(point.extend(height)));
    // Mirroring turns a ring round, so the right side's are drawn clockwise to begin with.
    let turn = vec2(1.0, if side == Side::Left { 1.0 } else { -1.0 });
    let trace = |mesh: &mut Mesh, contour: &Contour| -> Ring {
        let point = |unit: Vec2| position(contour.centre + contour.radii * unit * turn, contour.height);
        mesh.ring(circle(columns).map(point), weights::head)
    };
    let (rim, last) = (contours[0], contours[contours.len() - 1]);
    let mut ring = trace(mesh, &rim);
    let back = mesh.vertex(position(rim.centre, rim.height - 1.0), weights::head);
    mesh.begin(back, &ring, rim.material);
    for pair in contours.windows(2) {
        let next = trace(mesh, &pair[1]);
        mesh.grow(&mut ring, next, pair[0].material);
    }
    let tip = mesh.vertex(position(last.centre, summit), weights::head);
    mesh.close(&ring, tip, last.material);
}

fn onto_face(point_mm: Vec3) -> Vec3 {
    let point = point_mm / 1000.0;
    on_face(point.x, point.y) + Vec3::Z * point.z
}

fn eye(mesh: &mut Mesh, side: Side) {
    let contours = [
        contour([37.0, 1.6], [17.5, 15.5], -0.6, Eyes),
        contour([36.6, -0.3], [15.6, 13.4], 1.2, White),
        contour([35.2, 0.6], [9.6, 11.2], 2.6, Eyes),
    ];
    relief(mesh, side, 14, &contours, 3.6, onto_face);
    // Both glints lie to the same side, as if from one light.
    let glint = contour([35.2 + side.point(Vec3::X).x * 3.2, 5.0], [2.8, 2.8], 3.2, White);
    relief(mesh, side, 6, &[glint], 4.0, onto_face);
}

fn brow(mesh: &mut Mesh, side: Side) {
    let contours = [contour([0.0, 0.0], [21.0, 5.4], -0.8, Hair), contour([-0.5, 0.0], [19.0, 3.4], 2.4, Hair)];
    let arch = |p: Vec3| vec3(39.0 + p.x, 33.0 + p.y * (1.0 - p.x / 50.0) - 0.011 * p.x * p.x - 0.04 * p.x, p.z);
    relief(mesh, side, 12, &contours, 3.0, |point| onto_face(arch(point)));
}

fn ear(mesh: &mut Mesh, side: Side) {
    let contours = [
        contour([-4.0, -1.0], [9.0, 17.0], -14.0, Skin),
        contour([2.0, 0.0], [16.0, 24.0], -2.0, Skin),
        contour([2.0, 0.0], [14.0, 22.0], 4.0, Skin),
        contour([1.0, 0.0], [8.5, 15.0], 3.0, Skin),
    ];
    let (backward, outward) = (vec3(0.57, 0.0, -0.82), vec3(0.82, 0.0, 0.57));
    let place = |p: Vec3| {
        vec3(0.094, -0.014, -0.006) + (backward * (p.x + 0.15 * p.y) + Vec3::Y * p.y + outward * p.z) / 1000.0
    };
    relief(mesh, side, 10, &contours, -2.0, place);
}

fn nose(mesh: &mut Mesh) {
    let contours = [
        contour([0.0, -22.0], [17.0, 23.0], -1.0, Skin),
        contour([0.0, -27.0], [14.0, 15.5], 7.0, Skin),
        contour([0.0, -30.5], [9.0, 9.0], 15.0, Skin),
    ];
    let taper = |p: Vec3| p.with_x(p.x * (1.0 - (p.y + 32.0) / 60.0));
    relief(mesh, Side::Left, 12, &contours, 19.0, |point| onto_face(taper(point)));
}

fn mouth(mesh: &mut Mesh) {
    let contours = [contour([0.0, 0.0], [28.0, 6.4], -0.4, Eyes), contour([0.0, 0.4], [24.5, 4.2], 1.0, White)];
    let smile = |p: Vec3| p.with_y(p.y - 68.0 + 0.014 * p.x * p.x);
    relief(mesh, Side::Left, 16, &contours, 1.4, |point| onto_face(smile(point)));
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

//! The bare limbs. They reach a little way into the shortest sleeves and legs, and longer ones hide them.

use glam::{Vec2, Vec3, vec3};

use super::paint::Material::Skin;
use super::shapes::{Shape, all_skinned, loft, oval};
use super::{Part, part};
use crate::mesh::{Face, circle};
use crate::skeleton::{ELBOW_M, WRIST_M, on_arm};
use crate::subdivide::subdivide;
use crate::{hand, weights};

pub fn parts() -> Vec<Part> {
    vec![part("Arms", arm().paired()), part("Hands", hand().paired()), part("Legs", leg().paired())]
}

fn round_arm(along_m: f32, half_thickness: f32, half_width: f32) -> impl Iterator<Item = Vec3> {
    circle(10).map(move |unit: Vec2| on_arm(vec3(along_m, half_thickness * unit.x, half_width * unit.y)))
}

/// Where the arm and the hand meet, which is inside a long sleeve's cuff.
const SEAM_M: f32 = WRIST_M - 0.04;

/// Gives the vertices on the seam the same normals in both parts.
fn shade_seam(mut shape: Shape) -> Shape {
    let centre = on_arm(Vec3::X * SEAM_M);
    for point in round_arm(SEAM_M, 0.023, 0.028) {
        let vertex = shape.vertices.iter_mut().find(|vertex| vertex.position.distance(point) < 1e-5);
        vertex.expect("both parts have the seam").normal = Some((point - centre).normalize());
    }
    shape.smooth()
}

fn arm() -> Shape {
    let rows = [
        (0.085, 0.032, 0.034),
        (0.13, 0.042, 0.045),
        (0.185, 0.041, 0.044),
        (ELBOW_M - 0.035, 0.037, 0.039),
        (ELBOW_M, 0.035, 0.037),
        (ELBOW_M + 0.035, 0.037, 0.04),
        (ELBOW_M + 0.08, 0.036, 0.04),
        (ELBOW_M + 0.14, 0.029, 0.033),
        (SEAM_M, 0.023, 0.028),
    ];
    let rings = rows.map(|(along_m, thickness, width)| all_skinned(round_arm(along_m, thickness, width), weights::arm));
    shade_seam(loft(rings, |_| Skin.plain()))
}

/// The character's cage, rounded off but not subdivided: a crowd seldom shows its fingers.
fn hand() -> Shape {
    let mut cage = Shape::default();
    let mut ring = cage.ring(round_arm(SEAM_M, 0.023, 0.028), weights::arm);
    let seam_vertices = ring.len();
    cage.faces.push(Face { corners: ring.iter().rev().copied().collect(), material: Skin.plain() });
    let wrist = cage.ring(round_arm(WRIST_M - 0.01, 0.02, 0.027), weights::arm);
    cage.grow(&mut ring, wrist, Skin.plain());
    hand::build(&mut cage, ring, Skin.plain());
    let rounded = subdivide(&cage);
    for (vertex, smooth) in cage.vertices.iter_mut().zip(rounded.vertices).skip(seam_vertices) {
        vertex.position = vertex.position.lerp(smooth.position, 0.55);
    }
    shade_seam(cage)
}

fn leg() -> Shape {
    // The height, the centre's z, the half width and the half depth.
    let rows = [
        (0.68, 0.004, 0.04, 0.045),
        (0.6, 0.006, 0.058, 0.063),
        (0.54, 0.008, 0.053, 0.058),
        (0.495, 0.008, 0.049, 0.054),
        (0.45, 0.001, 0.048, 0.052),
        (0.37, -0.012, 0.052, 0.058),
        (0.28, -0.014, 0.044, 0.049),
        (0.17, -0.015, 0.031, 0.035),
        (0.11, -0.014, 0.029, 0.035),
        (0.06, -0.01, 0.028, 0.042),
    ];
    let ring = |(y, z, width, depth): (f32, f32, f32, f32)| {
        all_skinned(oval(10, vec3(0.101 - 0.011 * y, y, z), width, depth), weights::footwear)
    };
    loft(rows.map(ring), |_| Skin.plain()).smooth()
}

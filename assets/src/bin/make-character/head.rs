//! The head and its hair: one closed shell, found by casting rays from the middle of two blended solids.
//!
//! One ring of the shell follows the hairline, so the border is clean and the hair steps out from the skin.

use glam::{FloatExt, Vec3, vec3};

use crate::curve::{ramp, track};
use crate::material::Material;
use crate::mesh::{Mesh, Ring};
use crate::weights;

/// Takes a point from the coordinates used here and in the face, which describe a life-sized head about its middle,
/// to model space. The figure's head is a little larger than life.
pub fn to_model(point: Vec3) -> Vec3 {
    vec3(0.0, 1.6, 0.008) + 1.1 * point
}

const COLUMNS: usize = 40;
const COLUMNS_PER_LOCK: usize = 4;

/// A solid, as a function that is negative inside it and close to the distance near its surface.
pub type Solid = fn(Vec3) -> f32;

pub fn ellipsoid(point: Vec3, centre: Vec3, radii: Vec3) -> f32 {
    (((point - centre) / radii).length() - 1.0) * radii.min_element()
}

/// The union of two solids, with a fillet of about `width`.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (width - (a - b).abs()).max(0.0).powi(2) / (4.0 * width)
}

pub fn skull(point: Vec3) -> f32 {
    let cranium = ellipsoid(point, vec3(0.0, 0.02, -0.004), vec3(0.091, 0.096, 0.102));
    let jaw = ellipsoid(point, vec3(0.0, -0.045, 0.018), vec3(0.077, 0.066, 0.078));
    let chin = ellipsoid(point, vec3(0.0, -0.087, 0.054), vec3(0.038, 0.027, 0.032));
    blend(blend(cranium, jaw, 0.025), chin, 0.025)
}

fn hair(point: Vec3) -> f32 {
    let cap = ellipsoid(point, vec3(0.0, 0.034, -0.008), vec3(0.103, 0.1, 0.116));
    let quiff = ellipsoid(point, vec3(-0.014, 0.096, 0.05), vec3(0.076, 0.05, 0.072));
    blend(cap, quiff, 0.02).min(skull(point) - 0.005)
}

/// Where a ray that starts inside a solid leaves it.
pub fn exit(solid: Solid, start: Vec3, direction: Vec3) -> Vec3 {
    let (mut inside, mut outside) = (0.0, 0.25);
    for _ in 0..24 {
        let middle = 0.5 * (inside + outside);
        *(if solid(start + direction * middle) < 0.0 { &mut inside } else { &mut outside }) = middle;
    }
    start + direction * inside
}

/// The point of the face that is seen from the front at (x, y).
pub fn on_face(x: f32, y: f32) -> Vec3 {
    exit(skull, vec3(x, y, 0.04), Vec3::Z)
}

pub fn skin_normal(point: Vec3) -> Vec3 {
    // A wide difference softens the shading of the fillets.
    Vec3::from(Vec3::AXES.map(|axis| skull(point + axis * 0.008) - skull(point - axis * 0.008))).normalize()
}

pub fn direction(azimuth_deg: f32, elevation_deg: f32) -> Vec3 {
    let ((x, z), (y, level)) = (azimuth_deg.to_radians().sin_cos(), elevation_deg.to_radians().sin_cos());
    vec3(x * level, y, z * level)
}

/// The hairline's elevation: over the brow, down into a sideburn, round the ear and down to the nape.
pub fn hairline_deg(azimuth_deg: f32) -> f32 {
    let keys = [
        (0.0, 35.0),
        (36.0, 36.0),
        (54.0, 28.0),
        (63.0, 12.0),
        (72.0, -10.0),
        (81.0, -12.0),
        (90.0, 4.0),
        (99.0, 2.0),
        (117.0, -22.0),
        (144.0, -36.0),
        (180.0, -39.0),
    ];
    track(&keys, azimuth_deg.abs())
}

fn azimuth_deg(column: usize) -> f32 {
    360.0 * column as f32 / COLUMNS as f32 - 180.0
}

/// A point of the skin, from 0 under the jaw to 1 at the hairline.
fn skin_vertex(mesh: &mut Mesh, column: usize, rise: f32) -> usize {
    let azimuth_deg = azimuth_deg(column);
    let point = exit(skull, Vec3::ZERO, direction(azimuth_deg, -90.0 + rise * (hairline_deg(azimuth_deg) + 90.0)));
    let index = mesh.vertex(to_model(point), weights::head);
    mesh.vertices[index].normal = Some(skin_normal(point));
    index
}

/// A point of the hair, from 0 at the hairline to 1 at the crown. Columns sweep sideways from the crown, and a
/// groove along every few of them parts the hair into locks.
fn hair_vertex(mesh: &mut Mesh, column: usize, rise: f32) -> usize {
    let azimuth_deg = azimuth_deg(column);
    let upright = direction(azimuth_deg, hairline_deg(azimuth_deg).lerp(90.0, rise));
    let to_crown = vec3(0.25, 0.0, -0.5) * rise * upright.y.max(0.0).powi(2);
    let sweep = Vec3::NEG_X * 1.3 * rise * (1.0 - rise) * upright.z.max(0.0);
    let ray = (upright + to_crown + sweep).normalize();
    let groove = [1.0, 0.15, 0.0, 0.3][column % COLUMNS_PER_LOCK] * ramp(0.95, 0.45, rise);
    let (skin, outside) = (exit(skull, Vec3::ZERO, ray), exit(hair, Vec3::ZERO, ray));
    let depth = groove * (0.4 * skin.distance(outside)).min(0.009);
    mesh.vertex(to_model(outside - ray * depth), weights::head)
}

pub fn build(mesh: &mut Mesh) {
    let ring_of = |mesh: &mut Mesh, vertex: fn(&mut Mesh, usize, f32) -> usize, rise| -> Ring {
        (0..COLUMNS).map(|column| vertex(mesh, column, rise)).collect()
    };
    let (throat, mut ring) = (skin_vertex(mesh, 0, 0.0), ring_of(mesh, skin_vertex, 0.17));
    mesh.close(&ring.iter().rev().copied().collect::<Ring>(), throat, Material::Skin);
    for rise in [0.22, 0.27, 0.33, 0.4, 0.49, 0.58, 0.68, 0.78, 0.89, 1.0] {
        let next = ring_of(mesh, skin_vertex, rise);
        mesh.grow(&mut ring, next, Material::Skin);
    }
    for rise in [0.01, 0.055, 0.11, 0.18, 0.26, 0.35, 0.45, 0.56, 0.67, 0.78, 0.89] {
        let next = ring_of(mesh, hair_vertex, rise);
        mesh.grow(&mut ring, next, Material::Hair);
    }
    let crown = hair_vertex(mesh, 0, 1.0);
    mesh.close(&ring, crown, Material::Hair);
}

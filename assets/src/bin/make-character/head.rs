//! The head and its hair: one closed shell, found by casting rays from the middle of two blended solids.
//!
//! One ring of the shell follows the hairline, so the border is clean and the hair steps out from the skin.

use glam::{Vec3, vec3};

use crate::curve::track;
use crate::material::Material;
use crate::mesh::{Mesh, Ring};
use crate::weights;

/// The origin of the coordinates here and in the face.
pub const CENTRE: Vec3 = vec3(0.0, 1.612, 0.008);

const COLUMNS: usize = 40;

/// A solid, as a function that is negative inside it and close to the distance near its surface.
type Solid = fn(Vec3) -> f32;

fn ellipsoid(point: Vec3, centre: Vec3, radii: Vec3) -> f32 {
    (((point - centre) / radii).length() - 1.0) * radii.min_element()
}

/// The union of two solids, with a fillet of about `width`.
fn blend(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (width - (a - b).abs()).max(0.0).powi(2) / (4.0 * width)
}

fn skull(point: Vec3) -> f32 {
    let cranium = ellipsoid(point, vec3(0.0, 0.02, -0.004), vec3(0.091, 0.096, 0.102));
    let jaw = ellipsoid(point, vec3(0.0, -0.045, 0.018), vec3(0.076, 0.07, 0.078));
    let chin = ellipsoid(point, vec3(0.0, -0.092, 0.052), vec3(0.036, 0.027, 0.032));
    blend(blend(cranium, jaw, 0.025), chin, 0.025)
}

fn hair(point: Vec3) -> f32 {
    let cap = ellipsoid(point, vec3(0.0, 0.034, -0.008), vec3(0.103, 0.1, 0.116));
    let quiff = ellipsoid(point, vec3(-0.016, 0.094, 0.056), vec3(0.074, 0.046, 0.072));
    blend(cap, quiff, 0.02).min(skull(point) - 0.005)
}

/// Where a ray that starts inside a solid leaves it.
fn exit(solid: Solid, start: Vec3, direction: Vec3) -> Vec3 {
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

fn direction(azimuth_deg: f32, elevation_deg: f32) -> Vec3 {
    let ((x, z), (y, level)) = (azimuth_deg.to_radians().sin_cos(), elevation_deg.to_radians().sin_cos());
    vec3(x * level, y, z * level)
}

/// The hairline's elevation: over the brow, down into a sideburn, round the ear and down to the nape.
fn hairline_deg(azimuth_deg: f32) -> f32 {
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

fn azimuths_deg() -> impl Iterator<Item = f32> {
    (0..COLUMNS).map(|column| 360.0 * column as f32 / COLUMNS as f32 - 180.0)
}

/// A ring of skin, from 0 under the jaw to 1 at the hairline.
fn skin_ring(mesh: &mut Mesh, rise: f32) -> Ring {
    let point = |azimuth| exit(skull, Vec3::ZERO, direction(azimuth, -90.0 + rise * (hairline_deg(azimuth) + 90.0)));
    let ring = mesh.ring(azimuths_deg().map(|azimuth| CENTRE + point(azimuth)), weights::head);
    for &index in &ring {
        mesh.vertices[index].normal = Some(skin_normal(mesh.vertices[index].position - CENTRE));
    }
    ring
}

/// A point of the hair, from 0 at the hairline to 1 at the crown.
fn hair_point(azimuth_deg: f32, rise: f32) -> Vec3 {
    let hairline_deg = hairline_deg(azimuth_deg);
    let ray = direction(azimuth_deg, hairline_deg + rise * (90.0 - hairline_deg));
    CENTRE + exit(hair, Vec3::ZERO, ray)
}

pub fn build(mesh: &mut Mesh) {
    let mut ring = skin_ring(mesh, 0.15);
    let throat = mesh.vertex(CENTRE + exit(skull, Vec3::ZERO, Vec3::NEG_Y), weights::head);
    mesh.begin(throat, &ring, Material::Skin);
    for rise in [0.23, 0.3, 0.38, 0.48, 0.58, 0.68, 0.78, 0.89, 1.0] {
        let next = skin_ring(mesh, rise);
        mesh.grow(&mut ring, next, Material::Skin);
    }
    for rise in [0.01, 0.08, 0.18, 0.3, 0.45, 0.62, 0.8] {
        let next = mesh.ring(azimuths_deg().map(|azimuth| hair_point(azimuth, rise)), weights::head);
        mesh.grow(&mut ring, next, Material::Hair);
    }
    let crown = mesh.vertex(hair_point(0.0, 1.0), weights::head);
    mesh.close(&ring, crown, Material::Hair);
}

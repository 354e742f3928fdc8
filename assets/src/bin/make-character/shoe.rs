//! The cage of the left shoe: a trainer with a white sole, grown downwards from the trouser hem.

use glam::{Vec3, vec3};

use crate::material::Material;
use crate::mesh::{Mesh, Ring};
use crate::skeleton::Bone;
use crate::weights;

/// The back edge of the sole, about which the foot rocks as it lands.
pub const HEEL_Z: f32 = -0.078;

/// One side of a ring as (half width, y, z), from the tip of the shoe to its heel.
type Outline = [(f32, f32, f32); 7];

const INSTEP: Outline = [
    (0.0, 0.071, 0.112),
    (0.022, 0.07, 0.106),
    (0.037, 0.071, 0.078),
    (0.043, 0.072, 0.04),
    (0.044, 0.07, -0.01),
    (0.036, 0.07, -0.06),
    (0.0, 0.07, -0.076),
];

const WELT: Outline = [
    (0.0, 0.03, 0.2),
    (0.04, 0.028, 0.182),
    (0.056, 0.026, 0.125),
    (0.052, 0.027, 0.07),
    (0.045, 0.03, -0.01),
    (0.041, 0.032, -0.068),
    (0.0, 0.032, -0.082),
];

fn points(outline: Outline) -> impl Iterator<Item = Vec3> {
    let inner = outline.into_iter().map(|(x, y, z)| vec3(-x, y, z));
    let outer = outline.into_iter().rev().skip(1).take(5).map(Vec3::from);
    inner.chain(outer).map(|point| point + Vec3::X * Bone::Foot.rest().x)
}

pub fn build(cage: &mut Mesh, mut ring: Ring) {
    let toe_box = WELT.map(|(x, y, z)| (0.95 * x, y + 0.03, 0.97 * z));
    let tread = WELT.map(|(x, _, z)| (1.04 * x, 0.0, z));
    for (outline, material) in
        [(INSTEP, Material::Trim), (toe_box, Material::Trim), (WELT, Material::Trim), (tread, Material::White)]
    {
        let next = cage.ring(points(outline), weights::shoe);
        cage.grow(&mut ring, next, material);
    }
    // Bands across the tread let it fold along the ball of the foot.
    cage.close_flat(&ring, Material::Trim);
}

//! Bags. Their straps are laid over the tee, and are thick enough to stand out of the bulkier tops too.

use glam::{Quat, Vec2, Vec3, vec3};

use super::paint::Material::Bag;
use super::shapes::{Shape, all_skinned, loft, moved, squared};
use super::{Part, part, tops};
use crate::mesh::{Vertex, circle};
use crate::weights::{self, Field};

pub fn parts() -> Vec<Part> {
    let tee = tops::tee();
    vec![part("Backpack", backpack(&tee)), part("ShoulderBag", shoulder_bag(&tee))]
}

/// A strap through the points where rays, each a start and a direction, leave a garment.
fn strap(garment: &Shape, rays: &[(Vec3, Vec3)], half_width: f32) -> Shape {
    let hits: Vec<Vertex> = rays.iter().map(|&(start, direction)| garment.hit(start, direction)).collect();
    let ring = |index: usize| {
        let along = hits[(index + 1).min(hits.len() - 1)].position - hits[index.saturating_sub(1)].position;
        let across = along.cross(rays[index].1).normalize();
        let out = across.cross(along).normalize();
        let section = [(-1.0, 0.013), (1.0, 0.013), (1.0, -0.004), (-1.0, -0.004)];
        section.map(|(side, height)| moved(hits[index], across * side * half_width + out * height)).to_vec()
    };
    loft((0..hits.len()).map(ring), |_| Bag.shaded(0.6)).smooth()
}

/// A box with rounded corners. Each row is a height, a multiple of the half sizes, and the shade of the band above.
fn pouch(place: impl Fn(Vec3) -> Vec3, half_size: Vec2, rows: &[(f32, f32, f32)], field: Field) -> Shape {
    let ring = |&(y, scale, _): &(f32, f32, f32)| {
        let corners = circle(12).map(|unit| squared(unit, 0.5) * half_size * scale);
        all_skinned(corners.map(|corner| place(vec3(corner.x, y, corner.y))), field)
    };
    loft(rows.iter().map(ring), |band| Bag.shaded(rows[band].2))
}

fn backpack(tee: &Shape) -> Shape {
    let rows = [
        (1.03, 0.8, 0.55),
        (1.06, 1.0, 1.0),
        (1.2, 1.02, 1.0),
        (1.32, 0.92, 1.0),
        (1.375, 0.72, 1.0),
        (1.395, 0.4, 1.0),
    ];
    let mut shape = pouch(|point| point - Vec3::Z * 0.172, Vec2::new(0.128, 0.066), &rows, weights::pack);
    let rows = [(1.07, 0.85, 0.75), (1.09, 1.0, 0.75), (1.19, 1.0, 0.4), (1.21, 0.8, 0.4)];
    shape.add(pouch(|point| point - Vec3::Z * 0.238, Vec2::new(0.088, 0.028), &rows, weights::pack));
    let shoulder = vec3(0.105, 1.33, -0.01);
    let rays = [
        (shoulder, vec3(-0.2, 0.1, -1.0)),
        (shoulder, vec3(0.0, 0.8, -0.7)),
        (shoulder, vec3(0.1, 1.0, -0.2)),
        (shoulder, vec3(0.1, 1.0, 0.3)),
        (shoulder, vec3(0.0, 0.6, 0.8)),
        (shoulder, Vec3::Z),
        (vec3(0.09, 1.26, 0.0), vec3(0.15, 0.0, 1.0)),
        (vec3(0.06, 1.19, 0.0), vec3(0.8, 0.0, 1.0)),
        (vec3(0.06, 1.14, 0.0), vec3(1.0, 0.0, 0.3)),
        (vec3(0.06, 1.11, 0.0), vec3(1.0, 0.0, -0.4)),
        (vec3(0.06, 1.09, 0.0), vec3(0.4, 0.0, -1.0)),
    ];
    shape.add(strap(tee, &rays, 0.016).paired());
    shape
}

/// Hangs behind the left hip, clear of the swinging arm, from a strap over the right shoulder.
fn shoulder_bag(tee: &Shape) -> Shape {
    let turn = Quat::from_rotation_y(-0.62);
    let rows = [
        (0.85, 0.85, 0.85),
        (0.87, 1.0, 0.85),
        (0.935, 1.0, 0.55),
        (0.94, 1.07, 1.0),
        (1.01, 1.0, 1.0),
        (1.03, 0.75, 1.0),
    ];
    let hip: Field = |_| weights::torso(vec3(0.0, 0.98, 0.0));
    let mut shape = pouch(|point| vec3(0.118, 0.0, -0.138) + turn * point, Vec2::new(0.1, 0.036), &rows, hip);
    let level = |x: f32, y: f32, towards: Vec3| (vec3(x, y, 0.0), towards);
    let shoulder = vec3(-0.1, 1.33, -0.01);
    let rays = [
        level(0.05, 1.0, vec3(1.0, 0.0, -0.6)),
        level(0.05, 1.03, Vec3::X),
        level(0.05, 1.07, vec3(1.0, 0.0, 0.7)),
        level(0.05, 1.12, vec3(0.35, 0.0, 1.0)),
        level(0.03, 1.19, Vec3::Z),
        level(-0.02, 1.255, Vec3::Z),
        level(-0.065, 1.325, Vec3::Z),
        (shoulder, vec3(0.05, 0.6, 0.8)),
        (shoulder, vec3(-0.1, 1.0, 0.3)),
        (shoulder, vec3(-0.1, 1.0, -0.2)),
        (shoulder, vec3(0.0, 0.8, -0.7)),
        level(-0.07, 1.33, Vec3::NEG_Z),
        level(-0.025, 1.23, Vec3::NEG_Z),
        level(0.02, 1.12, Vec3::NEG_Z),
        level(0.065, 1.01, Vec3::NEG_Z),
    ];
    shape.add(strap(tee, &rays, 0.012));
    shape
}

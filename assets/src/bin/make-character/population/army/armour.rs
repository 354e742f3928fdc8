//! What soldiers wear: a coat in their army's colours over mail, and helmets.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::head::to_model;
use crate::mesh::circle;
use crate::population::paint::Material::{Accent, Bag, Steel};
use crate::population::paint::{Paint, WHITE};
use crate::population::shapes::{Shape, all_skinned, loft, moved, oval, panel, squared, tube};
use crate::population::{Part, part, tops};
use crate::skeleton::{ALONG_ARM, Bone, on_arm};
use crate::weights;

const PLATE: Paint = Steel.coloured(0.34, 0.345, 0.36);
const MAIL: Paint = Steel.coloured(0.15, 0.155, 0.165);

pub fn parts() -> Vec<Part> {
    vec![
        part("Surcoat", surcoat()),
        part("Pauldrons", pauldron().paired()),
        part("KettleHat", kettle_hat()),
        part("NasalHelm", nasal_helm()),
        part("Quiver", quiver()),
    ]
}

/// Its sleeves and its collar are those of the mail beneath it.
fn surcoat() -> Shape {
    let mut coat = tops::tunic();
    let is_mail = |point: Vec3| {
        let left = point.with_x(point.x.abs());
        let is_sleeve = (left - Bone::UpperArm.rest()).dot(ALONG_ARM) > 0.1 && left.x + 0.5 * left.y > 0.79;
        is_sleeve || (point.y > 1.41 && left.x < 0.085)
    };
    for face in &mut coat.faces {
        if face.corners.iter().all(|&corner| is_mail(coat.vertices[corner].position)) {
            face.material = MAIL;
        }
    }
    let around = |(y, lift_m): (f32, f32)| {
        let outline = circle(16).map(|unit| squared(unit, 0.85) * (vec2(0.115, 0.166) + lift_m));
        all_skinned(outline.map(|at| vec3(at.y, y, at.x - 0.002)), weights::torso)
    };
    let belt = loft([(1.0, 0.0), (1.005, 0.009), (1.05, 0.009), (1.055, 0.0)].map(around), |_| Bag.plain());
    let upright = [1.39, 1.34, 1.28, 1.22, 1.15, 1.08].map(|y| (y, -0.024, 0.024));
    let cross = [panel(&coat, &upright, 0.005, Accent.plain()), crossbar(&coat)];
    [belt].into_iter().chain(cross).for_each(|detail| coat.add(detail));
    coat
}

fn crossbar(coat: &Shape) -> Shape {
    let ring = |column: i32| {
        let at = |y: f32, z: f32| moved(coat.hit(vec3(0.03 * column as f32, y, 0.0), Vec3::Z), Vec3::Z * z);
        vec![at(1.31, 0.006), at(1.262, 0.006), at(1.286, -0.02)]
    };
    loft((-3..=3).map(ring), |_| Accent.plain())
}

fn pauldron() -> Shape {
    // The distance along the arm, the height of the middle above it, and the radius.
    let rows = [(-0.035, 0.035, 0.02), (-0.01, 0.025, 0.058), (0.05, 0.014, 0.074), (0.125, 0.008, 0.072)];
    let ring = |(along_m, above_m, radius): (f32, f32, f32)| {
        let point = |unit: Vec2| on_arm(vec3(along_m, above_m + radius * unit.x, 1.1 * radius * unit.y));
        all_skinned(circle(10).map(point), weights::arm)
    };
    loft(rows.map(ring), |_| PLATE)
}

/// Takes a point to model space from a helmet's own, whose origin is the middle of its opening.
fn on_head(point: Vec3) -> Vec3 {
    to_model(vec3(0.0, 0.034, -0.004) + Quat::from_rotation_x(-0.1) * point)
}

/// Each row is a height, a half width, and the shade of the band that follows.
fn bowl(rows: &[(f32, f32, f32)]) -> Shape {
    let ring = |&(y, radius, _): &(f32, f32, f32)| {
        all_skinned(oval(14, Vec3::Y * y, radius, radius + 0.1 * radius.min(0.11)).map(on_head), weights::head)
    };
    loft(rows.iter().map(ring), |band| PLATE.darker(rows[band].2))
}

fn kettle_hat() -> Shape {
    let brim = [(0.012, 0.1, 0.4), (-0.018, 0.175, 1.0), (0.022, 0.113, 0.5), (0.038, 0.111, 1.0)];
    bowl(&[&brim[..], &[(0.078, 0.096, 1.0), (0.11, 0.06, 1.0), (0.124, 0.012, 1.0)]].concat())
}

/// A cone with a guard for the nose, and a curtain of mail round the neck.
fn nasal_helm() -> Shape {
    let mut helm = bowl(&[
        (-0.004, 0.112, 0.5),
        (0.022, 0.112, 1.0),
        (0.066, 0.098, 1.0),
        (0.112, 0.06, 1.0),
        (0.158, 0.004, 1.0),
    ]);
    let nasal = [(vec3(0.0, 0.02, 0.122), 0.012), (vec3(0.0, -0.03, 0.126), 0.008), (vec3(0.0, -0.066, 0.13), 0.01)];
    helm.add(tube(&nasal.map(|(at, radius)| (on_head(at), radius)), 4, Vec3::X, weights::head, PLATE.darker(0.5)));
    let section = |column: i32| {
        let (sine, cosine) = (column as f32 * 0.41).sin_cos();
        let at = |y: f32, radius: f32| on_head(vec3(radius * sine, y, -1.08 * radius * cosine));
        all_skinned([at(0.0, 0.109), at(-0.075, 0.112), at(-0.15, 0.116), at(-0.075, 0.085)], weights::long_hair)
    };
    helm.add(loft((-5..=5).map(section), |_| MAIL));
    helm
}

fn quiver() -> Shape {
    let (bottom, along) = (vec3(0.1, 0.92, -0.175), vec3(-0.38, 0.92, 0.0));
    let length = |stations: &[(f32, f32)], paint| {
        let path: Vec<_> = stations.iter().map(|&(along_m, radius)| (bottom + along * along_m, radius)).collect();
        tube(&path, 6, Vec3::Z, weights::pack, paint)
    };
    let mut quiver = length(&[(0.0, 0.04), (0.55, 0.052)], Bag.plain());
    quiver.add(length(&[(0.55, 0.03), (0.64, 0.035), (0.74, 0.058)], WHITE));
    quiver
}

//! Tops. Each is one subdivided cage from the hem to the neckline and cuffs, with its details laid on afterwards.
//!
//! All are nearly the same size round the chest and shoulders, so that straps and long hair lie on any of them.

use glam::{Vec2, Vec3, vec3};

use super::paint::Material::{Accent, Jacket, Tee, Top};
use super::paint::{BLACK, Chart, Paint, WHITE};
use super::shapes::{Shape, all_skinned, loft, moved, panel, tube};
use super::{Part, part};
use crate::clothes::{Row, section};
use crate::mesh::{Ring, circle};
use crate::skeleton::{ELBOW_M, WRIST_M, on_arm};
use crate::subdivide::subdivide;
use crate::weights;

pub fn parts() -> Vec<Part> {
    vec![
        part("Tee", tee()),
        part("Shirt", shirt()),
        part("Jumper", jumper()),
        part("Cardigan", cardigan()),
        part("Hoodie", hoodie()),
        part("Jacket", jacket()),
        part("Blazer", blazer()),
        part("Coat", coat()),
        part("Dress", dress()),
    ]
}

/// The shade that marks the faces which close a cage inside its openings.
const LINING: f32 = 0.5;

#[derive(Clone, Copy)]
enum Hem {
    Straight,
    Ribbed,
    /// Covers the seat.
    Long,
    /// Reaches half way down the thigh.
    Coat,
    /// A belt, and a skirt to the knee.
    Dress,
}

#[derive(Clone, Copy)]
enum Sleeve {
    Short,
    Rolled,
    Cuffed,
    Straight,
}

#[derive(Clone, Copy, PartialEq)]
enum Neck {
    Crew,
    Scoop,
    High,
}

struct Cut {
    hem: Hem,
    sleeve: Sleeve,
    neck: Neck,
    /// Added to the trunk and the sleeves, for thicker cloth.
    ease_m: f32,
    cloth: Paint,
    /// Of ribbing and cuffs.
    trim_shade: f32,
}

const TEE: Cut = Cut {
    hem: Hem::Straight,
    sleeve: Sleeve::Short,
    neck: Neck::Crew,
    ease_m: 0.0,
    cloth: Tee.plain(),
    trim_shade: 0.8,
};

const JUMPER: Cut = Cut {
    hem: Hem::Ribbed,
    sleeve: Sleeve::Cuffed,
    neck: Neck::Crew,
    ease_m: 0.003,
    cloth: Top.plain(),
    trim_shade: 0.7,
};

/// Rows from inside the hem up to the waist, each with the shade of the band that leads up to it.
fn hem_rows(cut: &Cut) -> Vec<(Row, f32)> {
    let waist = (section([1.07; 3], 0.161 + cut.ease_m, 0.113 + cut.ease_m, -0.107 - cut.ease_m), 1.0);
    match cut.hem {
        Hem::Straight => vec![
            (section([0.93; 3], 0.14, 0.08, -0.1), LINING),
            (section([0.905, 0.92, 0.905], 0.185, 0.118, -0.136), LINING),
            (section([0.98; 3], 0.172, 0.115, -0.122), 1.0),
            waist,
        ],
        Hem::Ribbed => vec![
            (section([0.93; 3], 0.14, 0.08, -0.1), LINING),
            (section([0.915, 0.925, 0.915], 0.18, 0.114, -0.132), LINING),
            (section([0.955, 0.965, 0.955], 0.174, 0.113, -0.126), cut.trim_shade),
            (section([0.975, 0.985, 0.975], 0.182, 0.125, -0.131), 1.0),
            waist,
        ],
        Hem::Long => vec![
            (section([0.89; 3], 0.14, 0.07, -0.1), LINING),
            (section([0.85, 0.86, 0.845], 0.199, 0.124, -0.144), LINING),
            (section([0.96; 3], 0.181, 0.12, -0.131), 1.0),
            waist,
        ],
        Hem::Coat => vec![
            (section([0.78; 3], 0.15, 0.07, -0.09), LINING),
            (section([0.68; 3], 0.222, 0.145, -0.16), LINING),
            (section([0.83; 3], 0.205, 0.131, -0.15), 1.0),
            (section([0.96; 3], 0.183, 0.122, -0.133), 1.0),
            waist,
        ],
        Hem::Dress => vec![
            (section([0.62; 3], 0.17, 0.09, -0.09), LINING),
            (section([0.53; 3], 0.255, 0.185, -0.195), LINING),
            (section([0.7; 3], 0.218, 0.145, -0.165), 1.0),
            (section([0.88; 3], 0.182, 0.112, -0.132), 1.0),
            (section([1.05; 3], 0.151, 0.104, -0.1), 1.0),
            (section([1.085; 3], 0.15, 0.106, -0.098), 0.3),
        ],
    }
}

/// Rows from the ribs to inside the neckline. The second, third and fourth surround the armhole.
fn chest_rows(cut: &Cut) -> Vec<(Row, f32)> {
    let eased = |heights, width: f32, front: f32, back: f32| {
        (section(heights, width + cut.ease_m, front + cut.ease_m, back - cut.ease_m), 1.0)
    };
    let mut rows = vec![
        eased([1.175; 3], 0.161, 0.12, -0.11),
        eased([1.262, 1.252, 1.262], 0.168, 0.125, -0.119),
        eased([1.325, 1.338, 1.345], 0.18, 0.113, -0.117),
        match cut.neck {
            Neck::Scoop => eased([1.352, 1.416, 1.41], 0.166, 0.104, -0.099),
            _ => eased([1.385, 1.416, 1.412], 0.166, 0.085, -0.099),
        },
    ];
    let (base, edge) = match cut.neck {
        Neck::Crew => {
            (section([1.408, 1.449, 1.45], 0.08, 0.07, -0.083), section([1.422, 1.46, 1.465], 0.066, 0.059, -0.075))
        }
        Neck::Scoop => {
            (section([1.363, 1.447, 1.44], 0.105, 0.101, -0.091), section([1.374, 1.45, 1.45], 0.092, 0.094, -0.083))
        }
        Neck::High => {
            (section([1.415, 1.45, 1.452], 0.076, 0.068, -0.083), section([1.458, 1.492, 1.5], 0.069, 0.061, -0.079))
        }
    };
    rows.extend([(base, 1.0), (edge, cut.trim_shade), (section([1.37, 1.42, 1.42], 0.045, 0.04, -0.05), LINING)]);
    rows
}

/// The distance along the arm, the radius, and the shade of the band that leads up to each ring.
fn sleeve_rows(cut: &Cut) -> Vec<(f32, f32, f32)> {
    let trim = cut.trim_shade;
    let upper = [(0.052, 0.062, 1.0), (0.14, 0.057, 1.0), (ELBOW_M - 0.04, 0.052, 1.0), (ELBOW_M + 0.035, 0.052, 1.0)];
    let lower: &[_] = match cut.sleeve {
        Sleeve::Short => return vec![upper[0], (0.12, 0.06, 1.0), (0.175, 0.06, 1.0), (0.15, 0.03, LINING)],
        Sleeve::Rolled => {
            &[(ELBOW_M + 0.05, 0.057, 1.0), (ELBOW_M + 0.095, 0.055, trim), (ELBOW_M + 0.08, 0.025, LINING)]
        }
        Sleeve::Cuffed => &[
            (WRIST_M - 0.075, 0.046, 1.0),
            (WRIST_M - 0.055, 0.036, 1.0),
            (WRIST_M - 0.012, 0.034, trim),
            (WRIST_M - 0.025, 0.015, LINING),
        ],
        Sleeve::Straight => {
            &[(WRIST_M - 0.1, 0.044, 1.0), (WRIST_M - 0.012, 0.04, 1.0), (WRIST_M - 0.025, 0.015, LINING)]
        }
    };
    [&upper, lower].concat()
}

fn garment(cut: &Cut) -> Shape {
    let mut cage = Shape::default();
    let hem = hem_rows(cut);
    let armpit = hem.len() + 1;
    let mut rows: Vec<Ring> = Vec::new();
    for (points, shade) in hem.into_iter().chain(chest_rows(cut)) {
        let row = cage.ring(points, weights::skirt);
        if let Some(below) = rows.last() {
            cage.strip(below, &row, cut.cloth.darker(shade));
        }
        rows.push(row);
    }
    cage.face(rows[0].iter().rev().copied().collect::<Ring>(), cut.cloth.darker(LINING));
    cage.face(rows[rows.len() - 1].clone(), cut.cloth.darker(LINING));

    let [low, middle, high] = [0, 1, 2].map(|row| &rows[armpit + row]);
    cage.cut(&[middle[3]]);
    let mut ring = vec![high[3], high[2], middle[2], low[2], low[3], low[4], middle[4], high[4]];
    // A sleeve has a seam at the shoulder only where the texture needs one.
    let sleeve = if cut.cloth.material.has_uvs() { Paint { chart: Chart::Sleeve, ..cut.cloth } } else { cut.cloth };
    for (index, (along_m, radius, shade)) in sleeve_rows(cut).into_iter().enumerate() {
        let (radius, lean) = (radius + cut.ease_m, if index == 0 { 0.02 } else { 0.0 });
        let point = |unit: Vec2| on_arm(vec3(along_m - lean * unit.x, radius * unit.x, 1.06 * radius * unit.y));
        let next = cage.ring(circle(8).map(point), weights::arm);
        cage.grow(&mut ring, next, sleeve.darker(shade));
    }
    cage.face(ring, sleeve.darker(LINING));
    subdivide(&cage.paired()).without(cut.cloth.darker(LINING))
}

/// Also the surface on which the bags' straps are laid.
pub fn tee() -> Shape {
    garment(&TEE)
}

/// A turned-down collar, open at the throat.
fn collar(paint: Paint) -> Shape {
    // The outer edge, which lies on the garment, and the fold, which stands beside the neck.
    let left = [
        (vec3(0.04, 1.385, 0.103), vec3(0.008, 1.424, 0.071)),
        (vec3(0.075, 1.43, 0.06), vec3(0.048, 1.468, 0.042)),
        (vec3(0.089, 1.455, -0.012), vec3(0.066, 1.486, -0.012)),
        (vec3(0.062, 1.449, -0.081), vec3(0.046, 1.49, -0.064)),
    ];
    let flip = |point: Vec3| point.with_x(-point.x);
    let right = left.into_iter().rev().map(|(edge, fold)| (flip(edge), flip(fold)));
    let stations = left.into_iter().chain([(vec3(0.0, 1.446, -0.098), vec3(0.0, 1.49, -0.079))]).chain(right);
    let ring = |(edge, fold): (Vec3, Vec3)| all_skinned([edge, fold, fold * vec3(0.8, 0.975, 0.8)], weights::torso);
    loft(stations.map(ring), |_| paint)
}

fn button(garment: &Shape, x: f32, y: f32, radius: f32, paint: Paint) -> Shape {
    let centre = garment.hit(vec3(x, y, 0.0), Vec3::Z);
    let ring = |z: f32| circle(5).map(|unit| moved(centre, (unit * radius).extend(z))).collect();
    loft([ring(0.0), ring(0.006)], |_| paint).smooth()
}

/// A narrow strip down the middle of the front, from the neckline to `bottom_y`.
fn placket(garment: &Shape, bottom_y: f32, half_width: f32, paint: Paint) -> Shape {
    let rows: Vec<_> =
        (0..=9).map(|row| (1.405 + (bottom_y - 1.405) * row as f32 / 9.0, -half_width, half_width)).collect();
    panel(garment, &rows, 0.003, paint)
}

fn with_details<const N: usize>(mut garment: Shape, details: impl Fn(&Shape) -> [Shape; N]) -> Shape {
    details(&garment).into_iter().for_each(|detail| garment.add(detail));
    garment
}

fn shirt() -> Shape {
    let cut = Cut { sleeve: Sleeve::Rolled, cloth: Top.plain(), ..TEE };
    with_details(garment(&cut), |shirt| {
        let pocket =
            panel(shirt, &[(1.3, 0.05, 0.11), (1.265, 0.05, 0.11), (1.23, 0.055, 0.105)], 0.003, Top.shaded(0.8));
        [collar(Top.shaded(0.9)), placket(shirt, 0.92, 0.01, Top.shaded(0.75)), pocket]
    })
}

fn jumper() -> Shape {
    garment(&Cut { neck: Neck::Scoop, ease_m: 0.0, ..JUMPER })
}

/// Hangs open over a top in the accent colour.
fn cardigan() -> Shape {
    let cut = Cut { hem: Hem::Straight, ease_m: 0.0, ..JUMPER };
    let mut cardigan = garment(&cut);
    // At the throat, the neckband is that of the top beneath.
    let is_at_throat = |point: Vec3| point.x.abs() < 0.058 && point.y > 1.385 && point.z > 0.0;
    for face in &mut cardigan.faces {
        if face.corners.iter().all(|&corner| is_at_throat(cardigan.vertices[corner].position)) {
            face.material = Accent.plain();
        }
    }
    with_details(cardigan, |cardigan| {
        let heights = [1.42, 1.4, 1.37, 1.335, 1.295, 1.255, 1.21, 1.15, 1.07, 0.99, 0.918];
        let edge_x = |y: f32| 0.036 + 0.06 * (y - 1.15).abs();
        let beneath = panel(cardigan, &heights.map(|y| (y, -edge_x(y), edge_x(y))), 0.005, Accent.plain());
        let band = heights.map(|y| (y, edge_x(y) - 0.002, edge_x(y) + 0.018));
        [beneath, panel(cardigan, &band, 0.008, Top.shaded(cut.trim_shade)).paired()]
    })
}

fn hoodie() -> Shape {
    with_details(garment(&Cut { ease_m: 0.006, ..JUMPER }), |hoodie| {
        let left = [
            (vec3(0.012, 1.405, 0.075), 0.012),
            (vec3(0.06, 1.445, 0.045), 0.024),
            (vec3(0.088, 1.462, -0.02), 0.032),
            (vec3(0.066, 1.452, -0.09), 0.042),
        ];
        let right = left.into_iter().rev().map(|(point, radius)| (point.with_x(-point.x), radius));
        let path: Vec<_> = left.into_iter().chain([(vec3(0.0, 1.425, -0.12), 0.056)]).chain(right).collect();
        let hood = tube(&path, 8, Vec3::Y, weights::torso, Top.shaded(0.88));
        let pouch = panel(
            hoodie,
            &[(1.12, -0.055, 0.055), (1.06, -0.075, 0.075), (1.0, -0.085, 0.085)],
            0.008,
            Top.shaded(0.82),
        );
        let cord = panel(hoodie, &[1.39, 1.34, 1.29].map(|y| (y, 0.026, 0.033)), 0.005, WHITE);
        [hood, pouch, cord.paired()]
    })
}

fn jacket() -> Shape {
    let cut = Cut { neck: Neck::High, ease_m: 0.006, cloth: Jacket.plain(), trim_shade: 0.35, ..JUMPER };
    with_details(garment(&cut), |jacket| [placket(jacket, 0.93, 0.005, WHITE.darker(0.5))])
}

fn blazer() -> Shape {
    let cut = Cut { hem: Hem::Long, sleeve: Sleeve::Straight, ease_m: 0.004, ..JUMPER };
    with_details(garment(&cut), |blazer| {
        // The height, the half width of the opening, and the width of the lapel beside it.
        let opening = [
            (1.416, 0.05, 0.03),
            (1.37, 0.052, 0.045),
            (1.32, 0.044, 0.052),
            (1.26, 0.033, 0.04),
            (1.19, 0.019, 0.024),
            (1.11, 0.002, 0.004),
        ];
        let shirt = panel(blazer, &opening.map(|(y, x, _)| (y, -x - 0.002, x + 0.002)), 0.003, WHITE);
        let lapel = panel(blazer, &opening.map(|(y, x, width)| (y, x, x + width)), 0.007, Top.shaded(0.7));
        let tie = [(1.418, 0.012), (1.39, 0.006), (1.33, 0.012), (1.26, 0.016), (1.19, 0.016), (1.15, 0.004)];
        let tie = panel(blazer, &tie.map(|(y, x)| (y, -x, x)), 0.0065, Accent.plain());
        [shirt, lapel.paired(), tie, collar(WHITE), button(blazer, 0.0, 1.08, 0.009, BLACK)]
    })
}

/// Has a scarf.
fn coat() -> Shape {
    let cut = Cut { hem: Hem::Coat, sleeve: Sleeve::Straight, ease_m: 0.006, ..JUMPER };
    with_details(garment(&cut), |coat| {
        let wrap = |(y, radius): (f32, f32)| {
            let point = |unit: Vec2| vec3(radius * unit.y, y - 0.024 * unit.x, radius * unit.x - 0.004);
            all_skinned(circle(12).map(point), weights::torso)
        };
        let scarf =
            loft([(1.41, 0.085), (1.435, 0.1), (1.465, 0.092), (1.484, 0.066)].map(wrap), |_| Accent.plain()).smooth();
        let end =
            panel(coat, &[1.415, 1.385, 1.34, 1.29, 1.23, 1.17].map(|y| (y, 0.005, 0.06)), 0.012, Accent.shaded(0.85));
        let [high, middle, low] = [1.2, 1.1, 1.0].map(|y| button(coat, -0.015, y, 0.01, BLACK));
        let pocket = panel(coat, &[(0.99, 0.075, 0.14), (0.965, 0.075, 0.14)], 0.005, Top.shaded(0.65));
        [scarf, end, high, middle, low, pocket.paired()]
    })
}

/// What a soldier's coat is made from.
pub fn tunic() -> Shape {
    garment(&Cut { hem: Hem::Coat, sleeve: Sleeve::Straight, neck: Neck::High, ease_m: 0.006, ..JUMPER })
}

fn dress() -> Shape {
    garment(&Cut { hem: Hem::Dress, neck: Neck::Scoop, cloth: Top.plain(), ..TEE })
}

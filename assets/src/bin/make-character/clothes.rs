//! The left half of the cage for the jumper and trousers. Subdivision shrinks a ring by up to a tenth, and these
//! sizes allow for that. Each row's material is that of the band which leads up to it.

use glam::{Vec2, Vec3, vec3};

use crate::material::Material::{self, *};
use crate::mesh::{Mesh, Ring, circle};
use crate::skeleton::{Bone, ELBOW_M, WRIST_M, on_arm};
use crate::weights;

/// Half a section of the torso, from the middle of the front round the left side to the middle of the back.
pub type Row = [Vec3; 7];

/// A rounded section, whose height may differ at the front, the side and the back.
pub fn section([front_y, side_y, back_y]: [f32; 3], half_width: f32, front_z: f32, back_z: f32) -> Row {
    const OUTLINE: [(f32, f32); 7] =
        [(0.0, 1.0), (0.5, 0.93), (0.88, 0.56), (1.0, 0.0), (0.88, -0.56), (0.5, -0.93), (0.0, -1.0)];
    OUTLINE.map(|(x, z)| {
        let y = side_y + z * z * (if z > 0.0 { front_y } else { back_y } - side_y);
        vec3(x * half_width, y, 0.5 * (front_z + back_z + z * (front_z - back_z)))
    })
}

const ARMPIT_ROW: usize = 7;

fn torso_rows() -> [(Row, Material); 11] {
    [
        (section([0.845, 0.875, 0.835], 0.176, 0.092, -0.122), Trousers),
        (section([0.935, 0.945, 0.94], 0.163, 0.102, -0.116), Trousers),
        (section([0.92, 0.93, 0.925], 0.175, 0.113, -0.13), Trim),
        (section([0.965, 0.975, 0.97], 0.165, 0.109, -0.117), Trim),
        (section([0.98, 0.99, 0.985], 0.175, 0.121, -0.125), Top),
        (section([1.08; 3], 0.154, 0.112, -0.1), Top),
        (section([1.18; 3], 0.161, 0.12, -0.109), Top),
        (section([1.262, 1.252, 1.262], 0.17, 0.127, -0.121), Top),
        (section([1.335, 1.34, 1.345], 0.182, 0.11, -0.118), Top),
        (section([1.388, 1.42, 1.412], 0.168, 0.082, -0.099), Top),
        (section([1.422, 1.455, 1.46], 0.059, 0.052, -0.07), Top),
    ]
}

/// The rings from which the limbs grow.
pub struct Openings {
    pub arm: Ring,
    pub leg: Ring,
}

pub fn torso(cage: &mut Mesh) -> Openings {
    let mut rows: Vec<Ring> = Vec::new();
    for (points, material) in torso_rows() {
        let row = cage.ring(points, weights::torso);
        if let Some(below) = rows.last() {
            cage.strip(below, &row, material);
        }
        rows.push(row);
    }
    neck(cage, &rows[rows.len() - 1]);
    collar(cage);

    let [low, middle, high] = [0, 1, 2].map(|row| &rows[ARMPIT_ROW + row]);
    cage.cut(&[middle[3]]);
    let (seat, crotch) = (&rows[0], cage.vertex(vec3(0.0, 0.795, -0.008), weights::torso));
    Openings {
        arm: vec![high[3], high[2], middle[2], low[2], low[3], low[4], middle[4], high[4]],
        leg: vec![seat[1], seat[0], crotch, seat[6], seat[5], seat[4], seat[3], seat[2]],
    }
}

/// Rises from the neckline and ends just inside the head.
fn neck(cage: &mut Mesh, neckline: &[usize]) {
    let top = cage.ring(section([1.53, 1.56, 1.58], 0.052, 0.048, -0.064), weights::neck);
    cage.strip(neckline, &top, Skin);
    // The change of material is never seen: it makes a crease, which keeps the end up inside the head.
    let tip = cage.vertex(vec3(0.0, 1.56, -0.008), weights::neck);
    for pair in top.windows(2) {
        cage.face([pair[0], pair[1], tip], Hair);
    }
}

/// A shirt collar that folds out over the neckline: a thin closed band, from its point round to the nape.
fn collar(cage: &mut Mesh) {
    // The outer edge, which lies on the jumper, and the fold, which stands beside the neck.
    let stations = [
        (vec3(0.046, 1.381, 0.099), vec3(0.002, 1.428, 0.066)),
        (vec3(0.055, 1.386, 0.096), vec3(0.009, 1.436, 0.063)),
        (vec3(0.085, 1.418, 0.053), vec3(0.048, 1.468, 0.039)),
        (vec3(0.097, 1.439, -0.012), vec3(0.068, 1.486, -0.012)),
        (vec3(0.063, 1.436, -0.082), vec3(0.046, 1.49, -0.066)),
        (vec3(0.0, 1.434, -0.098), vec3(0.0, 1.49, -0.08)),
    ];
    let [mut ring, rest @ ..] = stations.map(|(edge, fold)| {
        let inward = (Bone::Neck.rest() - fold).with_y(0.0).normalize() * 0.012;
        let sunk = Vec3::NEG_Y * 0.006;
        cage.ring([edge, edge + 2.5 * inward + sunk, fold + inward, fold - 0.3 * inward], weights::torso)
    });
    cage.face([ring[3], ring[2], ring[1], ring[0]], White);
    for next in rest {
        cage.grow(&mut ring, next, White);
    }
}

/// Grows the sleeve and returns the ring where the wrist leaves it.
pub fn sleeve(cage: &mut Mesh, mut ring: Ring) -> Ring {
    // Distance along the arm, radius, and how far the top of the ring leans towards the shoulder.
    let rows = [
        (0.052, 0.064, 0.02, Top),
        (0.135, 0.059, 0.008, Top),
        (ELBOW_M - 0.05, 0.055, 0.0, Top),
        (ELBOW_M, 0.053, 0.0, Top),
        (ELBOW_M + 0.05, 0.054, 0.0, Top),
        (WRIST_M - 0.07, 0.047, 0.0, Top),
        (WRIST_M - 0.055, 0.037, 0.0, Top),
        (WRIST_M - 0.01, 0.038, 0.0, Trim),
        (WRIST_M - 0.016, 0.027, 0.0, Trim),
    ];
    for (along_m, radius, lean, material) in rows {
        let point = |unit: Vec2| on_arm(vec3(along_m - lean * unit.x, radius * unit.x, 1.06 * radius * unit.y));
        let next = cage.ring(circle(8).map(point), weights::arm);
        cage.grow(&mut ring, next, material);
    }
    ring
}

/// Grows a trouser leg and returns the ring where the shoe leaves it.
pub fn trouser_leg(cage: &mut Mesh, mut ring: Ring) -> Ring {
    let knee_y = Bone::LowerLeg.rest().y;
    // The centre, the half width, the half depth, and how far the front rises. The rings crowd together over the
    // kneecap and fan out behind it, which keeps a bent knee round.
    let rows = [
        (vec3(0.093, 0.765, -0.002), 0.089, 0.103, 0.0),
        (vec3(0.096, 0.65, 0.004), 0.08, 0.09, 0.0),
        (vec3(0.096, knee_y + 0.052, 0.005), 0.069, 0.075, -0.022),
        (vec3(0.096, knee_y, 0.004), 0.067, 0.073, 0.0),
        (vec3(0.097, knee_y - 0.052, 0.0), 0.065, 0.071, 0.022),
        (vec3(0.099, 0.34, -0.01), 0.065, 0.073, 0.0),
        (vec3(0.1, 0.16, -0.014), 0.053, 0.059, 0.0),
        (vec3(0.1, 0.092, -0.012), 0.057, 0.068, 0.003),
        (vec3(0.1, 0.1, -0.012), 0.042, 0.052, 0.0),
    ];
    for (centre, half_width, half_depth, rise) in rows {
        let point = |unit: Vec2| centre + vec3(-half_width * unit.y, rise * unit.x, half_depth * unit.x);
        let next = cage.ring(circle(8).map(point), weights::leg);
        cage.grow(&mut ring, next, Trousers);
    }
    ring
}

//! The left half of the cage for the jumper and trousers. Subdivision shrinks a ring by up to a tenth, and these
//! sizes allow for that. Each row's material is that of the band which leads up to it.

use glam::{Vec2, Vec3, vec3};

use crate::material::Material::{self, *};
use crate::mesh::{Mesh, Ring, circle};
use crate::skeleton::{Bone, ELBOW_M, WRIST_M, on_arm};
use crate::weights;

/// Half a section of the torso, from the middle of the front round the left side to the middle of the back.
type Row = [Vec3; 7];

/// A rounded section, whose height may differ at the front, the side and the back.
fn section([front_y, side_y, back_y]: [f32; 3], half_width: f32, front_z: f32, back_z: f32) -> Row {
    const OUTLINE: [(f32, f32); 7] =
        [(0.0, 1.0), (0.5, 0.93), (0.88, 0.56), (1.0, 0.0), (0.88, -0.56), (0.5, -0.93), (0.0, -1.0)];
    OUTLINE.map(|(x, z)| {
        let y = side_y + z * z * (if z > 0.0 { front_y } else { back_y } - side_y);
        vec3(x * half_width, y, 0.5 * (front_z + back_z + z * (front_z - back_z)))
    })
}

const ARMPIT_ROW: usize = 7;

fn torso_rows() -> [(Row, Material); 13] {
    [
        (section([0.845, 0.875, 0.835], 0.181, 0.092, -0.116), Trousers),
        (section([0.935, 0.945, 0.94], 0.168, 0.102, -0.116), Trousers),
        (section([0.92, 0.93, 0.925], 0.18, 0.113, -0.128), Trim),
        (section([0.965, 0.975, 0.97], 0.171, 0.109, -0.117), Trim),
        (section([0.98, 0.99, 0.985], 0.181, 0.121, -0.125), Top),
        (section([1.09; 3], 0.159, 0.114, -0.103), Top),
        (section([1.2; 3], 0.168, 0.125, -0.115), Top),
        (section([1.27; 3], 0.176, 0.129, -0.124), Top),
        (section([1.35, 1.36, 1.36], 0.19, 0.112, -0.122), Top),
        (section([1.405, 1.442, 1.43], 0.178, 0.082, -0.102), Top),
        (section([1.428, 1.466, 1.472], 0.082, 0.068, -0.084), Top),
        (section([1.452, 1.494, 1.5], 0.072, 0.061, -0.083), Trim),
        (section([1.44, 1.48, 1.488], 0.053, 0.042, -0.065), Trim),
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

    let [low, middle, high] = [0, 1, 2].map(|row| &rows[ARMPIT_ROW + row]);
    cage.cut(&[middle[3]]);
    let (seat, crotch) = (&rows[0], cage.vertex(vec3(0.0, 0.795, -0.008), weights::torso));
    Openings {
        arm: vec![high[3], high[2], middle[2], low[2], low[3], low[4], middle[4], high[4]],
        leg: vec![seat[1], seat[0], crotch, seat[6], seat[5], seat[4], seat[3], seat[2]],
    }
}

/// Rises from the collar and ends just inside the head.
fn neck(cage: &mut Mesh, collar: &[usize]) {
    let top = cage.ring(section([1.55, 1.58, 1.6], 0.052, 0.048, -0.064), weights::neck);
    cage.strip(collar, &top, Skin);
    // A change of material keeps subdivision from drawing the end down out of the head.
    let tip = cage.vertex(vec3(0.0, 1.58, -0.008), weights::neck);
    for pair in top.windows(2) {
        cage.face([pair[0], pair[1], tip], Hair);
    }
}

/// Grows the sleeve and returns the ring where the wrist leaves it.
pub fn sleeve(cage: &mut Mesh, mut ring: Ring) -> Ring {
    // Distance along the arm, radius, and how far the top of the ring leans towards the shoulder.
    let rows = [
        (0.05, 0.066, 0.022, Top),
        (0.135, 0.061, 0.008, Top),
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
    // The centre, then the half width and half depth.
    let rows = [
        (vec3(0.096, 0.765, -0.002), 0.089, 0.103),
        (vec3(0.096, 0.66, 0.004), 0.081, 0.091),
        (vec3(0.096, knee_y + 0.06, 0.008), 0.07, 0.076),
        (vec3(0.096, knee_y, 0.01), 0.066, 0.072),
        (vec3(0.097, knee_y - 0.06, 0.001), 0.065, 0.07),
        (vec3(0.099, 0.33, -0.013), 0.065, 0.073),
        (vec3(0.1, 0.15, -0.014), 0.052, 0.058),
        (vec3(0.1, 0.098, -0.012), 0.057, 0.066),
        (vec3(0.1, 0.108, -0.012), 0.042, 0.052),
    ];
    for (centre, half_width, half_depth) in rows {
        let point = |unit: Vec2| centre + vec3(-half_width * unit.y, 0.0, half_depth * unit.x);
        let next = cage.ring(circle(8).map(point), weights::leg);
        cage.grow(&mut ring, next, Trousers);
    }
    ring
}

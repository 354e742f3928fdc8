//! The cage of the left hand, flat and palm down, in the coordinates of [`on_arm`].

use glam::{Vec3, vec3};

use crate::mesh::{Mesh, Ring};
use crate::skeleton::{KNUCKLES_M, MID_FINGER_M, WRIST_M, on_arm};
use crate::weights::{self, Field};

pub fn build<M: Copy>(cage: &mut Mesh<M>, mut ring: Ring, skin: M) {
    // Distance along the arm, half thickness and half width.
    let sections =
        [(WRIST_M + 0.014, 0.021, 0.029), (WRIST_M + 0.056, 0.021, 0.046), (KNUCKLES_M + 0.004, 0.015, 0.046)];
    let [wrist, palm, knuckles] = sections.map(|(along_m, half_thickness, half_width)| {
        let next = cage.ring(palm_section(along_m, half_thickness, half_width), weights::arm);
        cage.grow(&mut ring, next, skin);
        ring.clone()
    });

    let thumb_root = vec![wrist[2], wrist[3], palm[3], palm[2]];
    cage.cut(&thumb_root);
    let thumb = [(vec3(WRIST_M + 0.052, -0.012, 0.058), 0.0145), (vec3(WRIST_M + 0.094, -0.02, 0.083), 0.012)];
    digit(cage, thumb_root, thumb, vec3(-0.75, 0.0, 0.66), weights::thumb, skin);

    // From the index finger to the little one: the corners of its root, its offset ahead, and its length.
    let fingers = [
        ([2, 3, 4, 1], 0.034, 0.083),
        ([1, 4, 5, 0], 0.0115, 0.092),
        ([0, 5, 6, 9], -0.0115, 0.085),
        ([9, 6, 7, 8], -0.034, 0.068),
    ];
    for (corners, z, length) in fingers {
        let joints = [(vec3(MID_FINGER_M, 0.0, 1.04 * z), 0.0118), (vec3(KNUCKLES_M + length, 0.0, 1.08 * z), 0.0105)];
        digit(cage, corners.map(|corner| knuckles[corner]).to_vec(), joints, Vec3::Z, weights::arm, skin);
    }
}

/// Five points across the back of the hand and five across the palm, so that four fingers fit between them.
fn palm_section(along_m: f32, half_thickness: f32, half_width: f32) -> [Vec3; 10] {
    let half = [(1.0, 0.0), (1.0, 0.5), (0.7, 1.0), (-0.7, 1.0), (-1.0, 0.5)];
    std::array::from_fn(|index| {
        let ((y, z), turn) = (half[index % 5], if index < 5 { 1.0 } else { -1.0 });
        on_arm(vec3(along_m, turn * y * half_thickness, turn * z * half_width))
    })
}

/// Grows a finger through two square sections, each a centre and a half width, and caps it.
fn digit<M: Copy>(cage: &mut Mesh<M>, mut ring: Ring, sections: [(Vec3, f32); 2], across: Vec3, field: Field, skin: M) {
    for (centre, half_width) in sections {
        let corners = [across + Vec3::Y, across - Vec3::Y, -across - Vec3::Y, Vec3::Y - across];
        let next = cage.ring(corners.map(|corner| on_arm(centre + corner * half_width)), field);
        cage.grow(&mut ring, next, skin);
    }
    cage.face(ring, skin);
}

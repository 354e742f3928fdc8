//! The bare limbs. They reach a little way into the shortest sleeves and legs, and longer ones hide them.

use glam::{Vec2, Vec3, vec3};

use super::paint::Material::Skin;
use super::shapes::{Shape, all_skinned, loft, oval};
use super::{Part, part};
use crate::mesh::{Ring, circle};
use crate::skeleton::{ALONG_ARM, Bone, ELBOW_M, WRIST_M, on_arm};
use crate::subdivide::subdivide;
use crate::{hand, weights};

/// The ring of the cage at which the arm ends and the hand begins, inside a long sleeve's cuff.
const SEAM_M: f32 = WRIST_M - 0.04;

pub fn parts() -> Vec<Part> {
    let [arm, hand] = arm_and_hand();
    vec![part("Arms", arm.paired()), part("Hands", hand.paired()), part("Legs", leg().paired())]
}

/// One smooth limb, cut in two after it has its normals so that the seam does not show.
fn arm_and_hand() -> [Shape; 2] {
    // The distance along the arm, the half thickness and the half width.
    let rows = [
        (0.1, 0.047, 0.05),
        (ELBOW_M - 0.06, 0.043, 0.046),
        (ELBOW_M, 0.036, 0.039),
        (ELBOW_M + 0.065, 0.041, 0.046),
        (SEAM_M, 0.023, 0.028),
    ];
    let mut cage = Shape::default();
    let [mut ring, rest @ ..] = rows.map(|(along_m, half_thickness, half_width)| {
        let point = |unit: Vec2| on_arm(vec3(along_m, half_thickness * unit.x, half_width * unit.y));
        cage.ring(circle(10).map(point), weights::arm)
    });
    let lining = Skin.shaded(0.5);
    cage.face(ring.iter().rev().copied().collect::<Ring>(), lining);
    for next in rest {
        cage.grow(&mut ring, next, Skin.plain());
    }
    hand::build(&mut cage, ring, Skin.plain());
    let limb = subdivide(&cage).without(lining).smooth();

    // Subdivision draws the seam's ring a little up the arm, towards the longer of the bands beside it.
    let along_m = |point: Vec3| (point - Bone::UpperArm.rest()).dot(ALONG_ARM);
    [false, true].map(|wants_hand| {
        let mut piece = Shape { vertices: limb.vertices.clone(), faces: Vec::new() };
        for face in &limb.faces {
            let is_hand = face.corners.iter().any(|&corner| along_m(limb.vertices[corner].position) > SEAM_M);
            if is_hand == wants_hand {
                piece.face(face.corners.clone(), Skin.plain());
            }
        }
        piece.cap_holes();
        piece
    })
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

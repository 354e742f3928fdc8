//! Shoes. Their soles have the outline of the character's, which the gaits are solved for.

use glam::{Vec2, vec3};

use super::paint::Material::{Fixed, Shoes};
use super::paint::{Paint, WHITE};
use super::shapes::{Shape, all_skinned, loft, squared};
use super::{Part, part};
use crate::mesh::circle;
use crate::shoe::HEEL_Z;
use crate::skeleton::Bone;
use crate::weights;

/// A ring of a shoe, and the paint of the band above it.
struct Outline {
    toe_y: f32,
    heel_y: f32,
    toe_z: f32,
    heel_z: f32,
    half_width: f32,
    paint: Paint,
}

fn outline([toe_y, heel_y]: [f32; 2], [toe_z, heel_z]: [f32; 2], half_width: f32, paint: Paint) -> Outline {
    Outline { toe_y, heel_y, toe_z, heel_z, half_width, paint }
}

pub fn parts() -> Vec<Part> {
    let (upper, rubber) = (Shoes.plain(), Fixed.coloured(0.035, 0.028, 0.024));
    let trainer = [
        outline([0.0, 0.0], [0.19, HEEL_Z], 0.05, WHITE),
        outline([0.024, 0.03], [0.192, -0.081], 0.051, upper),
        outline([0.048, 0.055], [0.172, -0.078], 0.046, upper),
        outline([0.068, 0.075], [0.105, -0.072], 0.041, upper),
        outline([0.097, 0.09], [0.05, -0.065], 0.038, WHITE),
        outline([0.105, 0.098], [0.038, -0.061], 0.036, WHITE),
    ];
    let loafer = [
        outline([0.0, 0.0], [0.19, HEEL_Z], 0.045, rubber),
        outline([0.01, 0.022], [0.192, -0.079], 0.046, upper),
        outline([0.033, 0.048], [0.176, -0.076], 0.042, upper),
        outline([0.057, 0.068], [0.1, -0.07], 0.038, upper),
        outline([0.088, 0.082], [0.042, -0.062], 0.035, upper),
    ];
    let boot = [
        outline([0.0, 0.0], [0.188, HEEL_Z], 0.049, rubber),
        outline([0.016, 0.03], [0.19, -0.081], 0.05, upper),
        outline([0.048, 0.055], [0.172, -0.079], 0.046, upper),
        outline([0.072, 0.08], [0.095, -0.076], 0.046, upper),
        outline([0.118, 0.112], [0.05, -0.074], 0.049, upper),
        outline([0.17, 0.17], [0.045, -0.073], 0.051, upper),
        outline([0.24, 0.235], [0.053, -0.079], 0.059, upper),
    ];
    vec![part("Trainers", pair(&trainer)), part("Loafers", pair(&loafer)), part("Boots", pair(&boot))]
}

fn pair(outlines: &[Outline]) -> Shape {
    let ring = |row: &Outline| {
        let point = |unit: Vec2| {
            let ahead = 0.5 + 0.5 * unit.x;
            // A long outline is a foot's: blunt, and wider at the ball than at the heel. A short one is round.
            let length = row.toe_z - row.heel_z;
            let width = squared(unit, 1.0 - 1.5 * length).y * (1.0 + 0.6 * length * (unit.x - 0.2));
            let y = row.heel_y + (row.toe_y - row.heel_y) * ahead;
            vec3(Bone::Foot.rest().x + row.half_width * width, y, row.heel_z + length * ahead)
        };
        all_skinned(circle(14).map(point), weights::footwear)
    };
    loft(outlines.iter().map(ring), |band| outlines[band].paint).paired()
}

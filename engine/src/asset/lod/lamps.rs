//! The plain daylight under which looks are compared.

use glam::{Mat3A, Mat4, Vec3A, Vec4};

use super::probe::raster::direction;

/// The light of the sky on a wall, what facing up adds to it, and the light of the sun: about as in daylight.
const SKY: f32 = 0.33;
const SKY_ABOVE: f32 = 0.1;
const SUN: f32 = 0.85;

/// Three suns, each shining by itself. The rows point at them.
#[derive(Clone, Copy)]
pub(super) struct Lamps(Mat3A);

impl Lamps {
    /// The `index`th of a sequence that fills the sky evenly.
    pub fn new(index: usize) -> Self {
        // Far apart in the sequence of directions, and at another pace than the views, so that they follow nothing.
        let [a, b, c] = [0, 1, 2].map(|sun| direction(7 * index + 1000 * sun + 500)).map(|at| at.with_y(at.y.abs()));
        Self(Mat3A::from_cols(a, b, c).transpose())
    }

    /// The cosine between a unit `direction` and each sun.
    pub fn cosines(self, direction: Vec3A) -> Vec3A {
        self.0 * direction
    }

    /// What a colour is multiplied by under each sun on a surface with a unit `normal`; then 1, for the plain colour.
    pub fn light(self, normal: Vec3A) -> Vec4 {
        (self.cosines(normal).max(Vec3A::ZERO) * SUN + (SKY + SKY_ABOVE * normal.y)).extend(1.0)
    }
}

/// A look: its columns are `color` in each of the four parts of `light`.
pub(super) fn look(color: Vec3A, light: Vec4) -> Mat4 {
    let color = color.extend(0.0);
    Mat4::from_cols(color * light.x, color * light.y, color * light.z, color * light.w)
}

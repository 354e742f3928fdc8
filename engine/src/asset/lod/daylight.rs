//! The simple daylight under which an LOD's shading is compared with the exact surface's.

use glam::{Mat3A, Mat4, Vec3A, Vec4};

use super::triangles::raster::direction;

/// The sky's light on a wall, what facing up adds to that, and the sun's light, in about their proportions by day.
const SKY: f32 = 0.33;
const SKY_ABOVE: f32 = 0.1;
const SUN: f32 = 0.85;

/// Three directional lights, each of which is applied by itself. The rows of the matrix point towards them.
#[derive(Clone, Copy)]
pub(super) struct Suns(Mat3A);

impl Suns {
    /// The suns of the reference view at `index`. Over all views, they fill the sky evenly.
    pub fn new(index: usize) -> Self {
        // The offsets and the stride keep the suns uncorrelated with each other and with the views' directions.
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

/// A matrix whose columns are `color` under each of the three suns, and unlit. `light` is from [`Suns::light`].
pub(super) fn lit_colors(color: Vec3A, light: Vec4) -> Mat4 {
    let color = color.extend(0.0);
    Mat4::from_cols(color * light.x, color * light.y, color * light.z, color * light.w)
}

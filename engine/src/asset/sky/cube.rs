//! Cube maps in Vulkan's layout.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// Radiance on six square faces, +X, -X, +Y, -Y, +Z and -Z, each in rows.
pub(super) struct Cube {
    pub side: usize,
    pub texels: Vec<Vec3>,
}

/// A place in a cube map whose faces are `side` texels across.
#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub side: usize,
    /// The row, counted through all six faces.
    pub row: usize,
    pub column: usize,
}

impl Texel {
    pub fn at(side: usize, index: usize) -> Self {
        Self { side, row: index / side, column: index % side }
    }

    pub fn index(self) -> usize {
        self.row * self.side + self.column
    }

    /// The point `within` the texel (0 to 1 each way) on the cube that spans -1 to 1. This inverts the Vulkan
    /// specification's table "Cube map face and coordinate selection".
    pub fn point(self, within: Vec2) -> Vec3 {
        let (face, row) = (self.row >> self.side.trailing_zeros(), self.row & (self.side - 1));
        let Vec2 { x: s, y: t } = (Vec2::new(self.column as f32, row as f32) + within) * (2.0 / self.side as f32) - 1.0;
        match face {
            0 => Vec3::new(1.0, -t, -s),
            1 => Vec3::new(-1.0, -t, s),
            2 => Vec3::new(s, 1.0, t),
            3 => Vec3::new(s, -1.0, -t),
            4 => Vec3::new(s, -t, 1.0),
            _ => Vec3::new(-s, -t, -1.0),
        }
    }

    pub fn direction(self) -> Vec3 {
        self.point(Vec2::splat(0.5)).normalize()
    }

    /// An approximation for small texels, from the slant and the distance at the middle.
    pub fn solid_angle_sr(self) -> f32 {
        (2.0 / self.side as f32).powi(2) * self.point(Vec2::splat(0.5)).length_recip().powi(3)
    }

    /// The same area in a cube of twice the side.
    pub fn quarters(self) -> [Self; 4] {
        let (side, row, column) = (2 * self.side, 2 * self.row, 2 * self.column);
        std::array::from_fn(|at| Self { side, row: row + at / 2, column: column + at % 2 })
    }
}

/// A value for every texel, in order. `side` is a power of two.
pub(super) fn map_texels<T: Send>(side: usize, value: impl Fn(Texel) -> T + Sync) -> Vec<T> {
    (0..6 * side * side).into_par_iter().map(|index| value(Texel::at(side, index))).collect()
}

impl Cube {
    pub fn from_fn(side: usize, radiance: impl Fn(Texel) -> Vec3 + Sync) -> Self {
        Self { side, texels: map_texels(side, radiance) }
    }

    pub fn halved(&self) -> Self {
        Self::from_fn(self.side / 2, |texel| texel.quarters().iter().map(|part| self.texels[part.index()] / 4.0).sum())
    }

    /// The greatest value of any channel.
    pub fn peak(&self) -> f32 {
        self.texels.iter().copied().fold(Vec3::ZERO, Vec3::max).max_element()
    }
}

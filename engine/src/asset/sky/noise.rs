//! Smooth noise that repeats, stored for quick look-ups.

use std::f32::consts::TAU;

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

const SIDE: u32 = 256;

/// Values with a mean of 0 and a standard deviation of 1, which repeat over the unit square.
pub(super) struct Noise(Vec<f32>);

impl Noise {
    /// The coarsest octave has `cells` a side. Each of the others has twice the cells and half the strength.
    pub fn new(cells: u32, octaves: u32) -> Self {
        let value = |at: u32| {
            let place = UVec2::new(at % SIDE, at / SIDE).as_vec2() / SIDE as f32;
            (0..octaves).map(|octave| gradient_noise(place, cells << octave) / (1 << octave) as f32).sum()
        };
        let values: Vec<f32> = (0..SIDE * SIDE).into_par_iter().map(value).collect();
        let deviation = (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt();
        Self(values.iter().map(|value| value / deviation).collect())
    }

    /// Bilinear, within 16 repeats of the origin.
    pub fn at(&self, place: Vec2) -> f32 {
        let at = (place + 16.0) * SIDE as f32;
        let corner = at.as_ivec2();
        let t = at - corner.as_vec2();
        let value = |x: i32, y: i32| {
            let at = (corner + IVec2::new(x, y)).as_uvec2() % SIDE;
            self.0[(at.y * SIDE + at.x) as usize]
        };
        let along = |y| value(0, y) + (value(1, y) - value(0, y)) * t.x;
        along(0) + (along(1) - along(0)) * t.y
    }
}

/// Perlin 2002, "Improving Noise". Each octave's grid is shifted, so that their zeros do not line up.
fn gradient_noise(place: Vec2, cells: u32) -> f32 {
    let at = place * cells as f32 + Vec2::new(hash(cells), hash(!cells));
    let corner = at.as_uvec2();
    let t = at - corner.as_vec2();
    let slope = |x: u32, y: u32| {
        let wrapped = (corner + UVec2::new(x, y)) % cells;
        let gradient = Vec2::from_angle(TAU * hash((cells << 16) + (wrapped.y << 8) + wrapped.x));
        gradient.dot(t - UVec2::new(x, y).as_vec2())
    };
    let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let along = |y| slope(0, y) * (1.0 - ease.x) + slope(1, y) * ease.x;
    along(0) * (1.0 - ease.y) + along(1) * ease.y
}

/// Hashes a lattice key to a number from 0 to 1. The multiplier is 2^32 over the golden ratio.
fn hash(key: u32) -> f32 {
    let stirred = (0..3).fold(key, |bits, _| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b9));
    (stirred >> 8) as f32 / (1 << 24) as f32
}

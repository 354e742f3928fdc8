//! Turns an equirectangular picture into a cube map.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::SkyError;
use super::cube::{Cube, Texel};
use super::prefilter::SHARP_SIDE;

const LARGEST_SIDE: usize = 1024;

/// Radiance is cut to this, so that sums of it stay finite.
const BRIGHTEST: Vec3 = Vec3::splat(1e30);

pub(super) fn check(width: u32, height: u32, radiance: &[Vec3]) -> Result<(), SkyError> {
    let count = radiance.len();
    if count == 0 || count as u64 != u64::from(width) * u64::from(height) {
        return Err(SkyError::PanoramaSize { width, height, count });
    }
    let Some(at) = radiance.iter().position(|texel| !texel.is_finite() || texel.min_element() < 0.0) else {
        return Ok(());
    };
    Err(SkyError::Radiance { column: at % width as usize, row: at / width as usize, radiance: radiance[at] })
}

/// `radiance` takes a texel's index, counted in rows.
pub(super) fn to_cube(width: usize, height: usize, radiance: impl Fn(usize) -> Vec3 + Sync) -> Cube {
    let side = (width / 4).clamp(SHARP_SIDE, LARGEST_SIDE).next_power_of_two();
    let panorama = Panorama::for_side(side, width, height, radiance);
    Cube::from_fn(side, |texel| panorama.mean_over(texel))
}

/// A picture that is filtered so that no detail can fall between the few samples of each cube texel.
struct Panorama {
    width: usize,
    height: usize,
    texels: Vec<Vec3>,
}

impl Panorama {
    fn for_side(side: usize, columns: usize, rows: usize, radiance: impl Fn(usize) -> Vec3 + Sync) -> Self {
        let (width, height) = (columns.min(4 * side), rows.min(2 * side));
        let mut texels = vec![Vec3::ZERO; width * height];
        texels.par_chunks_mut(width).enumerate().for_each(|(y, line)| {
            let mut merged = vec![Vec3::ZERO; columns];
            for (row, share) in row_shares(y, height, rows) {
                for (column, sum) in merged.iter_mut().enumerate() {
                    *sum += radiance(row * columns + column).min(BRIGHTEST) * share;
                }
            }
            // Columns crowd together at the poles. Two box filters there make a tent that spans the gaps between samples.
            let span = (0.6 / (PI * (y as f32 + 0.5) / height as f32).sin()).clamp(1.0, width as f32);
            resample_ring(&merged, f64::from(span), line);
            if span > 1.0 {
                merged[..width].copy_from_slice(line);
                resample_ring(&merged[..width], f64::from(span), line);
            }
        });
        Self { width, height, texels }
    }

    fn mean_over(&self, texel: Texel) -> Vec3 {
        let texel_rad = 2.0 / texel.side as f32 * texel.point(Vec2::splat(0.5)).length_recip();
        let detail_rad = (TAU / self.width as f32).min(PI / self.height as f32);
        let count = (2.0 * texel_rad / detail_rad).ceil() as u32;
        let within = |at: u32| (Vec2::new((at % count) as f32, (at / count) as f32) + 0.5) / count as f32;
        (0..count * count).map(|at| self.look_up(texel.point(within(at)))).sum::<Vec3>() / (count * count) as f32
    }

    /// Samples the picture bilinearly. `direction` may have any length.
    fn look_up(&self, direction: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = direction;
        // A turn is added to keep the column positive.
        let across = (x.atan2(-z) / TAU + 1.5) * self.width as f32 - 0.5;
        let down = ((x * x + z * z).sqrt().atan2(y) / PI * self.height as f32 - 0.5).max(0.0);
        let (column, row) = (across as usize, down as usize);
        let (left, right) = (column % self.width, (column + 1) % self.width);
        let along = |row: usize| {
            let line = &self.texels[row.min(self.height - 1) * self.width..];
            line[left].lerp(line[right], across - column as f32)
        };
        along(row).lerp(along(row + 1), down - row as f32)
    }
}

/// The whole numbers whose unit intervals meet `from..to`, each with the ends of its part.
fn overlaps(from: f64, to: f64) -> impl Iterator<Item = (usize, f64, f64)> {
    let parts = (from as usize..).take_while(move |&at| (at as f64) < to);
    parts.map(move |at| (at, from.max(at as f64), to.min(at as f64 + 1.0)))
}

/// The rows, of `rows`, that row `y` of `height` covers, each with its share of the solid angle.
fn row_shares(y: usize, height: usize, rows: usize) -> impl Iterator<Item = (usize, f32)> {
    let [top, bottom] = [y, y + 1].map(|y| (y * rows) as f64 / height as f64);
    let level = move |row: f64| (row / rows as f64 * std::f64::consts::PI).cos();
    let whole = level(top) - level(bottom);
    overlaps(top, bottom).map(move |(row, from, to)| (row, ((level(from) - level(to)) / whole) as f32))
}

/// Fills each texel of `line` with the mean of `ring` over `span` of its own widths.
fn resample_ring(ring: &[Vec3], span: f64, line: &mut [Vec3]) {
    let ratio = ring.len() as f64 / line.len() as f64;
    let reach = span * ratio;
    for (x, texel) in line.iter_mut().enumerate() {
        let start = (x as f64 + 0.5) * ratio - reach / 2.0 + ring.len() as f64;
        let parts = overlaps(start, start + reach);
        *texel = parts.map(|(at, from, to)| ring[at % ring.len()] * ((to - from) / reach) as f32).sum();
    }
}

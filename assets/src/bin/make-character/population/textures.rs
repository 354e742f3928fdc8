//! The textures, as PNG files, and the layout that those of the tops share.
//!
//! A top's two sides are mirror images. The trunk runs from the breastbone at the left of the picture to the spine,
//! and the sleeve fills the rest, from the top of the arm to its underside.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage};

use crate::curve::{cycle, ramp};
use crate::skeleton::{ABOVE_ARM, ALONG_ARM, Bone};

const TOP_PIXELS: u32 = 256;
/// The length of cloth that a top's picture covers each way.
const SPAN_M: f32 = 0.8;
const SLEEVE_U: f32 = 0.7;

pub fn trunk_uv(point: Vec3) -> Vec2 {
    // Scaling the depth makes the trunk's section nearly a circle, so that equal angles are equal lengths.
    let turn = point.x.abs().atan2(1.4 * point.z) / PI;
    vec2(0.02 + 0.6 * turn, (1.56 - point.y) / SPAN_M)
}

pub fn sleeve_uv(point: Vec3) -> Vec2 {
    let from_shoulder = point.with_x(point.x.abs()) - Bone::UpperArm.rest();
    let turn = from_shoulder.z.abs().atan2(from_shoulder.dot(ABOVE_ARM)) / PI;
    vec2(SLEEVE_U + 0.04 + 0.22 * turn, (from_shoulder.dot(ALONG_ARM) + 0.15) / SPAN_M)
}

/// `texel` gives the grey level and the opacity at some texture coordinates.
fn png(size: u32, texel: impl Fn(Vec2) -> [f32; 2]) -> Vec<u8> {
    let image = RgbaImage::from_fn(size, size, |x, y| {
        let [grey, alpha] =
            texel((vec2(x as f32, y as f32) + 0.5) / size as f32).map(|each| (255.0 * each).round() as u8);
        Rgba([grey, grey, grey, alpha])
    });
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    image.write_with_encoder(encoder).expect("writing to memory succeeds");
    bytes
}

/// 1 in bands that repeat every `period` and cover about half of it, and 0 between them.
fn bands(x: f32, period: f32) -> f32 {
    ramp(-0.1, 0.4, cycle(x / period, 0.0))
}

pub fn plain() -> Vec<u8> {
    png(TOP_PIXELS, |_| [1.0, 1.0])
}

pub fn stripes() -> Vec<u8> {
    png(TOP_PIXELS, |uv| [1.0 - 0.5 * bands(uv.y, 1.0 / 14.0), 1.0])
}

pub fn checks() -> Vec<u8> {
    png(TOP_PIXELS, |uv| [1.0 - 0.24 * (bands(uv.x - 0.02, 1.0 / 12.0) + bands(uv.y, 1.0 / 12.0)), 1.0])
}

/// White on the sleeves and on a band across the chest.
pub fn jacket_trim() -> Vec<u8> {
    png(TOP_PIXELS, |uv| {
        let band = ramp(0.035, 0.03, (uv.y - 0.34).abs());
        [if uv.x > SLEEVE_U { 1.0 } else { band }, 1.0]
    })
}

/// Locks of hair that are joined at the top and taper to points.
pub fn strands() -> Vec<u8> {
    const LENGTHS: [f32; 5] = [0.8, 0.96, 0.72, 0.92, 0.84];
    png(128, |uv| {
        let across = uv.x * LENGTHS.len() as f32;
        let from_middle = 2.0 * (across.fract() - 0.5).abs();
        let width = 1.9 * (1.0 - (uv.y / LENGTHS[across as usize]).powi(2));
        [1.0 - 0.12 * from_middle * from_middle * uv.y, ramp(-0.15, 0.15, width - from_middle)]
    })
}

//! Small pictures made in code.

use throng::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use throng::model::Image;

use crate::random::Rng;

/// The flame's columns and rows.
const FLAME_FRAMES: [u32; 2] = [4, 4];

/// `color` takes places from 0 to 1, and gives sRGB and alpha.
fn paint(name: &str, side: u32, color: impl Fn(Vec2) -> Vec4) -> Image {
    let texel = |at: u32| color((vec2((at % side) as f32, (at / side) as f32) + 0.5) / side as f32);
    let rgba = (0..side * side).flat_map(|at| texel(at).to_array().map(|channel| (255.0 * channel + 0.5) as u8));
    Image::new(name, side, side, rgba.collect())
}

/// Three octaves of value noise, from 0 to 1.
fn value_noise(at: Vec3) -> f32 {
    let octave = |at: Vec3| {
        let cell = at.floor().as_ivec3();
        let within = at.fract_gl().map(|t| t * t * (3.0 - 2.0 * t));
        let corner = |bits: i32| {
            let offset = throng::glam::ivec3(bits & 1, bits >> 1 & 1, bits >> 2);
            let weight = (1.0 - offset.as_vec3() - within).abs().element_product();
            weight * Rng::new((cell + offset).dot([1, 1009, 1_000_003].into()) as u64).unit()
        };
        (0..8).map(corner).sum::<f32>()
    };
    (4.0 * octave(at) + 2.0 * octave(2.0 * at + 7.0) + octave(4.0 * at + 19.0)) / 7.0
}

/// A ragged disc that `wear` eats away, from 0 to 1.
fn wisp(uv: Vec2, moment: f32, wear: f32) -> f32 {
    let round = (1.0 - (2.1 * uv - 1.05).length_squared()).max(0.0);
    (2.4 * round * value_noise((4.0 * uv).extend(moment)) - 0.25 - wear).clamp(0.0, 1.0)
}

pub fn puff() -> Image {
    paint("puff", 128, |uv| Vec3::splat(0.75 + 0.25 * value_noise((6.0 * uv).extend(3.0))).extend(wisp(uv, 0.0, 0.0)))
}

/// A flip-book of a tongue of fire that burns out.
pub fn flame() -> Image {
    let grid = vec2(FLAME_FRAMES[0] as f32, FLAME_FRAMES[1] as f32);
    paint("flame", 256, |uv| {
        let life = (uv * grid).floor().dot(vec2(1.0, grid.x)) / grid.element_product();
        Vec3::ONE.extend(wisp((uv * grid).fract(), 2.0 * life, 0.7 * life))
    })
}

/// A white disc and a stripe, on grey that takes a tint.
pub fn banner() -> Image {
    paint("banner", 128, |uv| {
        let is_bright = ((uv - vec2(0.3, 0.45)) * vec2(1.5, 1.0)).length() < 0.22 || uv.y > 0.82;
        if is_bright { Vec4::ONE } else { vec3(0.6, 0.6, 0.6).extend(1.0) }
    })
}

/// A golden sun on red, between two golden stripes.
pub fn red_banner() -> Image {
    paint("red banner", 128, |uv| {
        let from_sun = (uv - vec2(0.45, 0.5)) * vec2(1.5, 1.0);
        let rim = 0.24 + 0.06 * (10.0 * from_sun.to_angle()).cos();
        let is_gold = from_sun.length() < rim || (0.38..0.44).contains(&(uv.y - 0.5).abs());
        if is_gold { vec3(0.93, 0.72, 0.2) } else { vec3(0.72, 0.12, 0.09) }.extend(1.0)
    })
}

/// A white cross on blue.
pub fn blue_banner() -> Image {
    paint("blue banner", 128, |uv| {
        let is_white = ((uv - vec2(0.36, 0.5)) * vec2(1.5, 1.0)).abs().min_element() < 0.09;
        if is_white { vec3(0.94, 0.93, 0.88) } else { vec3(0.13, 0.3, 0.7) }.extend(1.0)
    })
}

//! Hills around level ground.

use anyhow::Result;
use throng::Terrain;
use throng::glam::{IVec2, Vec2, ivec2};

use crate::random::Rng;

/// Heights along each side.
const ACROSS: usize = 257;
/// The terrain's half width over the level ground's.
const REACH: f32 = 7.0;

fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// From 0 to 1, with features a unit apart.
fn noise(at: Vec2) -> f32 {
    let cell = at.floor().as_ivec2();
    let t = (at - at.floor()).map(smoothstep);
    let corner = |to: IVec2| Rng::new(((cell + to).x as u64) << 32 ^ u64::from((cell + to).y as u32)).unit();
    let row = |y| corner(ivec2(0, y)) * (1.0 - t.x) + corner(ivec2(1, y)) * t.x;
    row(0) * (1.0 - t.y) + row(1) * t.y
}

/// It is at y = 0 within `level_m` of `middle`, which is x and z, and again at its rim.
pub fn valley(middle: Vec2, level_m: f32) -> Result<Terrain> {
    let half = (ACROSS / 2) as f32;
    let height = |index: usize| {
        let at = (Vec2::new((index % ACROSS) as f32, (index / ACROSS) as f32) / half - 1.0) * REACH;
        let ridges =
            |octave: i32| (1.0 - (2.0 * noise(at * 0.6 * 2f32.powi(octave) + 7.3) - 1.0).abs()) * 0.45f32.powi(octave);
        let slope = smoothstep((at.length() - 1.1) / 4.0) * smoothstep(REACH - at.length());
        0.26 * level_m * slope * (0..5).map(ridges).sum::<f32>()
    };
    let heights = (0..ACROSS * ACROSS).map(height).collect();
    Ok(Terrain::new(middle - REACH * level_m, REACH * level_m / half, ACROSS, heights)?)
}

//! The height in a model at which it stands on the floor.

use throng::Model;

use crate::extent::Extent;

/// A sampled pose touches a level if its lowest point is within this share of the model's size of it.
const TOUCHING: f32 = 0.03;

/// The level that these sampled poses of its clips stand on. They may leap above it or sink below it.
///
/// That is where the rest pose stands, or else the model's origin, if the clips touch either. Clips that touch neither
/// were made for another floor, which is taken to be the level that they keep for longest.
pub fn level(model: &Model, samples: &[Extent]) -> f32 {
    let rest = Extent::through(model, None)[0];
    let lows: Vec<_> = samples.iter().map(|sample| sample.low.y).collect();
    level_of(&lows, rest.low.y, TOUCHING * Extent::typical(samples).longest_side())
}

fn level_of(lows: &[f32], rest_low: f32, tolerance: f32) -> f32 {
    let touches = |level: f32| lows.iter().filter(|&&low| (low - level).abs() <= tolerance).count();
    // Of several that are touched equally often, this gives the first.
    let most_touched = |levels: &[f32]| levels.iter().copied().rev().max_by_key(|&level| touches(level));
    let authored = most_touched(&[rest_low, 0.0]).filter(|&level| touches(level) > 0);
    let level = authored.or_else(|| most_touched(lows)).unwrap_or(rest_low);
    lows.iter().copied().min_by(|a, b| (a - level).abs().total_cmp(&(b - level).abs())).unwrap_or(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sinking_rising_and_leaping_do_not_move_the_floor() {
        let with_soles_at = |rest_low: f32, lows: &[f32]| level_of(lows, rest_low, 0.05);
        assert_eq!(with_soles_at(0.0, &[0.0, 0.0, 0.0, -0.8, -1.7]), 0.0, "it sinks late");
        assert_eq!(with_soles_at(0.0, &[0.0, -0.04, -1.7, -1.7, -1.7]), 0.0, "it sinks at once, and stays there");
        assert_eq!(with_soles_at(0.0, &[-1.7, -1.7, -1.7, -0.8, 0.0]), 0.0, "it rises out of the ground");
        assert_eq!(with_soles_at(0.0, &[2.0, 2.0, 1.0, -0.2, 0.01]), 0.01, "it drops from above");
        assert_eq!(with_soles_at(-1.0, &[-1.0, -2.0, -3.0, -3.0]), -1.0, "its origin is at its hips");
        assert_eq!(with_soles_at(-1.0, &[0.0, 0.0, 0.0, -1.0, -2.0]), 0.0, "only its clips stand on the origin");
        assert_eq!(with_soles_at(0.0, &[6.0, 5.0, 5.0, 5.0, 3.0]), 5.0, "its clip was made on a platform");
    }
}

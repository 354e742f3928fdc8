//! Interpolation, for shapes and motion alike.

use std::f32::consts::TAU;

/// Rises smoothly from 0 at `from` to 1 at `to`; either may be the greater.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cosine of period 1 that is highest at `peak`.
pub fn cycle(phase: f32, peak: f32) -> f32 {
    (TAU * (phase - peak)).cos()
}

/// A monotone cubic through two or more `(x, value)` keys in order of x. It never overshoots, and is level at both
/// ends and beyond them.
pub fn track(keys: &[(f32, f32)], x: f32) -> f32 {
    let next = keys.partition_point(|key| key.0 <= x).clamp(1, keys.len() - 1);
    let ((x0, y0), (x1, y1)) = (keys[next - 1], keys[next]);
    let t = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
    let bulge = slope(keys, next - 1) * (1.0 - t) - slope(keys, next) * t;
    y0 + (y1 - y0) * ramp(0.0, 1.0, t) + (x1 - x0) * t * (1.0 - t) * bulge
}

/// Steffen's rule: the slope of the parabola through a key and its neighbours, held within twice either chord's.
fn slope(keys: &[(f32, f32)], index: usize) -> f32 {
    let Some(&[before, key, after]) = index.checked_sub(1).and_then(|first| keys.get(first..first + 3)) else {
        return 0.0;
    };
    let (span_in, span_out) = (key.0 - before.0, after.0 - key.0);
    let (chord_in, chord_out) = ((key.1 - before.1) / span_in, (after.1 - key.1) / span_out);
    let parabola = (chord_in * span_out + chord_out * span_in) / (span_in + span_out);
    (chord_in.signum() + chord_out.signum()) * chord_in.abs().min(chord_out.abs()).min(0.5 * parabola.abs())
}

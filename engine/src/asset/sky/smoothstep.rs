//! GLSL's `smoothstep`, for edges in either order.

/// 0 at `from` and 1 at `to`, with zero slope at both. `to` may be less than `from`.
pub(super) fn smoothstep(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

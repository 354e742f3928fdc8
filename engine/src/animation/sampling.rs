//! Sampling keys, as appendix C of the glTF 2.0 specification defines it.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec2, Vec3, Vec4};

use super::rotation::unit_rotation;
use crate::model::{Interpolation, Keys};

/// A value that keys can hold. Other crates cannot name it, which seals [`Value`](crate::animation::curve::Value).
#[expect(unnameable_types, reason = "that is the seal")]
pub trait Animated: Copy + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {
    /// Whether [`blend`](Self::blend) is linear in each component.
    const BLENDS_STRAIGHT: bool = true;

    /// The value's components, padded with zeros.
    fn components(self) -> Vec4;

    /// The value `t` of the way to `other`.
    fn blend(self, other: Self, t: f32) -> Self {
        self * (1.0 - t) + other * t
    }

    /// Makes a weighted sum of values into a valid value again. For a rotation, this normalises it.
    fn settle(self) -> Self {
        self
    }

    /// -1 if the negative of this stands for the same value and is nearer to `other`, as a quaternion's can; otherwise 1.
    fn sign_towards(self, _other: Self) -> f32 {
        1.0
    }

    /// How far apart two values are; for rotations, in radians.
    fn gap(self, other: Self) -> f32 {
        (self - other).components().length()
    }
}

impl Animated for f32 {
    fn components(self) -> Vec4 {
        Vec4::ZERO.with_x(self)
    }
}

impl Animated for Vec2 {
    fn components(self) -> Vec4 {
        (self, Self::ZERO).into()
    }
}

impl Animated for Vec3 {
    fn components(self) -> Vec4 {
        self.extend(0.0)
    }
}

impl Animated for Vec4 {
    fn components(self) -> Vec4 {
        self
    }
}

impl Animated for Quat {
    const BLENDS_STRAIGHT: bool = false;

    fn components(self) -> Vec4 {
        self.into()
    }

    fn blend(self, other: Self, t: f32) -> Self {
        // In doubles: the single-precision slerp approximates its sines.
        self.as_dquat().slerp(other.as_dquat(), f64::from(t)).as_quat().settle()
    }

    fn settle(self) -> Self {
        // A spline from q to -q passes through zero.
        unit_rotation(self)
    }

    fn sign_towards(self, other: Self) -> f32 {
        if self.dot(other) < 0.0 { -1.0 } else { 1.0 }
    }

    fn gap(self, other: Self) -> f32 {
        // The angle comes from the chord, since the arc cosine of the dot product cannot tell angles below 1e-3 apart.
        4.0 * ((self * self.sign_towards(other) - other).length() / 2.0).asin()
    }
}

/// The cubic Hermite spline between `ends`, `t` of the way through its `span_s`. The slopes at its ends are per second.
pub(crate) fn hermite<T: Animated>(ends: [T; 2], [leaving, arriving]: [T; 2], span_s: f32, t: f32) -> T {
    let ease = t * t * (3.0 - 2.0 * t);
    let tangents = leaving * (t * (1.0 - t) * (1.0 - t)) + arriving * (t * t * (t - 1.0));
    (ends[0] * (1.0 - ease) + ends[1] * ease + tangents * span_s).settle()
}

/// The value of validated `keys` at `time_s`.
pub(crate) fn sample<T: Animated>(keys: &Keys<T>, time_s: f32) -> T {
    let times = &keys.times_s;
    let values = &keys.values;
    let cubic = keys.interpolation == Interpolation::CubicSpline;
    // A cubic key holds three values: the slope into it, its own value, and the slope out of it.
    let value = |key: usize| values[if cubic { 3 * key + 1 } else { key }];
    let next = times.partition_point(|&time| time <= time_s);
    if next == 0 || next == times.len() {
        return value(next.saturating_sub(1));
    }
    let key = next - 1;
    let span_s = times[next] - times[key];
    let t = (time_s - times[key]) / span_s;
    match keys.interpolation {
        Interpolation::Step => value(key),
        Interpolation::Linear => value(key).blend(value(next), t),
        Interpolation::CubicSpline => {
            hermite([value(key), value(next)], [values[3 * key + 2], values[3 * next]], span_s, t)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_hold_outside_their_range_and_blend_inside() {
        let keys = Keys::new(Interpolation::Linear, vec![1.0, 3.0], vec![10.0, 20.0]);
        assert_eq!([0.0, 1.0, 1.5, 3.0, 9.0].map(|time| sample(&keys, time)), [10.0, 10.0, 12.5, 20.0, 20.0]);
    }

    #[test]
    fn a_step_changes_at_its_key() {
        let keys = Keys::new(Interpolation::Step, vec![0.0, 1.0, 2.0], vec![1.0, 2.0, 3.0]);
        assert_eq!([0.99, 1.0, 1.99, 2.0].map(|time| sample(&keys, time)), [1.0, 2.0, 2.0, 3.0]);
    }

    #[test]
    fn a_spline_scales_its_tangents_by_the_span() {
        // The parabola y = t^2 from 0 to 2, which a Hermite spline follows exactly.
        let keys = Keys::new(Interpolation::CubicSpline, vec![0.0, 2.0], vec![9.0, 0.0, 0.0, 4.0, 4.0, 9.0]);
        assert_eq!([0.5, 1.0, 1.5].map(|time| sample(&keys, time)), [0.25, 1.0, 2.25]);
    }

    #[test]
    fn rotations_take_the_short_arc_at_an_even_speed() {
        let keys = Keys::new(Interpolation::Linear, vec![0.0, 1.0], vec![Quat::IDENTITY, -Quat::from_rotation_y(2.0)]);
        let turned = sample(&keys, 0.25) * Vec3::Z;
        assert!(turned.abs_diff_eq(Vec3::new(0.5f32.sin(), 0.0, 0.5f32.cos()), 1e-6), "{turned}");
    }
}

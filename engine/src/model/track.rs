//! The keyframes of one animated property.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{JointId, MorphId};

/// The keys of one property.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Track {
    /// A joint's position relative to its parent.
    Position(JointId, Keys<Vec3>),
    /// A joint's rotation relative to its parent.
    Rotation(JointId, Keys<Quat>),
    /// A joint's scale.
    Scale(JointId, Keys<Vec3>),
    /// A morph's weight.
    Morph(MorphId, Keys<f32>),
}

impl Track {
    /// The times of its keys.
    pub fn times_s(&self) -> &[f32] {
        match self {
            Self::Position(_, keys) | Self::Scale(_, keys) => &keys.times_s,
            Self::Rotation(_, keys) => &keys.times_s,
            Self::Morph(_, keys) => &keys.times_s,
        }
    }

    /// The joint that it drives, unless it drives a morph.
    pub(crate) fn joint(&self) -> Option<JointId> {
        match *self {
            Self::Position(joint, _) | Self::Rotation(joint, _) | Self::Scale(joint, _) => Some(joint),
            Self::Morph(..) => None,
        }
    }

    /// Whether its keys differ by more than an exporter's rounding.
    pub(crate) fn varies(&self) -> bool {
        match self {
            Self::Position(_, keys) | Self::Scale(_, keys) => keys.vary(is_same_vector),
            Self::Rotation(_, keys) => keys.vary(is_same_rotation),
            Self::Morph(_, keys) => keys.vary(|one, other| (one - other).abs() <= ROUNDING),
        }
    }
}

/// Values over time. Before the first key and after the last, the nearest key holds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Keys<T> {
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// The keys' times, in order. Two keys at one time make a jump.
    pub times_s: Vec<f32>,
    /// One for each time; for [`Interpolation::CubicSpline`], three: in-tangent, value, out-tangent.
    pub values: Vec<T>,
}

impl<T> Keys<T> {
    /// Keys with these `values` at these times.
    pub fn new(interpolation: Interpolation, times_s: Vec<f32>, values: Vec<T>) -> Self {
        Self { interpolation, times_s, values }
    }
}

impl<T: Copy> Keys<T> {
    /// The value at each key, without a spline's tangents.
    pub(crate) fn key_values(&self) -> impl Iterator<Item = T> {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        self.values.iter().copied().skip(usize::from(is_spline)).step_by(if is_spline { 3 } else { 1 })
    }

    /// One key, which holds for all time.
    pub(crate) fn constant(value: T) -> Self {
        Self::new(Interpolation::Step, vec![0.0], vec![value])
    }

    /// The keys with `linear` applied to values and tangents alike, and then `shift` to the values alone.
    pub(crate) fn mapped(&self, linear: impl Fn(T) -> T, shift: impl Fn(T) -> T) -> Self {
        let is_value = |at: usize| self.interpolation != Interpolation::CubicSpline || at % 3 == 1;
        let map = |(at, &value): (usize, &T)| if is_value(at) { shift(linear(value)) } else { linear(value) };
        Self::new(self.interpolation, self.times_s.clone(), self.values.iter().enumerate().map(map).collect())
    }

    fn vary(&self, is_same: impl Fn(T, T) -> bool) -> bool {
        self.key_values().next().is_some_and(|first| self.key_values().any(|value| !is_same(first, value)))
    }
}

/// Exporters that bake matrices leave noise of this relative size in values that were meant to be equal.
const ROUNDING: f32 = 1e-4;

pub(super) fn is_same_vector(one: Vec3, other: Vec3) -> bool {
    // Around zero, the noise has the size of the matrices' other elements.
    const MIN_LENGTH: f32 = 0.01;
    one.distance(other) <= ROUNDING * one.length().max(MIN_LENGTH)
}

pub(super) fn is_same_rotation(one: Quat, other: Quat) -> bool {
    one.abs_diff_eq(other, ROUNDING) || one.abs_diff_eq(-other, ROUNDING)
}

/// What happens between two keys. These are glTF's three modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line; for rotations, the shorter arc at an even speed.
    Linear,
    /// A cubic Hermite spline, with tangents in units per second.
    CubicSpline,
}

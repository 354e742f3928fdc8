//! Keyframed animation.

use glam::{Quat, Vec3};

use super::{JointId, MorphId};

/// An animation. What it has no track for stays at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Need not be unique.
    pub name: String,
    /// Where two tracks drive the same thing, the later one counts.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// A clip of these tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks }
    }

    /// The time of the last key. A clip starts at 0, wherever its first key is.
    pub fn duration_s(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times_s().last().copied()).fold(0.0, f32::max)
    }
}

/// The keys of one property.
#[derive(Clone, Debug, PartialEq)]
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
    /// When its keys are.
    pub fn times_s(&self) -> &[f32] {
        match self {
            Self::Position(_, keys) | Self::Scale(_, keys) => &keys.times_s,
            Self::Rotation(_, keys) => &keys.times_s,
            Self::Morph(_, keys) => &keys.times_s,
        }
    }
}

/// Values over time. Before the first key and after the last, the nearest key holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keys<T> {
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In order. Two keys at one time make a jump.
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

/// What happens between two keys. These are glTF's three modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line; for rotations, the shorter arc at an even speed.
    Linear,
    /// A cubic Hermite spline, with tangents in units per second.
    CubicSpline,
}

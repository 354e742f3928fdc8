//! A curve's keys, and the spans between them.

use super::{Easing, Value};

/// A value at a time, and how the curve gets from it to the next key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key<T> {
    /// When the curve has the value.
    pub time_s: f32,
    /// The value.
    pub value: T,
    /// What happens until the next key. The last key's is not used.
    pub span: Span<T>,
}

impl<T> Key<T> {
    /// `value` at `time_s`, followed by `span`.
    pub fn new(time_s: f32, value: T, span: Span<T>) -> Self {
        Self { time_s, value, span }
    }
}

/// What happens between two keys. The cubic kinds work on a rotation's four components and normalise the result, as
/// glTF does. Rotations take the shorter arc, except that `Hermite` takes the keys' signs as given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Span<T> {
    /// The earlier key holds.
    Step,
    /// A straight line; for rotations, an arc at an even speed.
    Linear,
    /// The path of `Linear` at an easing's pace.
    Eased(Easing),
    /// A cubic whose slope at each key is that of the parabola through the key and its neighbours, so that the speed
    /// is continuous however uneven the times are. At an end or a jump, it is the slope towards the one neighbour.
    CatmullRom,
    /// A cubic with these slopes, in units per second.
    Hermite {
        /// At the earlier key.
        leaving: T,
        /// At the later key.
        arriving: T,
    },
    /// A cubic Bézier curve in time and value. Each handle is a time in seconds, between the two keys', and a value.
    Bezier {
        /// The earlier key's handle.
        leaving: (f32, T),
        /// The later key's handle.
        arriving: (f32, T),
    },
}

/// Normalises rotations, and chooses their signs so that each span can interpolate their components.
pub(super) fn settle<T: Value>(keys: &mut [Key<T>]) {
    let near = |value: T, other: T| value.settle() * value.sign_towards(other);
    let mut sign = 1.0;
    keys[0].value = keys[0].value.settle();
    for next in 1..keys.len() {
        let (from, to) = (keys[next - 1].value, keys[next].value);
        let span = &mut keys[next - 1].span;
        match span {
            Span::Hermite { leaving, arriving } => (*leaving, *arriving) = (*leaving * sign, *arriving * sign),
            _ => sign = to.sign_towards(from),
        }
        let to = to.settle() * sign;
        if let Span::Bezier { leaving, arriving } = span {
            (leaving.1, arriving.1) = (near(leaving.1, from), near(arriving.1, to));
        }
        keys[next].value = to;
    }
}

//! Easings, and keyframe curves of scalars, vectors, colours and rotations.
//!
//! ```
//! use throng::curve::{Curve, Easing, Key, Span};
//!
//! let fade = Curve::new([
//!     Key::new(0.0, 0.0, Span::Eased(Easing::QuadIn)),
//!     Key::new(2.0, 1.0, Span::Linear),
//!     Key::new(3.0, 0.0, Span::Step),
//! ])?;
//! assert_eq!(fade.sample(1.0), 0.25);
//! let table = fade.bake(64); // for a particle's life
//! let keys = fade.to_keys(1e-3)?; // for a clip's track
//! # Ok::<(), throng::curve::CurveError>(())
//! ```

mod check;
mod convert;
mod easing;
mod key;
mod spans;
#[cfg(test)]
mod tests;
mod value;

pub use check::CurveError;
pub(crate) use easing::fade_weight;
pub use easing::{Easing, UnknownEasing};
pub use key::{Key, Span};
pub use value::Value;

use crate::animation::sampling::Animated;

/// A validated value over time. Before the first key and after the last the nearest key holds, unless the curve is
/// [`looped`](Self::looped).
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T> {
    /// At least one, in order. Rotations have unit length, and the signs that their spans need.
    keys: Vec<Key<T>>,
    looped: bool,
}

impl<T: Value> Curve<T> {
    /// A curve of at least one key, in order of time. Two keys at one time make a jump. Rotations are scaled to unit
    /// length.
    pub fn new(keys: impl IntoIterator<Item = Key<T>>) -> Result<Self, CurveError> {
        let mut keys: Vec<_> = keys.into_iter().collect();
        check::keys(&keys)?;
        key::settle(&mut keys);
        Ok(Self { keys, looped: false })
    }

    /// A curve through values at times in seconds, with the same `span` between each two.
    pub fn through(points: impl IntoIterator<Item = (f32, T)>, span: Span<T>) -> Result<Self, CurveError> {
        Self::new(points.into_iter().map(|(time_s, value)| Key::new(time_s, value, span)))
    }

    /// Makes the curve repeat from its first key to its last, in both directions. If those two have one value the loop is
    /// closed, and a Catmull-Rom curve passes the seam smoothly.
    #[must_use]
    pub fn looped(self) -> Self {
        Self { looped: true, ..self }
    }

    /// The time of the first key.
    pub fn start_s(&self) -> f32 {
        self.keys[0].time_s
    }

    /// The time of the last key.
    pub fn end_s(&self) -> f32 {
        self.keys[self.keys.len() - 1].time_s
    }

    /// The value at `time_s`, found by a binary search.
    pub fn sample(&self, time_s: f32) -> T {
        let (start_s, period_s) = (self.start_s(), self.end_s() - self.start_s());
        let wraps = self.looped && period_s > 0.0;
        self.sample_once(if wraps { start_s + (time_s - start_s).rem_euclid(period_s) } else { time_s })
    }

    /// `count` evenly spaced values, from the first key to the last.
    pub fn bake(&self, count: usize) -> Vec<T> {
        let share = |index: usize| index as f32 / (count - 1).max(1) as f32;
        (0..count).map(|index| self.sample_once(self.start_s().blend(self.end_s(), share(index)))).collect()
    }

    fn sample_once(&self, time_s: f32) -> T {
        let next = self.keys.partition_point(|key| key.time_s <= time_s);
        if next == 0 || next == self.keys.len() {
            return self.keys[next.saturating_sub(1)].value;
        }
        self.after_key(next - 1, time_s)
    }
}

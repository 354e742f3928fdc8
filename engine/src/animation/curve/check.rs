//! Checks a curve's keys, and says what is wrong with them.

use super::{Key, Span, Value};

/// Why keys do not make a curve, or a curve does not make keys.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CurveError {
    /// There is no key.
    #[error("a curve needs at least one key")]
    NoKeys,
    /// A number is infinite or not a number.
    #[error("key {key}: its {what} is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// The key's position.
        key: usize,
        /// The part of the key.
        what: &'static str,
    },
    /// A key is earlier than the one before it.
    #[error("key {key} is at {time_s} s, earlier than the key before it at {previous_s} s; sort the keys by time")]
    #[non_exhaustive]
    OutOfOrder {
        /// The key's position.
        key: usize,
        /// Its time.
        time_s: f32,
        /// The time of the key before it.
        previous_s: f32,
    },
    /// A Bézier handle is outside its span, so the curve could have two values at one time.
    #[error("key {key}: a Bézier handle is at {time_s} s, but must be between the keys, at {from_s} s and {to_s} s")]
    #[non_exhaustive]
    HandleOutside {
        /// The position of the span's earlier key.
        key: usize,
        /// The handle's time.
        time_s: f32,
        /// When the span starts.
        from_s: f32,
        /// When it ends.
        to_s: f32,
    },
    /// Imported keys have too few values or too many.
    #[error("the keys have {found} values, but their times and interpolation need {expected}")]
    #[non_exhaustive]
    WrongLength {
        /// How many there are.
        found: usize,
        /// How many would fit.
        expected: usize,
    },
    /// Keys cannot follow a span as closely as was asked.
    #[error("key {key}: the span after it cannot be followed within {tolerance}; allow a larger tolerance")]
    #[non_exhaustive]
    Tolerance {
        /// The position of the span's earlier key.
        key: usize,
        /// What was asked for.
        tolerance: f32,
    },
}

pub(super) fn keys<T: Value>(keys: &[Key<T>]) -> Result<(), CurveError> {
    let first = keys.first().ok_or(CurveError::NoKeys)?;
    for (index, key) in keys.iter().enumerate() {
        finite(index, "time", [key.time_s, key.time_s - first.time_s])?;
        finite(index, "value", [key.value])?;
    }
    keys.windows(2).enumerate().try_for_each(|(index, pair)| span(index, &pair[0], pair[1].time_s))
}

fn span<T: Value>(key: usize, from: &Key<T>, to_s: f32) -> Result<(), CurveError> {
    let from_s = from.time_s;
    match from.span {
        _ if to_s < from_s => Err(CurveError::OutOfOrder { key: key + 1, time_s: to_s, previous_s: from_s }),
        Span::Hermite { leaving, arriving } => finite(key, "slope", [leaving, arriving]),
        Span::Bezier { leaving, arriving } => {
            finite(key, "handle", [leaving.1, arriving.1])?;
            let outside = [leaving.0, arriving.0].into_iter().find(|time_s| !(from_s..=to_s).contains(time_s));
            outside.map_or(Ok(()), |time_s| Err(CurveError::HandleOutside { key, time_s, from_s, to_s }))
        }
        Span::Step | Span::Linear | Span::Eased(_) | Span::CatmullRom => Ok(()),
    }
}

fn finite<T: Value>(key: usize, what: &'static str, values: impl IntoIterator<Item = T>) -> Result<(), CurveError> {
    let all = values.into_iter().all(|value| value.components().is_finite());
    if all { Ok(()) } else { Err(CurveError::NotFinite { key, what }) }
}

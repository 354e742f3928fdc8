//! Interpolates between two keys of a curve.

use super::{Curve, Span, Value};
use crate::animation::sampling::hermite;

impl<T: Value> Curve<T> {
    /// The value at `time_s` of the span after `key`. The span must have a length.
    pub(super) fn after_key(&self, key: usize, time_s: f32) -> T {
        let (from, to) = (&self.keys[key], &self.keys[key + 1]);
        let ends = [from.value, to.value];
        let span_s = to.time_s - from.time_s;
        let share = |time_s: f32| (time_s - from.time_s) / span_s;
        let t = share(time_s);
        match from.span {
            Span::Step => from.value,
            Span::Linear => from.value.blend(to.value, t),
            Span::Eased(easing) => from.value.blend(to.value, easing.apply(t)),
            Span::CatmullRom => hermite(ends, [self.slope_at(key), self.slope_at(key + 1)], span_s, t),
            Span::Hermite { leaving, arriving } => hermite(ends, [leaving, arriving], span_s, t),
            Span::Bezier { leaving, arriving } => {
                let u = bezier_parameter([share(leaving.0), share(arriving.0)], t) as f32;
                hermite(ends, [leaving.1 - from.value, to.value - arriving.1], 3.0, u)
            }
        }
    }

    /// The Catmull-Rom slope at `key`, per second.
    pub(super) fn slope_at(&self, key: usize) -> T {
        let (last, value) = (self.keys.len() - 1, self.keys[key].value);
        let closed = self.looped && self.keys[0].value.gap(self.keys[last].value) <= self.rounding();
        // A rotation that has come full circle has changed its sign.
        let across_seam = |span: usize, end: usize| {
            let sign = self.keys[end].value.sign_towards(value);
            self.chord(span).filter(|_| closed).map(|(slope, span_s)| (slope * sign, span_s))
        };
        let before = if key > 0 { self.chord(key - 1) } else { across_seam(last - 1, last) };
        let after = if key < last { self.chord(key) } else { across_seam(0, 0) };
        match (before, after) {
            (Some((before, before_s)), Some((after, after_s))) => {
                (before * after_s + after * before_s) * (before_s + after_s).recip()
            }
            (one, other) => one.or(other).map_or(value * 0.0, |(slope, _)| slope),
        }
    }

    /// How far apart the ends of a closed loop may be: a path computed from sines does not end exactly where it began.
    fn rounding(&self) -> f32 {
        1e-4 * self.keys[0].value.gap(self.keys[1].value).max(self.keys[0].value.components().length())
    }

    /// The slope of the straight line from `key` to the next, and the time between them. `None` for a jump.
    pub(super) fn chord(&self, key: usize) -> Option<(T, f32)> {
        let (from, to) = (&self.keys[key], &self.keys[key + 1]);
        let span_s = to.time_s - from.time_s;
        (span_s >= f32::MIN_POSITIVE).then(|| ((to.value - from.value) * span_s.recip(), span_s))
    }
}

/// The parameter at which the Bézier curve from 0 to 1 with these `handles` reaches `t`. With both handles in that range
/// the curve never falls, but it can be flat, where Newton's method would fail. So this bisects.
fn bezier_parameter(handles: [f32; 2], t: f32) -> f64 {
    if t <= 0.0 || t >= 1.0 {
        return t.into();
    }
    let [first, second] = handles.map(f64::from);
    let reached = |u: f64| 3.0 * u * (1.0 - u) * ((1.0 - u) * first + u * second) + u * u * u;
    let (mut low, mut high) = (0.0f64, 1.0);
    for _ in 0..f32::MANTISSA_DIGITS + 2 {
        let middle = low.midpoint(high);
        if reached(middle) <= f64::from(t) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

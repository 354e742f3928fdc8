//! Converts between curves and a clip's keys.

use super::{Curve, CurveError, Key, Span, Value};
use crate::animation::sampling::hermite;
use crate::model::{Interpolation, Keys};

/// A fitted cubic is compared with its span at this many times, and must be within half the tolerance at each, which
/// leaves the other half for a bounce's corner between two of them.
const PROBES: u8 = 32;
/// A span that needs more cubics than this is being asked to follow rounding errors.
const MAX_CUBICS: usize = 4096;

/// One piece of a Hermite spline.
struct Cubic<T> {
    times_s: [f32; 2],
    ends: [T; 2],
    slopes: [T; 2],
}

impl<T: Value> Curve<T> {
    /// The curve that a clip's `keys` describe.
    pub fn from_keys(keys: &Keys<T>) -> Result<Self, CurveError> {
        let (times_s, values) = (&keys.times_s, &keys.values);
        let expected = times_s.len() * if keys.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != expected {
            return Err(CurveError::WrongLength { found: values.len(), expected });
        }
        Self::new(times_s.iter().enumerate().map(|(key, &time_s)| match keys.interpolation {
            Interpolation::Step => Key::new(time_s, values[key], Span::Step),
            Interpolation::Linear => Key::new(time_s, values[key], Span::Linear),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (values[3 * key + 2], values[(3 * key + 3) % expected]);
                Key::new(time_s, values[3 * key + 1], Span::Hermite { leaving, arriving })
            }
        }))
    }

    /// One pass of the curve as keys for a clip's [`Track`](crate::model::Track).
    ///
    /// Steps, lines, Catmull-Rom and Hermite spans are kept exactly. Eased and Bézier spans, and a rotation's arcs among
    /// cubic spans, are split into cubics that stay within `tolerance`: a distance in the value's units, or radians.
    /// Those that are cubics already, such as the quadratic and cubic easings of a vector, come out exact too.
    pub fn to_keys(&self, tolerance: f32) -> Result<Keys<T>, CurveError> {
        let spans = || self.keys[..self.keys.len() - 1].iter().map(|key| key.span);
        if spans().all(|span| span == Span::Step) {
            Ok(plain_keys(Interpolation::Step, self.keys.iter().map(|key| (key.time_s, key.value))))
        } else if spans().all(|span| matches!(span, Span::Step | Span::Linear)) {
            Ok(plain_keys(Interpolation::Linear, self.corners()))
        } else {
            let cubics = (0..self.keys.len() - 1).map(|key| self.cubics(key, tolerance));
            Ok(self.spline(cubics.collect::<Result<Vec<_>, _>>()?.into_iter().flatten()))
        }
    }

    /// The keys, with another at the end of each step to hold its value until then.
    fn corners(&self) -> impl Iterator<Item = (f32, T)> {
        self.keys.iter().enumerate().flat_map(|(index, key)| {
            let held = self.keys[..index].last().filter(|before| before.span == Span::Step);
            held.into_iter().chain([key]).map(|from| (key.time_s, from.value))
        })
    }

    fn cubics(&self, key: usize, tolerance: f32) -> Result<Vec<Cubic<T>>, CurveError> {
        let Some((chord, _)) = self.chord(key) else { return Ok(Vec::new()) };
        let (from, to) = (&self.keys[key], &self.keys[key + 1]);
        let times_s = [from.time_s, to.time_s];
        let (end, slopes) = match from.span {
            Span::Step => (from.value, [chord * 0.0; 2]),
            Span::CatmullRom => (to.value, [self.slope_at(key), self.slope_at(key + 1)]),
            Span::Hermite { leaving, arriving } => (to.value, [leaving, arriving]),
            Span::Linear if T::BLENDS_STRAIGHT => (to.value, [chord; 2]),
            Span::Linear | Span::Eased(_) | Span::Bezier { .. } => {
                let exact = |time_s| match time_s {
                    _ if time_s == from.time_s => from.value,
                    _ if time_s == to.time_s => to.value,
                    _ => self.after_key(key, time_s),
                };
                return fit_cubics(exact, times_s, tolerance).ok_or(CurveError::Tolerance { key, tolerance });
            }
        };
        Ok(vec![Cubic { times_s, ends: [from.value, end], slopes }])
    }

    /// Joins cubics into spline keys. Where one does not start at the value before it, a second key at that time makes the
    /// jump.
    fn spline(&self, cubics: impl Iterator<Item = Cubic<T>>) -> Keys<T> {
        let (first, last) = (&self.keys[0], &self.keys[self.keys.len() - 1]);
        let flat = first.value * 0.0;
        let mut keys = Keys::new(Interpolation::CubicSpline, vec![first.time_s], vec![flat, first.value, flat]);
        let jump = |keys: &mut Keys<T>, time_s: f32, value: T| {
            if keys.values[keys.values.len() - 2] != value {
                keys.times_s.push(time_s);
                keys.values.extend([flat, value, flat]);
            }
        };
        for Cubic { times_s, ends, slopes } in cubics {
            jump(&mut keys, times_s[0], ends[0]);
            keys.times_s.push(times_s[1]);
            keys.values.pop();
            keys.values.extend([slopes[0], slopes[1], ends[1], flat]);
        }
        jump(&mut keys, last.time_s, last.value);
        keys
    }
}

fn plain_keys<T>(interpolation: Interpolation, points: impl Iterator<Item = (f32, T)>) -> Keys<T> {
    let (times_s, values) = points.unzip();
    Keys::new(interpolation, times_s, values)
}

/// Fits cubics within `tolerance` of `exact`, halving each interval that does not fit. `None` if that does not converge.
fn fit_cubics<T: Value>(exact: impl Fn(f32) -> T, times_s: [f32; 2], tolerance: f32) -> Option<Vec<Cubic<T>>> {
    let (mut cubics, mut pending) = (Vec::new(), vec![times_s]);
    while let Some([from_s, to_s]) = pending.pop() {
        let (span_s, middle_s) = (to_s - from_s, from_s.midpoint(to_s));
        let cubic = Cubic::through_thirds(&exact, [from_s, to_s]);
        let near = |probe: u8| {
            let time_s = from_s + span_s * f32::from(probe) / f32::from(PROBES);
            let fitted = hermite(cubic.ends, cubic.slopes, span_s, (time_s - from_s) / span_s);
            fitted.gap(exact(time_s)) <= tolerance / 2.0
        };
        if (1..PROBES).all(near) {
            cubics.push(cubic);
        } else if from_s < middle_s && middle_s < to_s {
            pending.extend([[middle_s, to_s], [from_s, middle_s]]);
        } else {
            return None;
        }
        if cubics.len() > MAX_CUBICS {
            return None;
        }
    }
    Some(cubics)
}

impl<T: Value> Cubic<T> {
    /// The cubic that meets `exact` at both ends and at each third between. It needs no derivative, which a corner lacks.
    fn through_thirds(exact: impl Fn(f32) -> T, times_s: [f32; 2]) -> Self {
        let span_s = times_s[1] - times_s[0];
        let [a, b, c, d] = [times_s[0], times_s[0] + span_s / 3.0, times_s[1] - span_s / 3.0, times_s[1]].map(exact);
        let slope = |near: T, middle: T, far: T| (near * 9.0 - middle * 4.5 + far) * span_s.recip();
        Self { times_s, ends: [a, d], slopes: [slope(b - a, c - a, d - a), slope(d - c, d - b, d - a)] }
    }
}

//! Ways to get from 0 to 1.

use std::f32::consts::TAU;
use std::fmt;
use std::str::FromStr;

use crate::text::quoted;

/// How a change is spread over its time. `In` starts gently, `Out` ends gently, and `InOut` does both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
// Shaders switch on the discriminant, so a new variant goes last.
pub enum Easing {
    /// At an even speed.
    #[default]
    Linear,
    /// `t²`.
    QuadIn,
    /// `QuadIn` from the other end.
    QuadOut,
    /// `QuadIn`, then `QuadOut`.
    QuadInOut,
    /// `t³`.
    CubicIn,
    /// `CubicIn` from the other end.
    CubicOut,
    /// `CubicIn`, then `CubicOut`.
    CubicInOut,
    /// Swings ever wider about 0, down to -0.37.
    ElasticIn,
    /// Overshoots to 1.37, and swings to rest.
    ElasticOut,
    /// `ElasticIn`, then `ElasticOut`.
    ElasticInOut,
    /// `BounceOut` from the other end.
    BounceIn,
    /// Falls to 1 and bounces three times, each a quarter as high as the last.
    BounceOut,
    /// `BounceIn`, then `BounceOut`.
    BounceInOut,
}

impl Easing {
    /// Every easing, in the order of declaration.
    pub const ALL: &[Self] = &[
        Self::Linear,
        Self::QuadIn,
        Self::QuadOut,
        Self::QuadInOut,
        Self::CubicIn,
        Self::CubicOut,
        Self::CubicInOut,
        Self::ElasticIn,
        Self::ElasticOut,
        Self::ElasticInOut,
        Self::BounceIn,
        Self::BounceOut,
        Self::BounceInOut,
    ];

    /// The share of the change that is done after the share `t` of its time. It is continuous, exactly 0 up to 0 and
    /// exactly 1 from 1. Only the elastic easings leave that range.
    pub fn apply(self, t: f32) -> f32 {
        if t.is_nan() || t <= 0.0 {
            return 0.0;
        } else if t >= 1.0 {
            return 1.0;
        }
        let out = |ease_in: fn(f32) -> f32| 1.0 - ease_in(1.0 - t);
        let in_out = |ease_in: fn(f32) -> f32| {
            if t < 0.5 { ease_in(2.0 * t) / 2.0 } else { 1.0 - ease_in(2.0 - 2.0 * t) / 2.0 }
        };
        match self {
            Self::Linear => t,
            Self::QuadIn => quad(t),
            Self::QuadOut => out(quad),
            Self::QuadInOut => in_out(quad),
            Self::CubicIn => cubic(t),
            Self::CubicOut => out(cubic),
            Self::CubicInOut => in_out(cubic),
            Self::ElasticIn => elastic(t),
            Self::ElasticOut => out(elastic),
            Self::ElasticInOut => in_out(elastic),
            Self::BounceIn => bounce(t),
            Self::BounceOut => out(bounce),
            Self::BounceInOut => in_out(bounce),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::QuadIn => "quad-in",
            Self::QuadOut => "quad-out",
            Self::QuadInOut => "quad-in-out",
            Self::CubicIn => "cubic-in",
            Self::CubicOut => "cubic-out",
            Self::CubicInOut => "cubic-in-out",
            Self::ElasticIn => "elastic-in",
            Self::ElasticOut => "elastic-out",
            Self::ElasticInOut => "elastic-in-out",
            Self::BounceIn => "bounce-in",
            Self::BounceOut => "bounce-out",
            Self::BounceInOut => "bounce-in-out",
        }
    }
}

/// A cross-fade never overshoots, so that a pose stays between its clips. `easing` is as shaders number them.
pub(crate) fn fade_weight(easing: u32, elapsed: f32, duration: f32) -> f32 {
    if elapsed >= duration { 1.0 } else { Easing::ALL[easing as usize].apply(elapsed / duration).clamp(0.0, 1.0) }
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

/// A swing with a period of 0.3 that doubles every 0.1. The envelope is lowered to start at 0, so there is no jump.
fn elastic(t: f32) -> f32 {
    ((10.0 * t).exp2() - 1.0) / 1023.0 * ((1.0 - t) * TAU / 0.3).cos()
}

/// The height of a ball `1 - t` after it was dropped from 1. It keeps half its speed at each bounce, so in units of the
/// first fall's time its flights take 1, 1/2 and 1/4.
fn bounce(t: f32) -> f32 {
    let time = 2.75 * (1.0 - t);
    let (top_time, top) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 1.0 / 4.0),
        ..2.5 => (2.25, 1.0 / 16.0),
        _ => (2.625, 1.0 / 64.0),
    };
    top - quad(time - top_time)
}

impl fmt::Display for Easing {
    /// Its name, such as `quad-in-out`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Easing {
    type Err = UnknownEasing;

    fn from_str(name: &str) -> Result<Self, UnknownEasing> {
        Self::ALL.iter().copied().find(|easing| easing.name() == name).ok_or_else(|| UnknownEasing(name.to_owned()))
    }
}

/// No easing has the name that was asked for. The message lists the names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no easing named {}; there are {}", quoted(.0), names())]
pub struct UnknownEasing(String);

fn names() -> String {
    Easing::ALL.iter().map(|easing| easing.name()).collect::<Vec<_>>().join(", ")
}

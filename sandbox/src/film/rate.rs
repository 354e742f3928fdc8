//! Frames a second.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// It counts thousandths, so that a rate such as 29.97 is exact.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameRate {
    millihertz: u32,
}

impl FrameRate {
    pub const fn whole(per_s: u32) -> Self {
        Self { millihertz: 1000 * per_s }
    }

    /// The time of a frame, with no rounding that adds up.
    pub fn time_of(self, frame: u32) -> Duration {
        Duration::from_secs(1000 * u64::from(frame)) / self.millihertz
    }

    /// How many frames last this long, and at least one.
    pub fn frames_in(self, seconds: f64) -> u32 {
        (seconds * f64::from(self.millihertz) / 1000.0).round().max(1.0) as u32
    }
}

impl FromStr for FrameRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let per_s = text.parse().ok().filter(|per_s: &f64| (1.0..=1000.0).contains(per_s));
        let rate = per_s.map(|per_s| Self { millihertz: (per_s * 1000.0).round() as u32 });
        rate.ok_or("write a number from 1 to 1000, as in 30 or 29.97")
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.millihertz) / 1000.0).fmt(f)
    }
}

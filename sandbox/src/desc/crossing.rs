//! `[crossings.NAME]`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::error::{At, require};
use super::level::BoxDesc;

/// Floor that walkers wait to step on while its signal is against them. It is open from `opens_at_s`, and so on for ever.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CrossingDesc {
    pub boxes: Vec<BoxDesc>,
    pub open_s: f32,
    pub closed_s: f32,
    pub opens_at_s: f32,
    /// How many metres routes count for each of its own.
    pub cost: f32,
}

impl Default for CrossingDesc {
    fn default() -> Self {
        Self { boxes: Vec::new(), open_s: 15.0, closed_s: 30.0, opens_at_s: 0.0, cost: 1.0 }
    }
}

impl CrossingDesc {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(!self.boxes.is_empty(), "a crossing needs `boxes`");
        for (key, time_s) in [("open_s", self.open_s), ("closed_s", self.closed_s)] {
            require((0.1..=1e6).contains(&time_s), key, "from 0.1 to 1e6", time_s)?;
        }
        require((0.0..=1e6).contains(&self.opens_at_s), "opens_at_s", "from 0 to 1e6", self.opens_at_s)?;
        require((0.1..=1000.0).contains(&self.cost), "cost", "from 0.1 to 1,000", self.cost)?;
        self.boxes.iter().enumerate().try_for_each(|(index, zone)| zone.check().at(&["boxes", &index.to_string()]))
    }

    /// Before `opens_at_s`, it is as in any other cycle.
    pub fn is_open_at(&self, time_s: f64) -> bool {
        (time_s - f64::from(self.opens_at_s)).rem_euclid(f64::from(self.open_s + self.closed_s)) < self.open_s.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crossing_opens_and_closes_for_ever() {
        let crossing = CrossingDesc { open_s: 2.0, closed_s: 3.0, opens_at_s: 4.0, ..CrossingDesc::default() };
        let is_open = [0.5, 1.5, 3.9, 4.0, 5.9, 6.0, 5e6 + 4.5].map(|time_s| crossing.is_open_at(time_s));
        assert_eq!(is_open, [true, false, false, true, true, false, true]);
    }
}

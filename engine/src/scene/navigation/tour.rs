//! The order that takes each member of a group from one destination to the next.

use serde::{Deserialize, Serialize};

use crate::handle::Handle;
use crate::scene::handles::DestinationId;

pub(super) const MOST_STOPS: usize = 16;

/// Destinations that each member of a group goes between for ever, in its own time. The device moves them on, so the host
/// pays nothing for that, and hears only of each member's first arrival. Members stroll: each takes a line of its own, which
/// is longer than the shortest, so that they fill the width of a street.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Tour {
    stops: [DestinationId; MOST_STOPS],
    /// How many stops it was given, which may be more than it holds.
    pub(super) count: usize,
    pub(super) stay_s: f32,
    pub(super) is_shuffled: bool,
}

impl Tour {
    /// From 1 to 16 stops, which are taken in this order, and then again from the first.
    pub fn new(stops: impl IntoIterator<Item = DestinationId>) -> Self {
        let mut tour =
            Self { stops: [DestinationId(Handle::FREE); MOST_STOPS], count: 0, stay_s: 0.0, is_shuffled: false };
        for stop in stops {
            if let Some(slot) = tour.stops.get_mut(tour.count) {
                *slot = stop;
            }
            tour.count += 1;
        }
        tour
    }

    /// Each member picks each of its stops at random. One that is listed twice is picked twice as often.
    pub fn shuffled(self) -> Self {
        Self { is_shuffled: true, ..self }
    }

    /// The mean time for which a member stands at a stop. The times are exponentially distributed. At 0, the default, it
    /// goes on as soon as it arrives.
    pub fn staying(self, stay_s: f32) -> Self {
        Self { stay_s, ..self }
    }

    pub(super) fn stops(&self) -> &[DestinationId] {
        &self.stops[..self.count.min(MOST_STOPS)]
    }
}

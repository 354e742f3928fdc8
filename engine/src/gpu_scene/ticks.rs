//! The fixed ticks of physics.

use std::ops::Range;

use throng_shaders::layout::{MAX_STEPS, TICKS_PER_S, World};

use crate::scene::ticks_at;

/// The physics ticks that one frame runs. They are counted on the same clock as the actors'.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PhysicsTicks {
    /// The ticks that have run or been skipped by the end of the frame.
    pub end: u64,
    pub count: u32,
    /// How far the clock is before the end of the last.
    behind_s: f32,
}

impl PhysicsTicks {
    /// Of a frame at `clock_ns`, after `done` ticks.
    pub fn new(done: u64, clock_ns: u64) -> Self {
        let (end, fraction) = ticks_at(clock_ns);
        Self {
            end,
            count: end.saturating_sub(done).min(MAX_STEPS.into()) as u32,
            behind_s: (1.0 - fraction) / TICKS_PER_S as f32,
        }
    }

    /// The number of each tick that runs.
    pub fn numbers(self) -> Range<u64> {
        self.end - u64::from(self.count)..self.end
    }

    pub fn into_world(self, world: World) -> World {
        World { steps: self.count, last_tick: self.end as u32, behind_s: self.behind_s, ..world }
    }
}

//! Playing, pausing, stepping and seeking.

use std::time::Duration;

use crate::stage::time_of;

/// After a slower frame the scene falls behind the wall clock, rather than leaping.
pub const LONGEST_STEP: Duration = Duration::from_millis(133);
/// The most ticks that one frame of a seek replays.
pub const SEEK_TICKS: u32 = 300;

pub struct Clock {
    pub paused: bool,
    pub speed: f32,
    /// A time to get to. An earlier one than the scene's waits for the scene to be built again.
    pub seek: Option<Duration>,
    /// Where the time line ends.
    pub end_s: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, seek: None, end_s: 10.0 }
    }
}

impl Clock {
    /// Pauses one tick after `now`, or after the time that is being sought.
    pub fn step(&mut self, now: Duration) {
        self.paused = true;
        self.seek = Some(self.seek.unwrap_or(now) + time_of(1));
    }

    /// The steps that the scene takes in this frame. A seek goes tick by tick, as a run without a window does.
    pub fn steps(&mut self, now: Duration, elapsed: Duration) -> Vec<Duration> {
        while self.end_s < now.as_secs_f32() {
            self.end_s *= 2.0;
        }
        let Some(seek) = self.seek else {
            return vec![if self.paused { Duration::ZERO } else { elapsed.min(LONGEST_STEP).mul_f32(self.speed) }];
        };
        let span = seek.saturating_sub(now).min(time_of(SEEK_TICKS - 1));
        if now + span == seek {
            self.seek = None;
        }
        let ticks =
            (1..).take_while(|&tick| time_of(tick - 1) < span).map(|tick| time_of(tick).min(span) - time_of(tick - 1));
        [Duration::ZERO].into_iter().chain(ticks).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seek_arrives_exactly_over_several_frames_and_a_step_pauses() {
        let mut clock = Clock { seek: Some(Duration::from_millis(7321)), ..Clock::default() };
        let mut now = Duration::ZERO;
        (0..2).for_each(|_| now += clock.steps(now, Duration::MAX).iter().sum::<Duration>());
        assert_eq!((now.as_micros(), clock.seek), (7_321_000, None));
        clock.step(now);
        (0..3).for_each(|_| now += clock.steps(now, Duration::MAX).iter().sum::<Duration>());
        assert_eq!(now.as_micros(), 7_337_666);
    }
}

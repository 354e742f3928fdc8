//! A character's place in its clip, as a function of the integer clock. This is the CPU reference for `common/playback.glsl`.
//!
//! A phase is a fraction of the clip in 32-bit fixed point, and a rate is a fraction of the clip for each nanosecond in 64-bit
//! fixed point. Their wrapping product loops by itself and loses no precision however long the clock has run.

use glam::UVec2;
use throng_shaders::layout::CharacterPlayback;

use super::error::{ModelItem, SceneError, in_model, require};
use crate::PreparedModel;
use crate::animation::curve::Easing;
use crate::model::ClipId;

/// How to play a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Play {
    pub(super) clip: ClipId,
    pub(super) phase: Option<f32>,
    pub(super) control: Control,
    pub(super) fade_s: f32,
    pub(super) fade_easing: Easing,
}

impl Play {
    /// Loops `clip` at speed 1 from its start.
    pub fn new(clip: ClipId) -> Self {
        Self { clip, phase: None, control: Control::default(), fade_s: 0.0, fade_easing: Easing::Linear }
    }

    /// Starts this far through the clip, from 0 to 1. A looping clip wraps other values, and one that plays once clamps.
    pub fn phase(self, phase: f32) -> Self {
        Self { phase: Some(phase), ..self }
    }

    /// Plays this many times as fast. A negative speed plays backwards, from the end unless a phase is given.
    pub fn speed(self, speed: f32) -> Self {
        Self { control: Control { speed, ..self.control }, ..self }
    }

    /// Holds the last pose instead of looping.
    pub fn once(self) -> Self {
        Self { control: Control { looping: false, ..self.control }, ..self }
    }

    /// Waits for [`Scene::resume`](crate::Scene::resume).
    pub fn paused(self) -> Self {
        Self { control: Control { paused: true, ..self.control }, ..self }
    }

    /// Cross-fades from the clips that were playing, which play on meanwhile. A fade may interrupt another. There is none
    /// at a spawn, or from a graph.
    pub fn fade(self, duration_s: f32, easing: Easing) -> Self {
        Self { fade_s: duration_s, fade_easing: easing, ..self }
    }

    /// Checks every value, and returns the fixed-point phase to start at.
    fn first_phase(&self) -> Result<u32, SceneError> {
        let phase = self.phase.unwrap_or(if self.control.speed < 0.0 { 1.0 } else { 0.0 });
        require(self.control.speed.is_finite(), "speed", "finite", self.control.speed)?;
        require((0.0..=1e6).contains(&self.fade_s), "a fade", "from 0 to 1e6 seconds", self.fade_s)?;
        require(phase.is_finite(), "phase", "finite", phase)?;
        Ok(self.control.fixed_phase(phase.into()))
    }
}

/// What a character is playing now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// `None` in the rest pose.
    pub clip: Option<ClipId>,
    /// From 0 to the clip's duration.
    pub time_s: f32,
    /// 1 is the clip's own speed.
    pub speed: f32,
    /// Whether it wraps around at the ends.
    pub looping: bool,
    /// Whether time stands still for it.
    pub paused: bool,
    /// Whether a clip that plays once has reached its end.
    pub finished: bool,
}

/// How a clip plays, as the application set it. The device sees only the rate and the end time that follow from this.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(super) struct Control {
    pub speed: f32,
    pub looping: bool,
    pub paused: bool,
}

impl Default for Control {
    fn default() -> Self {
        Self { speed: 1.0, looping: true, paused: false }
    }
}

/// A 64-bit number as the kernels hold it, with the low word in `x`.
pub(super) fn split(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

/// The inverse of [`split`].
pub(super) fn join(words: UVec2) -> u64 {
    u64::from(words.y) << 32 | u64::from(words.x)
}

/// The phase that a clip which started at time 0 and phase 0 has at `now_ns`.
fn travelled(rate: u64, now_ns: u64) -> u32 {
    (rate.wrapping_mul(now_ns) >> 32) as u32
}

impl Control {
    /// Wraps or clamps a phase, and converts it to fixed point. It is rounded up to the 24 bits that the kernel keeps, so that
    /// seeking to the time of a stepped key lands on that key.
    pub fn fixed_phase(self, phase: f64) -> u32 {
        let phase = if self.looping { phase.rem_euclid(1.0) } else { phase.clamp(0.0, 1.0) };
        ((phase * 16_777_216.0).ceil() * 256.0) as u32
    }

    /// The device's state for a clip that is at `phase` at `now_ns`. `clip` is 0 for the rest pose.
    pub fn start(self, clip: u32, duration_s: f32, phase: u32, now_ns: u64) -> CharacterPlayback {
        let clips_per_ns = f64::from(self.speed) / f64::from(duration_s) / 1e9;
        let rate = if self.paused || duration_s == 0.0 { 0 } else { (clips_per_ns * 2f64.powi(64)).round() as i64 };
        let mut stop_at = u64::MAX;
        if !self.looping && rate != 0 {
            // It stops one step short of the end, since truncating the product can add a step.
            let left = if rate > 0 { u32::MAX - phase } else { phase }.saturating_sub(1);
            stop_at = now_ns.saturating_add((u64::from(left) << 32) / rate.unsigned_abs());
        }
        let offset = phase.wrapping_sub(travelled(rate as u64, now_ns));
        CharacterPlayback { rate: split(rate as u64), stop_at: split(stop_at), offset, clip }
    }
}

/// The device's and the host's state for a character that starts `play` at `now_ns`. `None` gives the rest pose.
pub(super) fn start_playback(
    model: &PreparedModel,
    play: Option<Play>,
    now_ns: u64,
) -> Result<(CharacterPlayback, Control), SceneError> {
    let Some(play) = play else { return Ok((Control::default().start(0, 0.0, 0, now_ns), Control::default())) };
    in_model(model.model(), ModelItem::Clip, play.clip.index())?;
    // A prepared model's clip 0 is the rest pose.
    let clip = play.clip.index() + 1;
    let duration_s = model.0.clips[clip].duration_s;
    Ok((play.control.start(clip as u32, duration_s, play.first_phase()?, now_ns), play.control))
}

fn has_stopped(playback: &CharacterPlayback, now_ns: u64) -> bool {
    now_ns >= join(playback.stop_at)
}

pub(super) fn fixed_phase_at(playback: &CharacterPlayback, now_ns: u64) -> u32 {
    match (has_stopped(playback, now_ns), join(playback.rate)) {
        (true, rate) if (rate as i64) < 0 => 0,
        (true, _) => u32::MAX,
        (false, rate) => playback.offset.wrapping_add(travelled(rate, now_ns)),
    }
}

/// The phase at `now_ns`, from 0 to 1 with both included.
pub(super) fn phase_at(playback: &CharacterPlayback, now_ns: u64) -> f32 {
    match fixed_phase_at(playback, now_ns) {
        u32::MAX => 1.0,
        phase => (phase >> 8) as f32 / 16_777_216.0,
    }
}

//! Playing clips

use std::ptr::null;

use throng::curve::Easing;
use throng::{Model, Play};

use super::state::model_of;
use crate::boundary::prelude::*;

/// How to play a clip.
#[repr(C)]
pub struct ThrongPlay {
    /// Its name.
    pub clip: In<c_char>,
    /// A negative one plays backwards. Default 1.
    pub speed: f32,
    /// How long it cross-fades from the clip before it.
    pub fade_s: f32,
    /// Holds the last pose instead of looping.
    pub once: Raw<bool>,
    pub paused: Raw<bool>,
}

/// What a character is playing.
#[repr(C)]
pub struct ThrongPlayback {
    pub struct_size: usize,
    /// Null in the rest pose.
    pub clip: *const c_char,
    pub time_s: f32,
    pub speed: f32,
    pub looping: bool,
    pub paused: bool,
    /// Whether a clip that plays once has reached its end.
    pub finished: bool,
}

impl ThrongPlay {
    pub(super) fn of(&self, model: &Model) -> Result<Play> {
        let mut play = Play::new(model.clip(self.clip.text("clip")?)?);
        play = self.speed.apply(play, Play::speed);
        play = self.fade_s.apply(play, |play, fade_s| play.fade(fade_s, Easing::QuadInOut));
        play = if self.once.get() { play.once() } else { play };
        Ok(if self.paused.get() { play.paused() } else { play })
    }
}

/// One for each character, or none.
pub(super) struct Phases<'a>(pub &'a [f32]);

impl Phases<'_> {
    pub fn at(&self, index: usize) -> f32 {
        self.0.get(index).copied().unwrap_or(0.0)
    }

    /// Without a phase, a clip that plays backwards starts at its end.
    pub fn apply(&self, play: Play, index: usize) -> Play {
        self.0.get(index).map_or(play, |&phase| play.phase(phase))
    }
}

/// Plays a clip in place of whatever was playing. `phases` has a start from 0 to 1 for each character, or is null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_play(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    play: In<ThrongPlay>,
    phases: In<f32>,
) -> ThrongResult {
    call(|| {
        let (play, phases) = (play.one("play")?, Phases(phases.optional_slice(count, "phases")?));
        scene.for_each(&characters, count, |scene, id, index| -> Result {
            Ok(scene.play(id, phases.apply(play.of(model_of(scene, id)?)?, index))?)
        })
    })
}

/// Ends the clip or the graph, and returns to the rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn throng_stop(scene: ThrongScene, characters: In<ThrongCharacter>, count: usize) -> ThrongResult {
    call(|| scene.for_each(&characters, count, |scene, id, _| scene.stop(id)))
}

/// Holds the current pose, or plays on from it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_paused(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    paused: Raw<bool>,
) -> ThrongResult {
    call(|| {
        scene.for_each(&characters, count, |scene, id, _| if paused.get() { scene.pause(id) } else { scene.resume(id) })
    })
}

/// Jumps to a time in the clip.
#[unsafe(no_mangle)]
pub extern "C" fn throng_seek(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    time_s: f32,
) -> ThrongResult {
    call(|| scene.for_each(&characters, count, |scene, id, _| scene.seek(id, time_s)))
}

/// Changes the clip's speed without a jump.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_speed(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    speed: f32,
) -> ThrongResult {
    call(|| scene.for_each(&characters, count, |scene, id, _| scene.set_speed(id, speed)))
}

/// It is THRONG_RESULT_REFUSED for a character that runs a graph: see throng_query_states().
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_playback(
    scene: ThrongScene,
    character: ThrongCharacter,
    out_playback: Out<ThrongPlayback>,
) -> ThrongResult {
    call(|| {
        scene.with(|scene| {
            let (playback, model) = (scene.playback(character.into())?, model_of(scene, character.into())?);
            out_playback.sized("out_playback")?.set(ThrongPlayback {
                struct_size: size_of::<ThrongPlayback>(),
                clip: playback.clip.map_or(null(), |clip| lasting(&model.clips()[clip.index()].name)),
                time_s: playback.time_s,
                speed: playback.speed,
                looping: playback.looping,
                paused: playback.paused,
                finished: playback.finished,
            })
        })
    })
}

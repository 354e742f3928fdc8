//! Plays, pauses and seeks the clips of characters that run no graph.

use throng_shaders::layout::{JOB_ACTOR, JOB_BUILD_SHIFT, NONE, PoseJob};

use super::error::{Refusal, SceneError, require};
use super::playback::{self, Control, start_playback};
use super::{CharacterId, Play, Playback, Scene};
use crate::model::ClipId;

impl Scene {
    /// What the pose kernel needs to pose the live character in `slot` exactly.
    pub(crate) fn pose_job(&self, slot: usize) -> PoseJob {
        let (clip, time_s) = match self.characters.headers[slot].actor {
            NONE => (self.characters.playbacks[slot].clip, self.playback_at(slot).time_s),
            actor => (JOB_ACTOR | actor, 0.0),
        };
        let build = self.build_at(slot).map_or(0, |(index, _)| index as u32);
        PoseJob {
            clip: clip | build << JOB_BUILD_SHIFT,
            time_s,
            morphs: self.characters.looks[slot].morphs,
            pose: 0,
            wearer: NONE,
        }
    }

    /// Plays a clip from now on, in place of whatever was playing.
    pub fn play(&mut self, character: CharacterId, play: Play) -> Result<(), SceneError> {
        self.restart(character, Some(play))
    }

    /// Ends the clip or the graph, and returns the character to its rest pose.
    pub fn stop(&mut self, character: CharacterId) -> Result<(), SceneError> {
        self.restart(character, None)
    }

    /// Holds the current pose.
    pub fn pause(&mut self, character: CharacterId) -> Result<(), SceneError> {
        self.change_control(character, None, |control| control.paused = true)
    }

    /// Plays on from where it was paused.
    pub fn resume(&mut self, character: CharacterId) -> Result<(), SceneError> {
        self.change_control(character, None, |control| control.paused = false)
    }

    /// Jumps to a time in the clip. A looping clip wraps it, and one that plays once clamps it.
    pub fn seek(&mut self, character: CharacterId, time_s: f32) -> Result<(), SceneError> {
        require(time_s.is_finite(), "the time", "finite", time_s)?;
        self.change_control(character, Some(time_s), |_| ())
    }

    /// Changes the speed without a jump. A negative speed plays backwards.
    pub fn set_speed(&mut self, character: CharacterId, speed: f32) -> Result<(), SceneError> {
        require(speed.is_finite(), "speed", "finite", speed)?;
        self.change_control(character, None, |control| control.speed = speed)
    }

    /// Makes the clip loop, or hold its last pose.
    pub fn set_looping(&mut self, character: CharacterId, looping: bool) -> Result<(), SceneError> {
        self.change_control(character, None, |control| control.looping = looping)
    }

    /// What the character is playing, and where it is in that. It is an error if the character runs a graph.
    pub fn playback(&self, character: CharacterId) -> Result<Playback, SceneError> {
        Ok(self.playback_at(self.slot_without_graph(character)?))
    }

    /// The speed of the character's clip, whether or not it is paused.
    pub fn speed(&self, character: CharacterId) -> Result<f32, SceneError> {
        Ok(self.characters.controls[self.slot_without_graph(character)?].speed)
    }

    /// Whether the character's clip loops.
    pub fn is_looping(&self, character: CharacterId) -> Result<bool, SceneError> {
        Ok(self.characters.controls[self.slot_without_graph(character)?].looping)
    }

    /// Whether the character's clip is paused.
    pub fn is_paused(&self, character: CharacterId) -> Result<bool, SceneError> {
        Ok(self.characters.controls[self.slot_without_graph(character)?].paused)
    }

    fn playback_at(&self, slot: usize) -> Playback {
        let state = &self.characters.playbacks[slot];
        let Control { speed, looping, paused } = self.characters.controls[slot];
        let phase = playback::phase_at(state, self.clock_ns);
        let duration_s = self.duration_s(slot);
        let last_phase = if speed < 0.0 { 0.0 } else { 1.0 };
        let finished = !looping && (duration_s == 0.0 || phase == last_phase);
        let clip = (state.clip as usize).checked_sub(1).map(ClipId::new);
        Playback { clip, time_s: phase * duration_s, speed, looping, paused, finished }
    }

    /// The character's slot, or an error if a graph decides what it plays.
    fn slot_without_graph(&self, character: CharacterId) -> Result<usize, SceneError> {
        let slot = self.characters.slot(character)?;
        match self.actor(slot).graph {
            0 => Ok(slot),
            _ => Err(Refusal::RunsGraph.into()),
        }
    }

    fn duration_s(&self, slot: usize) -> f32 {
        self.model_at(slot).0.clips[self.characters.playbacks[slot].clip as usize].duration_s
    }

    /// Replaces whatever the character plays by `play`, or by the rest pose.
    fn restart(&mut self, character: CharacterId, play: Option<Play>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let (state, control) = start_playback(self.model_at(slot), play, self.clock_ns)?;
        match play {
            Some(play) if play.fade_s > 0.0 && self.actor(slot).graph == 0 => {
                self.start_fade(slot, play.fade_s, play.fade_easing)?;
            }
            _ => self.edit_actor(slot, |actor| {
                actor.graph = 0;
                actor.machine = 0;
                actor.fades = 0;
            }),
        }
        self.characters.playbacks.set(slot, state);
        self.characters.controls[slot] = control;
        Ok(())
    }

    /// Changes how the clip plays, from `time_s` or from where it is.
    fn change_control(
        &mut self,
        character: CharacterId,
        time_s: Option<f32>,
        change: impl FnOnce(&mut Control),
    ) -> Result<(), SceneError> {
        let slot = self.slot_without_graph(character)?;
        let state = self.characters.playbacks[slot];
        let duration_s = self.duration_s(slot);
        let control = &mut self.characters.controls[slot];
        change(control);
        let phase = match time_s {
            Some(time_s) if duration_s > 0.0 => control.fixed_phase(f64::from(time_s) / f64::from(duration_s)),
            _ => playback::fixed_phase_at(&state, self.clock_ns),
        };
        self.characters.playbacks.set(slot, control.start(state.clip, duration_s, phase, self.clock_ns));
        Ok(())
    }
}

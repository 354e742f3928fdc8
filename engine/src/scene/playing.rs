//! A scene's control of what each character plays.

use throng_shaders::layout::{JOB_ACTOR, NONE, PoseJob};

use super::error::{Refusal, SceneError, require};
use super::playback::{self, Control, start_playback};
use super::{CharacterId, Play, Playback, Scene};
use crate::model::ClipId;

impl Scene {
    /// What the pose kernel needs to pose the live character in `slot` exactly.
    pub(crate) fn pose_job(&self, slot: usize) -> PoseJob {
        let (look, character) = (self.characters.looks[slot], CharacterId(self.characters.handles[slot]));
        let (clip, time_s) = match self.characters.headers[slot].actor {
            NONE => {
                (self.characters.playbacks[slot].clip, self.playback(character).map_or(0.0, |playback| playback.time_s))
            }
            actor => (JOB_ACTOR | actor, 0.0),
        };
        PoseJob { clip, time_s, morphs: look.morphs }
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
        self.control(character, None, |control| control.paused = true)
    }

    /// Plays on from where it was paused.
    pub fn resume(&mut self, character: CharacterId) -> Result<(), SceneError> {
        self.control(character, None, |control| control.paused = false)
    }

    /// Jumps to a time in the clip. A looping clip wraps it, and one that plays once clamps it.
    pub fn seek(&mut self, character: CharacterId, time_s: f32) -> Result<(), SceneError> {
        require(time_s.is_finite(), "the time", "finite", time_s)?;
        self.control(character, Some(time_s), |_| ())
    }

    /// Changes the speed without a jump. A negative speed plays backwards.
    pub fn set_speed(&mut self, character: CharacterId, speed: f32) -> Result<(), SceneError> {
        require(speed.is_finite(), "speed", "finite", speed)?;
        self.control(character, None, |control| control.speed = speed)
    }

    /// Makes the clip loop, or hold its last pose.
    pub fn set_looping(&mut self, character: CharacterId, looping: bool) -> Result<(), SceneError> {
        self.control(character, None, |control| control.looping = looping)
    }

    /// What the character is playing, and where it is in that.
    pub fn playback(&self, character: CharacterId) -> Result<Playback, SceneError> {
        let slot = self.player(character)?;
        let (state, Control { speed, looping, paused }) =
            (&self.characters.playbacks[slot], self.characters.controls[slot]);
        let (phase, duration_s) = (playback::phase_at(state, self.clock_ns), self.duration_s(slot));
        let at_end = duration_s == 0.0 || phase == if speed < 0.0 { 0.0 } else { 1.0 };
        let clip = (state.clip as usize).checked_sub(1).map(ClipId::new);
        Ok(Playback { clip, time_s: phase * duration_s, speed, looping, paused, finished: !looping && at_end })
    }

    /// The slot of a character that runs no graph.
    fn player(&self, character: CharacterId) -> Result<usize, SceneError> {
        let slot = self.characters.slot(character)?;
        match self.actor(slot).graph {
            0 => Ok(slot),
            _ => Err(Refusal::RunsGraph.into()),
        }
    }

    fn duration_s(&self, slot: usize) -> f32 {
        self.model_at(slot).0.clips[self.characters.playbacks[slot].clip as usize].duration_s
    }

    fn restart(&mut self, character: CharacterId, play: Option<Play>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let (state, control) = start_playback(self.model_at(slot), play, self.clock_ns)?;
        match play.map(|play| play.fade).filter(|&(duration_s, _)| duration_s > 0.0 && self.actor(slot).graph == 0) {
            Some((duration_s, easing)) => self.fade_out(character, slot, duration_s, easing)?,
            None => self.edit_actor(slot, |actor| (actor.graph, actor.machine, actor.fades) = (0, 0, 0)),
        }
        self.characters.playbacks.set(slot, state);
        self.characters.controls[slot] = control;
        Ok(())
    }

    /// Changes how the clip plays, from `time_s` or from where it is.
    fn control(
        &mut self,
        character: CharacterId,
        time_s: Option<f32>,
        change: impl FnOnce(&mut Control),
    ) -> Result<(), SceneError> {
        let slot = self.player(character)?;
        let (state, duration_s) = (self.characters.playbacks[slot], self.duration_s(slot));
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

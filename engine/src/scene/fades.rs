//! Cross-fades between the clips that the host plays. Like a playback, each is a function of the clock.

use std::cmp::Reverse;

use throng_shaders::layout::{CharacterPlayback, Fade, MAX_SAMPLES, NONE};

use super::playback::{join, phase_at};
use super::{CharacterId, Scene, SceneError};
use crate::animation::blend::Sample;
use crate::animation::curve::{Easing, fade_weight};

fn end_ns(fade: &Fade) -> u64 {
    join(fade.start).saturating_add(fade.duration_ns.ceil() as u64)
}

impl Scene {
    /// Those that still show, from the newest.
    fn fades(&self, slot: usize) -> Vec<Fade> {
        let (arena, at) = (&self.actors.arena, self.actor(slot).fades);
        let all = if at == 0 { Vec::new() } else { arena.read_array(at + 1, arena.words.get(at as usize) as usize) };
        all.into_iter().take_while(|fade| end_ns(fade) > self.clock_ns).collect()
    }

    /// Keeps what the character plays now, to fade from it to what it plays next.
    pub(super) fn fade_out(
        &mut self,
        character: CharacterId,
        slot: usize,
        duration_s: f32,
        easing: Easing,
    ) -> Result<(), SceneError> {
        let CharacterPlayback { rate, stop_at, offset, clip } = self.characters.playbacks[slot];
        let fade = Fade {
            rate,
            stop_at,
            offset,
            clip,
            start: self.clock_words(),
            duration_ns: duration_s * 1e9,
            easing: easing as u32,
        };
        // The oldest of so many has next to no weight left.
        let fades: Vec<_> = [fade].into_iter().chain(self.fades(slot)).take(MAX_SAMPLES as usize - 1).collect();
        self.check_actor_room(size_of_val(&fades[..]))?;
        let at = self.actors.arena.add(&[&[fades.len() as u32], bytemuck::cast_slice(&fades)].concat());
        self.edit_actor(slot, |actor| actor.fades = at);
        self.fade_ends.push(Reverse((end_ns(&fade), character)));
        Ok(())
    }

    /// Makes plain characters again of those whose fades are over.
    pub(super) fn end_fades(&mut self) {
        while let Some(&Reverse((_, character))) =
            self.fade_ends.peek().filter(|Reverse((end_ns, _))| *end_ns <= self.clock_ns)
        {
            self.fade_ends.pop();
            if let Some(slot) = self.characters.slot(character).ok().filter(|&slot| self.fades(slot).is_empty()) {
                self.edit_actor(slot, |actor| actor.fades = 0);
            }
        }
    }

    /// The clips that a character without a graph plays now. Twin of `begin_playback` in `deform/pose/blend.glsl`.
    pub(super) fn samples(&self, slot: usize) -> Vec<Sample> {
        let sample = |playback: CharacterPlayback, weight| Sample {
            clip: playback.clip,
            reference: NONE,
            phase: phase_at(&playback, self.clock_ns),
            weight,
        };
        let (mut samples, mut playback, mut left) = (Vec::new(), self.characters.playbacks[slot], 1.0);
        for Fade { rate, stop_at, offset, clip, start, duration_ns, easing } in self.fades(slot) {
            let share = left * fade_weight(easing, (self.clock_ns - join(start)) as f32, duration_ns);
            samples.push(sample(playback, share));
            (playback, left) = (CharacterPlayback { rate, stop_at, offset, clip }, left - share);
        }
        samples.push(sample(playback, left));
        samples
    }
}

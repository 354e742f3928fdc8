//! Cross-fades between the clips that the host plays. Like a playback, each is a function of the clock.

use std::cmp::Reverse;

use throng_shaders::layout::{CharacterPlayback, Fade, MAX_SAMPLES, NONE};

use super::playback::{join, phase_at};
use super::workspace::WorkspaceShape;
use super::{Scene, SceneError};
use crate::animation::blend::Sample;
use crate::animation::curve::{Easing, fade_weight};

fn end_ns(fade: &Fade) -> u64 {
    join(fade.start).saturating_add(fade.duration_ns.ceil() as u64)
}

/// The playback that a fade fades out.
fn outgoing(&Fade { rate, stop_at, offset, clip, .. }: &Fade) -> CharacterPlayback {
    CharacterPlayback { rate, stop_at, offset, clip }
}

impl Scene {
    /// The character's fades that still affect its pose, from the newest. One that has ended covers all older ones.
    fn active_fades(&self, slot: usize) -> Vec<Fade> {
        let offset = self.actor(slot).fades;
        if offset == 0 {
            return Vec::new();
        }
        // The block holds a count, and then the fades.
        let count = self.actors.arena.words.get(offset as usize);
        let all = self.actors.arena.read_array(offset + 1, count as usize);
        all.into_iter().take_while(|fade| end_ns(fade) > self.clock_ns).collect()
    }

    /// Keeps what the character plays now, to fade from it to what it plays next.
    pub(super) fn start_fade(&mut self, slot: usize, duration_s: f32, easing: Easing) -> Result<(), SceneError> {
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
        let mut fades = self.active_fades(slot);
        fades.insert(0, fade);
        // The new clip takes one sample. Of so many fades, the oldest has next to no weight left.
        fades.truncate(MAX_SAMPLES as usize - 1);
        self.grow_workspace(slot, WorkspaceShape::of_fades(fades.len()));
        self.check_actor_room(size_of_val(&fades[..]))?;
        let block = self.actors.arena.add(&[&[fades.len() as u32], bytemuck::cast_slice(&fades)].concat());
        self.edit_actor(slot, |actor| actor.fades = block);
        self.fade_ends.push(Reverse((end_ns(&fade), self.characters.id_at(slot))));
        Ok(())
    }

    /// Frees the fades of the characters whose fades are all over, so that those can cease to be actors.
    pub(super) fn end_fades(&mut self) {
        while let Some(&Reverse((end_ns, character))) = self.fade_ends.peek() {
            if end_ns > self.clock_ns {
                break;
            }
            self.fade_ends.pop();
            let Ok(slot) = self.characters.slot(character) else { continue };
            if self.active_fades(slot).is_empty() {
                self.edit_actor(slot, |actor| actor.fades = 0);
            }
        }
    }

    /// The weighted clips that a character without a graph plays now. This is the CPU reference for `begin_playback` in
    /// `deform/pose/blend.glsl`.
    pub(super) fn samples(&self, slot: usize) -> Vec<Sample> {
        let sample = |playback: CharacterPlayback, weight| Sample {
            clip: playback.clip,
            reference: NONE,
            phase: phase_at(&playback, self.clock_ns),
            weight,
        };
        let mut samples = Vec::new();
        let mut playback = self.characters.playbacks[slot];
        let mut weight_left = 1.0;
        for fade in self.active_fades(slot) {
            let elapsed_ns = (self.clock_ns - join(fade.start)) as f32;
            let weight = weight_left * fade_weight(fade.easing, elapsed_ns, fade.duration_ns);
            samples.push(sample(playback, weight));
            playback = outgoing(&fade);
            weight_left -= weight;
        }
        samples.push(sample(playback, weight_left));
        samples
    }
}

//! A model's size, colours and clips in a crowd.

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::model::{Clip, ClipId};
use throng::{Model, Play, Spawn, Transform};

use crate::commands::dice::Dice;
use crate::commands::{human_scale, wardrobe};
use crate::extent::Extent;
use crate::load::find_clip;

/// Words in the names of clips that suit a crowd, and how often each is played.
const ACTIVITIES: [(&str, usize); 9] = [
    ("walk", 6),
    ("idle", 4),
    ("wave", 4),
    ("run", 2),
    ("jog", 2),
    ("dance", 2),
    ("cheer", 2),
    ("sprint", 1),
    ("jump", 1),
];

/// How one model takes part.
pub struct Role {
    clips: Vec<ClipId>,
    /// Its length or its width, whichever is greater.
    pub footprint_m: f32,
    /// The point of the model that stands on its place.
    pub foot: Vec3,
    pub scale: f32,
    /// Full for a model that says which of its materials are clothes, and faint for one that takes a tint all over.
    tint_strength: f32,
}

/// The clip with the shortest name that mentions `word`.
pub fn clip_about(model: &Model, word: &str) -> Option<ClipId> {
    let mention = |clip: &Clip| clip.duration_s() > 0.0 && clip.name.to_lowercase().contains(word);
    let mentions = model.clips().iter().enumerate().filter(|(_, clip)| mention(clip));
    mentions.min_by_key(|(_, clip)| clip.name.len()).map(|(index, _)| ClipId::new(index))
}

/// Each activity's clip, as often as it is played; or else every clip.
fn repertoire(model: &Model) -> Vec<ClipId> {
    let named =
        ACTIVITIES.iter().filter_map(|&(word, times)| Some(std::iter::repeat_n(clip_about(model, word)?, times)));
    let moving = model.clips().iter().enumerate().filter(|(_, clip)| clip.duration_s() > 0.0);
    Some(named.flatten().collect::<Vec<_>>())
        .filter(|clips| !clips.is_empty())
        .unwrap_or_else(|| moving.map(|(index, _)| ClipId::new(index)).collect())
}

impl Role {
    pub fn new(model: &Model, clip: Option<&str>) -> Result<Self> {
        let clips = clip.map_or_else(|| Ok(repertoire(model)), |clip| find_clip(model, clip).map(|clip| vec![clip]))?;
        let moments = Extent::through(model, clips.first().copied());
        let (extent, lowest) =
            (Extent::typical(&moments), moments.iter().map(|moment| moment.low.y).fold(f32::MAX, f32::min));
        let (scale, foot) = (human_scale(model, extent)?, moments[0].foot().with_y(lowest));
        let has_clothes = model.materials().iter().any(|material| material.tint_weight < 1.0);
        let footprint_m = extent.size().with_y(0.0).max_element() * scale;
        Ok(Self { clips, footprint_m, foot, scale, tint_strength: if has_clothes { 1.0 } else { 0.3 } })
    }

    pub fn spawn(&self, place: Vec3, dice: &mut Dice) -> Spawn {
        let (rotation, scale) =
            (Quat::from_rotation_y(dice.within(0.9) + dice.within(0.5)), self.scale * (1.0 + dice.within(0.07)));
        let transform = Transform::at(place - rotation * self.foot * scale).with_rotation(rotation).with_scale(scale);
        let spawn = Spawn::new(transform)
            .tinted(Vec3::ONE.lerp(wardrobe::clothes(dice), self.tint_strength).clamp(Vec3::ZERO, Vec3::ONE));
        let play = dice.pick(&self.clips).map(|clip| Play::new(clip).phase(dice.roll()).speed(1.0 + dice.within(0.12)));
        play.map_or(spawn, |play| spawn.playing(play))
    }
}

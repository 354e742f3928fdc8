//! A model's size, colours and clips in a crowd.

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::model::{Clip, ClipId};
use throng::{CharacterId, Model, Play, Scene, Spawn, Transform};

use super::formation::Place;
use super::{floor, showcase};
use crate::desc::{At, CrowdDesc, Formation, ModelDesc, require};
use crate::extent::Extent;
use crate::library::{Loaded, find_clip};
use crate::random::Rng;
use crate::stage::{human_scale, tints};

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

/// The floor is found from at most this many of a crowd's clips.
const MEASURED_CLIPS: usize = 4;

/// Up to this many clips from other files are all played. More are a library, of which the activities are chosen.
const FEW_CLIPS: usize = 8;

/// What carries a character over the ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Travel {
    /// Its clips, as they were made.
    InClips,
    /// Its graph or its steering, with the clips played on the spot.
    AsRootMotion,
}

/// One model as a crowd uses it: its size, its clips and how it is tinted.
pub struct CrowdModel<'a> {
    pub model: &'a Model,
    pub travel: Travel,
    /// The clips that the description added to the model's own, which the crowd is to show.
    pub added_clips: Vec<ClipId>,
    /// Each character starts with a random one of these.
    clips: Vec<ClipId>,
    /// Whether the description asks for `clips` to be played on the spot.
    pub has_chosen_clips: bool,
    pub size_m: Vec3,
    /// The point of the model that stands on its place.
    pub foot: Vec3,
    pub scale: f32,
    /// Full for a model that says which of its materials are clothes, faint for one that takes a tint all over, and
    /// none for one whose wardrobe has palettes.
    tint_strength: f32,
}

/// All but the empty ones, such as the first take of many FBX files.
pub fn all_clips(model: &Model) -> Vec<ClipId> {
    (0..model.clips().len()).filter(|&clip| !model.clips()[clip].tracks.is_empty()).map(ClipId::new).collect()
}

/// The one `among` the model's clips with the shortest name that mentions `word`.
pub fn clip_about(model: &Model, among: &[ClipId], word: &str) -> Option<ClipId> {
    let mention = |clip: &Clip| clip.duration_s() > 0.0 && clip.name.to_lowercase().contains(word);
    let mentions = among.iter().copied().filter(|clip| mention(&model.clips()[clip.index()]));
    mentions.min_by_key(|clip| model.clips()[clip.index()].name.len())
}

/// The clips `among` the model's that are named as `name` is, but for a number at the end: `Walk2` and `Walk_03` for `Walk`.
pub fn variants_of(model: &Model, among: &[ClipId], name: &str) -> Vec<ClipId> {
    let stem = |name: &str| {
        name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches([' ', '_', '-', '.']).to_lowercase()
    };
    let is_variant = |clip: &Clip| clip.name != name && stem(&clip.name) == stem(name) && clip.duration_s() > 0.0;
    among.iter().copied().filter(|clip| is_variant(&model.clips()[clip.index()])).take(FEW_CLIPS).collect()
}

/// Each activity's clip `among` these, repeated by its weight. If none is found, every clip that has a duration.
fn weighted_clips(model: &Model, among: &[ClipId]) -> Vec<ClipId> {
    let repeated = |&(word, times)| Some(std::iter::repeat_n(clip_about(model, among, word)?, times));
    let named: Vec<_> = ACTIVITIES.iter().filter_map(repeated).flatten().collect();
    let lasting = among.iter().copied().filter(|clip| model.clips()[clip.index()].duration_s() > 0.0);
    if named.is_empty() { lasting.collect() } else { named }
}

/// What a crowd plays if it names no clip.
fn default_clips(model: &Model, added_clips: &[ClipId], is_showcase: bool) -> Vec<ClipId> {
    let among = if added_clips.is_empty() { all_clips(model) } else { added_clips.to_vec() };
    if is_showcase {
        Vec::from_iter(among.first().copied())
    } else if (1..=FEW_CLIPS).contains(&added_clips.len()) {
        among
    } else {
        weighted_clips(model, &among)
    }
}

/// The model's typical box, and that box where it stands at the start of its first clip.
fn measure(model: &Model, clips: &[ClipId]) -> (Extent, Extent) {
    let mut samples = Extent::through(model, clips.first().copied());
    let typical = Extent::typical(&samples);
    let start = samples[0];
    let mut distinct = clips.to_vec();
    distinct.dedup();
    for &clip in distinct.iter().take(MEASURED_CLIPS).skip(1) {
        samples.extend(Extent::through(model, Some(clip)));
    }
    (typical, typical.stood_at(start.foot().with_y(floor::level(model, &samples))))
}

impl<'a> CrowdModel<'a> {
    pub fn new(name: &str, loaded: &'a Loaded, travel: Travel, desc: &ModelDesc, crowd: &CrowdDesc) -> Result<Self> {
        let model = if travel == Travel::AsRootMotion { loaded.rooted() } else { loaded.model() };
        // A `motion` makes the model's last clip.
        let added_clips =
            if desc.motion.is_some() { vec![ClipId::new(model.clips().len() - 1)] } else { loaded.added_clips() };
        let mut clips =
            crowd.clips.iter().map(|clip| find_clip(model, clip)).collect::<Result<Vec<_>>>().at(&["clips"])?;
        let has_chosen_clips = !clips.is_empty() || desc.motion.as_ref().is_some_and(|motion| motion.in_place);
        let is_showcase = crowd.formation == Formation::Showcase {};
        if clips.is_empty() {
            clips = default_clips(model, &added_clips, is_showcase);
        }
        let (typical, room) = if is_showcase {
            showcase::measure(model, clips.first().copied(), desc.motion.as_ref())
        } else {
            measure(model, &clips)
        };
        let given = desc.scale.or(desc.file.is_none().then_some(1.0));
        let scale = given.map_or_else(|| human_scale(model, typical), Ok)?;
        require(scale.is_normal() && scale > 0.0, "scale", "positive", scale).at_top(&["models", name])?;
        // A hair above the floor, which a flat model would otherwise fight with.
        let foot = if given.is_some() { Vec3::ZERO } else { room.foot() - Vec3::Y * 0.002 / scale };
        let has_clothes = model.materials().iter().any(|material| material.tint_weight < 1.0) || desc.file.is_none();
        let size_m = room.size() * scale;
        let has_palettes = model.wardrobe().is_some_and(|it| it.slots().iter().any(|slot| !slot.materials.is_empty()));
        let tint_strength = match (has_palettes, has_clothes) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => 0.3,
        };
        Ok(Self { model, travel, added_clips, clips, has_chosen_clips, size_m, foot, scale, tint_strength })
    }

    /// A place that `has_own_facing`, as a seat does, keeps it exactly in a crowd that varies.
    pub fn spawn(&self, place: Place, has_own_facing: bool, crowd: &CrowdDesc, rng: &mut Rng) -> Spawn {
        let spread = if crowd.vary { 1.0 } else { 0.0 };
        let unrest = if crowd.formation.is_drilled() { 0.05 * spread } else { spread };
        let askew_rad = unrest * (rng.within(0.9) + rng.within(0.5));
        let rotation = Quat::from_rotation_y(place.facing_rad + if has_own_facing { 0.0 } else { askew_rad });
        // A wardrobe's bodies have heights of their own, so it takes only enough to tell apart those of one build.
        let has_builds = self.model.wardrobe().is_some_and(|it| it.slots().iter().any(|slot| slot.name == "build"));
        let scale = self.scale * (1.0 + spread * rng.within(if has_builds { 0.02 } else { 0.07 }));
        // A level, and a table of paths, know a character by its origin.
        let foot = if crowd.takes_orders() || crowd.places.is_some() { self.foot * Vec3::Y } else { self.foot };
        let transform =
            Transform::at(place.position - rotation * foot * scale).with_rotation(rotation).with_scale(scale);
        let own_tint = Vec3::ONE.lerp(tints::clothes(rng), spread * self.tint_strength).clamp(Vec3::ZERO, Vec3::ONE);
        let spawn = Spawn::new(transform).tinted(crowd.tint.unwrap_or(own_tint));
        let play = rng
            .pick(&self.clips)
            .map(|clip| Play::new(clip).phase(spread * rng.unit()).speed(1.0 + spread * rng.within(0.12)));
        play.map_or(spawn, |play| spawn.playing(play))
    }

    /// Scales the model's own lights on these characters along with the characters.
    pub fn scale_lights(&self, scene: &mut Scene, characters: &[CharacterId]) -> Result<()> {
        if self.model.lights().is_empty() {
            return Ok(());
        }
        characters.iter().try_for_each(|&character| scale_lights(scene, character, self.scale))
    }
}

/// Makes the lights of a character that has been scaled light it as they did before.
fn scale_lights(scene: &mut Scene, character: CharacterId, scale: f32) -> Result<()> {
    for id in scene.lights_of(character)?.to_vec() {
        let mut light = scene.light(id)?;
        if light.kind != throng::model::LightKind::Directional {
            let brightest = 1e11 / light.color.max_element().max(1.0);
            light.intensity = (light.intensity * scale * scale).min(brightest);
            light.range_m = light.range_m.map(|range_m| range_m * scale);
            scene.set_light(id, light)?;
        }
    }
    Ok(())
}

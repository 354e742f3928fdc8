//! `crowd`: the stress test.

use anyhow::Result;
use throng::glam::{Quat, Vec3, Vec4, vec3};
use throng::model::ClipId;
use throng::{DeviceInfo, DeviceKind, Emitter, Model, Play, PreparedModel, Scene, Spawn, Transform};

use super::{add_model, floor, human_scale};
use crate::cli::CrowdArgs;
use crate::extent::Extent;
use crate::load::{Loads, find_clip};
use crate::run::{Orbit, Show};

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
/// sRGB.
const CLOTHES: [u32; 12] = [
    0xd9483b, 0xee8a2f, 0xf2c641, 0x5aa84f, 0x1f9e95, 0x3d8bd9, 0x2d4a8c, 0x8159b8, 0xe272a0, 0xf1ede4, 0x48505c,
    0x8c2f39,
];
/// Each fountain's place on the ground, and its colour.
const FOUNTAINS: [(Vec3, Vec3); 3] = [
    (vec3(-7.0, 0.0, -11.0), vec3(6.0, 2.4, 0.3)),
    (vec3(9.0, 0.0, -17.0), vec3(6.0, 1.0, 0.4)),
    (vec3(-2.0, 0.0, -34.0), vec3(6.0, 3.5, 0.4)),
];
const CLEARING_M: f32 = 2.2;

/// The same numbers in 0..1 for the same seed (SplitMix64).
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f32 / (1 << 24) as f32
    }

    fn within(&mut self, reach: f32) -> f32 {
        (2.0 * self.roll() - 1.0) * reach
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get((self.roll() * from.len() as f32) as usize).copied()
    }
}

/// How one model takes part.
struct Role {
    clips: Vec<ClipId>,
    extent: Extent,
    /// The point of the model that stands on its place.
    foot: Vec3,
    scale: f32,
    /// Full for a model that says which of its materials are clothes, and faint for one that takes a tint all over.
    tint_strength: f32,
}

/// For each activity, the clip with the shortest name that mentions it, as often as it is played; or else every clip.
fn repertoire(model: &Model) -> Vec<ClipId> {
    let moving = || model.clips().iter().enumerate().filter(|(_, clip)| clip.duration_s() > 0.0);
    let named = ACTIVITIES.iter().flat_map(|&(word, times)| {
        let best = moving()
            .filter(|(_, clip)| clip.name.to_lowercase().contains(word))
            .min_by_key(|(_, clip)| clip.name.len());
        best.into_iter().flat_map(move |(index, _)| std::iter::repeat_n(ClipId::new(index), times))
    });
    Some(named.collect::<Vec<_>>())
        .filter(|clips| !clips.is_empty())
        .unwrap_or_else(|| moving().map(|(index, _)| ClipId::new(index)).collect())
}

impl Role {
    fn new(model: &Model, clip: Option<&str>) -> Result<Self> {
        let clips = clip.map_or_else(|| Ok(repertoire(model)), |clip| find_clip(model, clip).map(|clip| vec![clip]))?;
        let moments = Extent::through(model, clips.first().copied());
        let (extent, lowest) =
            (Extent::typical(&moments), moments.iter().map(|moment| moment.low.y).fold(f32::MAX, f32::min));
        let (scale, foot) = (human_scale(model, extent)?, moments[0].foot().with_y(lowest));
        let has_clothes = model.materials().iter().any(|material| material.tint_weight < 1.0);
        Ok(Self { clips, extent, foot, scale, tint_strength: if has_clothes { 1.0 } else { 0.3 } })
    }

    fn spawn(&self, place: Vec3, dice: &mut Dice) -> Spawn {
        let (rotation, scale) =
            (Quat::from_rotation_y(dice.within(0.9) + dice.within(0.5)), self.scale * (1.0 + dice.within(0.07)));
        let transform = Transform::at(place - rotation * self.foot * scale).with_rotation(rotation).with_scale(scale);
        let [_, red, green, blue] =
            dice.pick(&CLOTHES).unwrap_or_default().to_be_bytes().map(|byte| (f32::from(byte) / 255.0).powf(2.2));
        let spawn = Spawn::new(transform)
            .tinted(Vec3::ONE.lerp(vec3(red, green, blue), self.tint_strength).clamp(Vec3::ZERO, Vec3::ONE));
        let play = dice.pick(&self.clips).map(|clip| Play::new(clip).phase(dice.roll()).speed(1.0 + dice.within(0.12)));
        play.map_or(spawn, |play| spawn.playing(play))
    }
}

fn fountain(place: Vec3, color: Vec3) -> Emitter {
    let mut emitter = Emitter::at(place);
    (emitter.rate_per_s, emitter.speed_m_s, emitter.spread_rad, emitter.size_m) = (1200.0, 11.5, 0.13, 0.09);
    (emitter.start_color, emitter.end_color) = (color.extend(1.0), Vec4::new(4.0, 0.3, 0.0, 0.3));
    emitter.prewarm = true;
    emitter
}

impl Show for CrowdArgs {
    fn load(&self) -> Loads {
        Loads::start(&self.model, &self.files)
    }

    fn build(&self, scene: &mut Scene, models: &[PreparedModel], device: &DeviceInfo) -> Result<Orbit> {
        let count = self.count.unwrap_or(match device.kind {
            DeviceKind::Discrete => 100_000,
            DeviceKind::Software => 2_000,
            _ => 20_000,
        });
        let roles: Vec<_> =
            models.iter().map(|model| Role::new(model.model(), self.clip.as_deref())).collect::<Result<_>>()?;
        let footprint_m =
            roles.iter().map(|role| role.extent.size().with_y(0.0).max_element() * role.scale).fold(0.0, f32::max);
        // Rows that start at the camera's feet, shaken so that they do not show.
        let (spacing_m, across) = (1.2 + 0.45 * footprint_m, (count as f64).sqrt().ceil().max(1.0) as usize);
        let depth_m = across as f32 * spacing_m;
        let fountains = FOUNTAINS.map(|(place, color)| (place * (depth_m / 45.0).clamp(0.35, 1.0), color));
        let fountains = &fountains[..if self.no_particles { 0 } else { fountains.len() }];
        let place = |index: usize| {
            let (column, row, mut dice) = ((index % across) as f32, (index / across) as f32, Dice((index as u64) << 8));
            let place =
                vec3(column - (across - 1) as f32 / 2.0 + dice.within(0.3), 0.0, dice.within(0.3) - row) * spacing_m;
            fountains.iter().all(|(fountain, _)| fountain.distance(place) > CLEARING_M).then_some((place, dice))
        };
        if count > scene.character_limit() {
            return Err(throng::SceneError::Full { wanted: count, limit: scene.character_limit() }.into());
        }
        let mut spawns = vec![Vec::new(); roles.len()];
        for (number, (place, mut dice)) in (0..).filter_map(place).take(count).enumerate() {
            // The first few take turns, so that every model shows in a small crowd.
            let role = if number < roles.len() { number } else { (dice.roll() * roles.len() as f32) as usize };
            spawns[role].push(roles[role].spawn(place, &mut dice));
        }
        for (model, spawns) in models.iter().zip(spawns) {
            add_model(scene, model, spawns)?;
        }
        for &(place, color) in fountains {
            scene.add_emitter(fountain(place, color))?;
        }

        scene.environment.ground = Some(floor((4.0 * depth_m).max(4000.0)));
        scene.environment.shadow_distance_m = Some((1.5 * depth_m).clamp(30.0, 150.0));
        let grandeur = (depth_m / 60.0).min(1.0);
        Ok(Orbit::new(vec3(0.0, 2.0 + 2.6 * grandeur, 3.8 + 1.2 * grandeur), vec3(0.0, 1.0, -10.0 * grandeur)))
    }
}

//! Random use for a long time, under validation. It is a program of its own so that the heap is its alone.
//!
//! `THRONG_SOAK=10000` sets the number of frames.

use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use throng::effect::{Body, Emitter};
use throng::glam::{Vec3, vec3};
use throng::model::ClipId;
use throng::*;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// After each round the scene is emptied, and the memory is measured.
const ROUND: u32 = 100;

#[derive(Default)]
struct Stock {
    models: Vec<ModelId>,
    characters: Vec<CharacterId>,
    emitters: Vec<EmitterId>,
    lights: Vec<LightId>,
}

fn take<T>(dice: &mut SplitMix64, all: &mut Vec<T>) -> Option<T> {
    (!all.is_empty()).then(|| all.swap_remove(dice.random_range(0..all.len())))
}

fn place(dice: &mut SplitMix64) -> Vec3 {
    vec3(dice.random::<f32>() - 0.5, 0.0, -dice.random::<f32>()) * 30.0
}

fn load(dice: &mut SplitMix64, character: &PreparedModel) -> PreparedModel {
    let text = format!("v 0 0 0\nv 1 0 0\nv 0 {} 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n", dice.random::<f32>() + 1.0);
    let model = import::Importer::new()
        .load_bytes("shard.obj", text.as_bytes(), |_: &str| Err(std::io::ErrorKind::NotFound.into()));
    if dice.random::<bool>() { character.clone() } else { PreparedModel::new(&model.unwrap()).unwrap() }
}

impl Stock {
    fn change(
        &mut self,
        scene: &mut Scene,
        dice: &mut SplitMix64,
        character: &PreparedModel,
    ) -> Result<(), SceneError> {
        self.characters.retain(|&it| scene.contains(it));
        let (someone, model) = (self.characters.choose(dice).copied(), self.models.choose(dice).copied());
        match (dice.random_range(0..14), someone, model) {
            (0, ..) if self.models.len() < 5 => self.models.push(scene.add_model(&load(dice, character))?),
            (1, ..) if dice.random::<bool>() => {
                take(dice, &mut self.models).map_or(Ok(()), |it| scene.remove_model(it))?
            }
            (2 | 3, _, Some(model)) if self.characters.len() < 600 => {
                let plays = !scene.model(model)?.model().clips().is_empty();
                for _ in 0..dice.random_range(0..100) {
                    let spawn = Spawn::at(place(dice));
                    self.characters.push(scene.spawn(
                        model,
                        if plays { spawn.playing(Play::new(ClipId::new(dice.random_range(0..4)))) } else { spawn },
                    )?);
                }
            }
            (4, ..) => (0..dice.random_range(0..60))
                .flat_map(|_| take(dice, &mut self.characters))
                .try_for_each(|it| scene.despawn(it))?,
            (5, Some(it), _) => scene.set_position(it, place(dice))?,
            // A body cannot be steered, nor the other way round.
            (6, Some(it), _) => drop(scene.steer(it, Steering::goal(place(dice), 1.5))),
            (7, Some(it), _) => drop(scene.add_body(it, Body::default())),
            (8, Some(it), _) => drop(scene.read_transforms(&[it])?),
            (9, ..) => self.emitters.push(scene.add_emitter(Emitter::at(place(dice)))?),
            (10, ..) => take(dice, &mut self.emitters).map_or(Ok(()), |it| scene.remove_emitter(it))?,
            (11, ..) => self.lights.push(scene.add_light(Light::point(place(dice) + Vec3::Y, 5.0))?),
            (12, ..) => take(dice, &mut self.lights).map_or(Ok(()), |it| scene.remove_light(it))?,
            _ => drop(scene.pick([0, 0])),
        }
        Ok(())
    }

    fn clear(self, scene: &mut Scene) -> Result<(), SceneError> {
        self.models.into_iter().try_for_each(|it| scene.remove_model(it))?;
        self.emitters.into_iter().try_for_each(|it| scene.remove_emitter(it))?;
        self.lights.into_iter().try_for_each(|it| scene.remove_light(it))
    }
}

fn plain() -> Settings {
    let mut settings = Settings::default();
    (settings.shadow_map_size, settings.max_particles) = (256, 2048);
    settings
}

fn retune(host: &mut Headless, dice: &mut SplitMix64) {
    let settings = host.settings_mut();
    match dice.random_range(0..40) {
        0 => settings.set_quality([Quality::Plain, Quality::Low, Quality::High][dice.random_range(0..3)]),
        1 => {
            (settings.lod_error_px, settings.far_edge_px) =
                (0.5 + 2.0 * dice.random::<f32>(), 32.0 * f32::from(dice.random::<bool>()))
        }
        2 => (settings.render_scale, settings.occlusion_culling) = (0.5 + dice.random::<f32>(), dice.random::<bool>()),
        3 => {
            (settings.upload_limit_mib, settings.memory_budget_mib) =
                (dice.random::<bool>().then_some(1), dice.random_range(2..64))
        }
        4 => settings.max_particles = dice.random_range(1..4000),
        5 | 6 => return host.resize([dice.random_range(1..90), dice.random_range(1..60)]).unwrap(),
        _ => (),
    }
    settings.shadow_map_size = settings.shadow_map_size.min(256);
}

/// What the process has resident, in bytes, which includes a driver's own. Zero where that is not known.
fn resident() -> usize {
    let pages = std::fs::read_to_string("/proc/self/statm").ok().and_then(|text| text.split(' ').nth(1)?.parse().ok());
    pages.unwrap_or(0) * 4096
}

#[test]
fn random_use_is_valid_and_its_memory_stays_flat() {
    let frames = std::env::var("THRONG_SOAK").map_or(600, |frames| frames.parse().unwrap());
    let mut options = GpuOptions::default();
    options.validate = true;
    let (gpu, dice) = (Gpu::new(&options).unwrap(), &mut SplitMix64::seed_from_u64(1));
    let (log, mut host) = (gpu.validation_log(), Headless::new(&gpu, [64, 36]).unwrap());
    let model = import::Importer::new()
        .load_bytes("character", throng_assets::CHARACTER_GLB, |_: &str| Err(std::io::ErrorKind::NotFound.into()));
    let (character, mut scene) = (PreparedModel::new(&model.unwrap()).unwrap(), host.renderer().new_scene());
    let (camera, mut rests, mut seen) = (Camera::looking_at(vec3(0.0, 3.0, 4.0), Vec3::NEG_Z * 9.0), Vec::new(), 0);
    *host.settings_mut() = plain();
    for _ in 0..frames / ROUND {
        let mut stock = Stock::default();
        for _ in 0..ROUND {
            (0..3).try_for_each(|_| stock.change(&mut scene, dice, &character)).unwrap();
            retune(&mut host, dice);
            scene.advance(Duration::from_millis(dice.random_range(0..40)));
            host.draw(&mut scene, &camera).unwrap();
            seen += host.renderer().stats().visible;
        }
        stock.clear(&mut scene).unwrap();
        *host.settings_mut() = plain();
        host.resize([64, 36]).unwrap();
        (0..4).for_each(|_| host.draw(&mut scene, &camera).unwrap());
        let device = host.finish().unwrap().device_memory_bytes as usize;
        rests.push([HEAP.current_usage(), device, resident()]);
    }
    println!("heap, device and resident bytes after each round: {rests:?}");
    let (early, late) = rests.split_at(rests.len() / 2);
    let [early, late] = [early, late].map(|half| [0, 1].map(|kind| half.iter().map(|rest| rest[kind]).max().unwrap()));
    // Tables keep the room of the largest crowd so far, and the device's memory comes in blocks of 16 MiB.
    assert!(
        late[0] <= early[0] + (256 << 10) && late[1] <= early[1] + (16 << 20) && seen > 10 * frames,
        "{early:?}, {late:?}, {seen}"
    );
    drop((host, gpu));
    assert!(log.messages().is_empty(), "{}", log.messages()[0]);
}

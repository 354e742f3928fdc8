//! `bench`: a square of characters at their own phases, timed frame by frame.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::hash::BuildHasher;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use throng::glam::{Quat, Vec3, vec3};
use throng::model::{ClipId, PartId, Wardrobe};
use throng::{Camera, CharacterId, Environment, Ground, Light, ModelId, Play, Quality, Scene, Spawn, Transform};

use crate::cli::{BenchArgs, Viewpoint};
use crate::desc::{Background, ModelDesc, PERSON};
use crate::extent::Extent;
use crate::files;
use crate::library::{Library, Loaded, clip_or_first};
use crate::output::{mib, print_json};
use crate::random::Rng;
use crate::run::timing::{Timed, percentile};
use crate::run::{self, RunContext};
use crate::stage::{environment, human_scale, spawn, time_of};

const SPACING_M: f32 = 2.0;
/// The golden ratio's fraction spreads phases evenly, with no two alike.
const PHASE_STEP: f64 = 0.618_033_988_75;

/// The characters of one model.
struct Kind {
    model: ModelId,
    scale: f32,
    clip: Option<ClipId>,
    look_seed: Option<u32>,
}

impl Kind {
    fn new(scene: &mut Scene, loaded: &Loaded, args: &BenchArgs) -> Result<Self> {
        let model = loaded.model();
        let unposed = Extent::of(model.meshes().iter().flat_map(|mesh| mesh.positions.iter().copied()));
        let scale = human_scale(model, unposed.unwrap_or(Extent::UNIT))?;
        let added = loaded.added_clips().first().copied().filter(|_| args.clip.is_none());
        let clip = added.or(clip_or_first(model, args.clip.as_deref())?);
        Ok(Self { model: scene.add_model(&loaded.prepared)?, scale, clip, look_seed: args.look_seed })
    }

    /// The character at `index` in a square of `side` characters a side.
    fn spawn(&self, index: usize, side: usize) -> Spawn {
        let along = |step: usize| (step as f32 - (side - 1) as f32 / 2.0) * SPACING_M;
        let position = vec3(along(index % side), 0.0, along(index / side));
        let spawn =
            Spawn::new(Transform::at(position).with_scale(self.scale)).seeded(self.look_seed.unwrap_or(index as u32));
        let phase = (index as f64 * PHASE_STEP).fract() as f32;
        self.clip.map_or(spawn, |clip| spawn.playing(Play::new(clip).phase(phase)))
    }
}

/// Character i has model i mod M, of the M `models`.
pub(super) fn build(scene: &mut Scene, models: &[Loaded], library: &Library, args: &BenchArgs) -> Result<Camera> {
    let kinds = models.iter().map(|loaded| Kind::new(scene, loaded, args)).collect::<Result<Vec<_>>>()?;
    let side = (args.count as f64).sqrt().ceil().max(1.0) as usize;
    for (first, kind) in kinds.iter().enumerate() {
        let indices = (first..args.count).step_by(kinds.len());
        let characters = spawn(scene, kind.model, indices.clone().map(|index| kind.spawn(index, side)))?;
        if args.hide_share > 0.0 {
            let part_count = models[first].model().parts().len();
            indices
                .zip(characters)
                .try_for_each(|(index, character)| hide_parts(scene, character, index, part_count, args.hide_share))?;
        }
    }

    let width = side as f32 * SPACING_M;
    let mut camera = match args.camera {
        Viewpoint::Overview => Camera::looking_at(vec3(0.0, 0.5 * width + 2.0, 0.9 * width + 3.0), Vec3::ZERO),
        Viewpoint::Street => Camera::looking_at(vec3(0.0, 2.5, 0.5 * width + 3.0), Vec3::Y),
    };
    let far_edge_m = (vec3(0.0, 0.0, -0.5 * width) - camera.position).dot(camera.rotation * Vec3::NEG_Z);
    camera.far_m = 2.0 * far_edge_m;
    let mut background = Background {
        color: Some(Environment::default().background),
        sun_direction: vec3(-1.0, -2.0, -1.0),
        shadows_m: Some(if args.shadows { far_edge_m } else { 0.0 }),
        fog_m: Some(0.0),
        ..Background::default()
    };
    args.draw.background.overrule(&mut background);
    scene.environment = environment(&background, library, width)?;
    scene.environment.ground = Some(Ground::new(width));
    (0..args.lights).try_for_each(|index| scene.add_light(point_light(index, width)).map(drop))?;
    (0..args.spots).try_for_each(|index| scene.add_light(floodlight(index, args.spots, width)).map(drop))?;
    Ok(if args.draw.orthographic { camera.orthographic(width) } else { camera })
}

/// Hides each part of the character at `index` with a probability of `share`.
fn hide_parts(scene: &mut Scene, character: CharacterId, index: usize, part_count: usize, share: f32) -> Result<()> {
    let rng = &mut Rng::new(index as u64);
    for part in (0..part_count.min(Wardrobe::MAX_PARTS)).filter(|_| rng.unit() < share) {
        scene.set_part_hidden(character, PartId::new(part), true)?;
    }
    Ok(())
}

/// How many of the characters differ from all the others in their model, or in a choice from its wardrobe.
fn distinct_looks(models: &[Loaded], args: &BenchArgs) -> usize {
    let look_of = |index: usize| {
        let wardrobe = models[index % models.len()].model().wardrobe();
        (index % models.len(), wardrobe.map(|wardrobe| wardrobe.look(args.look_seed.unwrap_or(index as u32))))
    };
    let hasher = std::hash::RandomState::new();
    (0..args.count).map(|index| hasher.hash_one(look_of(index))).collect::<HashSet<_>>().len()
}

/// A light at the height of a hand. The R2 sequence spreads any number of them evenly over the square.
fn point_light(index: u32, width_m: f32) -> Light {
    let [x, z] = [0.754_877_666, 0.569_840_291].map(|step| (0.5 + f64::from(index) * step).fract() as f32 - 0.5);
    Light::point(vec3(x * width_m, 1.5, z * width_m), 4.0).with_range(3.0)
}

/// One of `count` spots on masts around the square. Each lights the sector at its foot, and together they reach nearly everyone.
fn floodlight(index: u32, count: u32, width_m: f32) -> Light {
    let outwards = Quat::from_rotation_y(TAU * index as f32 / count as f32) * Vec3::Z;
    let position = (0.55 * outwards + 0.45 * Vec3::Y) * width_m;
    let direction = 0.33 * width_m * outwards - position;
    Light::spot(position, direction, 0.5 * width_m * width_m, [0.35, 0.5]).with_range(1.2 * width_m).with_shadows()
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let started = Instant::now();
    args.mask.iter().try_for_each(|path| files::claim("--mask", path))?;
    let measure = |context: &RunContext, host: &mut throng::Headless| {
        context.configure(host.settings_mut(), &args.draw.look, Quality::Plain)?;
        let mut scene = host.renderer().new_scene();
        let files = if args.models.is_empty() { vec![PERSON.into()] } else { args.models.clone() };
        let describe = |file| ModelDesc { clips: args.clips.paths.clone(), ..ModelDesc::of(file) };
        let descs: Vec<_> = files.into_iter().map(describe).collect();
        let models: Vec<_> = context.wait_for(move |library| descs.iter().map(|desc| library.model(desc)).collect())?;
        let spawning = Instant::now();
        let camera = build(&mut scene, &models, &context.library, args)?;
        let spawn_s = spawning.elapsed().as_secs_f64();
        let setup_s = started.elapsed().as_secs_f64();

        let mut timed = Vec::new();
        let last = args.warmup.saturating_add(args.draw.frames.unwrap_or(30) - 1);
        for frame in 0..=last {
            let began = Instant::now();
            scene.advance(time_of(frame).saturating_sub(scene.time()));
            let time = context.capture.around(frame == last, || Timed::draw(host, &mut scene, &camera, began))?;
            if frame >= args.warmup {
                timed.push(time);
            }
        }
        if let Some(path) = &args.mask {
            files::write(path, &host.read_mask()?.to_png()?)?;
        }
        run::save_screenshot(host, &args.draw)?;
        let mut report = summarise(&timed);
        let device = host.renderer().gpu().info();
        report["device"] = json!(device.name);
        report["driver"] = json!(device.driver);
        report["count"] = json!(args.count);
        report["looks"] = json!(distinct_looks(&models, args));
        report["setup_s"] = json!(setup_s);
        report["spawn_s"] = json!(spawn_s);
        Ok(report)
    };
    print_json(&RunContext::with(&args.draw, false, |context| context.headless(|host| measure(context, host)))?)
}

pub(super) fn summarise(timed: &[Timed]) -> serde_json::Value {
    let last = &timed[timed.len() - 1].stats;
    let pass = |name: &str| {
        let times = timed.iter().flat_map(|frame| &frame.stats.passes).filter(|pass| pass.name == name);
        json!({ "name": name, "ms": percentile(times.map(|pass| pass.ms), 0.5) })
    };
    json!({
        "frame_ms_median": percentile(timed.iter().map(|frame| frame.frame_ms), 0.5),
        "frame_ms_p95": percentile(timed.iter().map(|frame| frame.frame_ms), 0.95),
        "host_ms": percentile(timed.iter().map(|frame| frame.host_ms), 0.5),
        "upload_bytes": last.upload_bytes,
        "draw_calls": last.draw_calls,
        "dispatches": last.dispatches,
        "barriers": last.barriers,
        "submissions": last.submissions,
        "visible": last.visible,
        "far": last.far,
        "between_pixels": last.between_pixels,
        "occluded": last.occluded,
        "degraded": last.degraded,
        "lights": last.lights,
        "shadowed_lights": last.shadowed_lights,
        "poses": last.poses,
        "posed_joints": last.posed_joints,
        "skinned_vertices": last.skinned_vertices,
        "triangles": last.triangles,
        "device_memory_mib": mib(last.device_memory_bytes),
        "character_bytes": last.memory.characters,
        "memory_budget_mib": mib(last.memory_budget_bytes),
        "passes": last.passes.iter().map(|time| pass(time.name)).collect::<Vec<_>>(),
    })
}

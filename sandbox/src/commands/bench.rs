//! `bench`: a square of characters at their own phases, timed frame by frame.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use throng::glam::{Vec3, vec3};
use throng::{Camera, FrameStats, Ground, Light, Play, PreparedModel, Quality, Scene, Spawn, Transform};

use super::{add_model, human_scale};
use crate::cli::{BenchArgs, Viewpoint};
use crate::extent::Extent;
use crate::load::{Loads, clip_or_first};
use crate::output::{check_folder, print_json};
use crate::run::{self, Capture};

const SPACING_M: f32 = 2.0;
/// The golden ratio's fraction spreads phases evenly, with no two alike.
const PHASE_STEP: f64 = 0.618_033_988_75;

fn build(scene: &mut Scene, prepared: &PreparedModel, args: &BenchArgs) -> Result<Camera> {
    let model = prepared.model();
    let unposed = Extent::of(model.meshes().iter().flat_map(|mesh| mesh.positions.iter().copied()));
    let scale = human_scale(model, unposed.unwrap_or(Extent::UNIT))?;
    let (clip, side) =
        (clip_or_first(model, args.clip.as_deref())?, (args.count as f64).sqrt().ceil().max(1.0) as usize);
    let spawn = |index: usize| {
        let along = |step: usize| (step as f32 - (side - 1) as f32 / 2.0) * SPACING_M;
        let spawn = Spawn::new(Transform::at(vec3(along(index % side), 0.0, along(index / side))).with_scale(scale));
        clip.map_or(spawn, |clip| spawn.playing(Play::new(clip).phase((index as f64 * PHASE_STEP).fract() as f32)))
    };
    add_model(scene, prepared, (0..args.count).map(spawn))?;

    let width = side as f32 * SPACING_M;
    let mut camera = match args.camera {
        Viewpoint::Overview => Camera::looking_at(vec3(0.0, 0.5 * width + 2.0, 0.9 * width + 3.0), Vec3::ZERO),
        Viewpoint::Street => Camera::looking_at(vec3(0.0, 2.5, 0.5 * width + 3.0), Vec3::Y),
    };
    let far_edge_m = (vec3(0.0, 0.0, -0.5 * width) - camera.position).dot(camera.rotation * Vec3::NEG_Z);
    camera.far_m = 2.0 * far_edge_m;
    scene.environment.ground = Some(Ground::new(width));
    scene.environment.sun_direction = vec3(-1.0, -2.0, -1.0);
    scene.environment.shadow_distance_m = args.shadows.then_some(far_edge_m);
    (0..args.lights).try_for_each(|index| scene.add_light(lamp(index, width)).map(drop))?;
    args.draw.look.dress(&mut scene.environment)?;
    Ok(if args.draw.look.orthographic { camera.orthographic(width) } else { camera })
}

/// At the height of a hand. Powers of the plastic number spread any count of them evenly over the square.
fn lamp(index: u32, width_m: f32) -> Light {
    let [x, z] = [0.754_877_666, 0.569_840_291].map(|step| (0.5 + f64::from(index) * step).fract() as f32 - 0.5);
    Light::point(vec3(x * width_m, 1.5, z * width_m), 4.0).with_range(3.0)
}

/// By the nearest rank.
fn percentile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    sorted.get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied().unwrap_or(0.0)
}

struct Timed {
    frame_ms: f64,
    update_ms: f64,
    stats: FrameStats,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let started = Instant::now();
    [&args.mask, &args.draw.screenshot].into_iter().flatten().try_for_each(|path| check_folder(path))?;
    if args.draw.pick.is_some() || args.draw.look.freeze_culling {
        crate::cli::wrong_call("`bench` takes neither --pick nor --freeze-culling");
    }
    let capture = Capture::new(args.draw.capture.as_deref())?;
    let report = run::with_headless(&args.draw.device, args.draw.size, |host| {
        args.draw.apply(host.settings_mut(), Quality::Plain);
        let (mut scene, models) =
            (host.renderer().new_scene(), Loads::start(args.model.as_slice(), &args.files).wait()?);
        let spawning = Instant::now();
        let camera = build(&mut scene, &models[0], args)?;
        let (spawn_s, setup_s) = (spawning.elapsed().as_secs_f64(), started.elapsed().as_secs_f64());

        let (mut timed, last) = (Vec::new(), args.warmup.saturating_add(args.draw.frames.unwrap_or(30) - 1));
        for frame in 0..=last {
            let began = Instant::now();
            run::set_clock(&mut scene, frame);
            let update_ms = began.elapsed().as_secs_f64() * 1e3;
            capture.around(frame == last, || Ok(host.draw(&mut scene, &camera)?))?;
            let stats = host.finish()?.clone();
            timed.extend((frame >= args.warmup).then(|| Timed {
                frame_ms: began.elapsed().as_secs_f64() * 1e3,
                update_ms,
                stats,
            }));
        }
        if let Some(path) = &args.mask {
            host.read_mask()?.save_png(path)?;
        }
        run::save_screenshot(host, &args.draw)?;
        let (mut report, device) = (summarise(&timed), host.renderer().gpu().info());
        let about = [("device", json!(device.name)), ("driver", json!(device.driver)), ("count", json!(args.count))];
        about
            .into_iter()
            .chain([("setup_s", json!(setup_s)), ("spawn_s", json!(spawn_s))])
            .for_each(|(key, value)| report[key] = value);
        Ok(report)
    })?;
    print_json(&report)
}

fn summarise(timed: &[Timed]) -> serde_json::Value {
    let last = &timed[timed.len() - 1].stats;
    let pass = |name: &str| {
        let times = timed.iter().flat_map(|frame| &frame.stats.passes).filter(|pass| pass.name == name);
        json!({ "name": name, "ms": percentile(times.map(|pass| pass.ms), 0.5) })
    };
    json!({
        "frame_ms_median": percentile(timed.iter().map(|frame| frame.frame_ms), 0.5),
        "frame_ms_p95": percentile(timed.iter().map(|frame| frame.frame_ms), 0.95),
        "host_ms": percentile(timed.iter().map(|frame| frame.update_ms + frame.stats.host_ms), 0.5),
        "upload_bytes": last.upload_bytes,
        "draw_calls": last.draw_calls,
        "dispatches": last.dispatches,
        "visible": last.visible,
        "far": last.far,
        "between_pixels": last.between_pixels,
        "occluded": last.occluded,
        "degraded": last.degraded,
        "lights": last.lights,
        "poses": last.poses,
        "posed_joints": last.posed_joints,
        "skinned_vertices": last.skinned_vertices,
        "triangles": last.triangles,
        "device_memory_mib": last.device_memory_bytes as f64 / f64::from(1 << 20),
        "passes": last.passes.iter().map(|time| pass(time.name)).collect::<Vec<_>>(),
    })
}

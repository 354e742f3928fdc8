//! Times Bevy on a grid of skinned, animated characters, without a window.
//! The scene and the output fields are defined in README.md.

mod baked;
mod driver;
mod options;
#[cfg(feature = "hanabi")]
mod particles;
mod report;
mod scene;
mod timing;

use std::any::TypeId;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use bevy::camera::visibility::{CascadesVisibleEntities, VisibleEntities};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::tasks::ComputeTaskPool;

use baked::BakedCrowd;
use driver::{build_app, capture, settle_pipelines, step};
use options::Options;
use report::{JsonLine, differing_pixels, percentile};
use scene::{Stage, build_stage, grow_crowd, load_model, start_clips};
use timing::{Span, observed};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The first number after `key` in a Linux status file, if there is one.
fn proc_number(path: &str, key: &str) -> Option<f64> {
    let text = std::fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// Saves a baked crowd as it is at `time_s`: white where a character is, and black elsewhere.
fn save_mask(app: &mut App, stage: &Stage, time_s: f32, path: &Path) -> Outcome<()> {
    let world = app.world_mut();
    BakedCrowd::hold_at(world, time_s);
    world.despawn(stage.ground);
    // Characters are opaque, so they alone have an alpha.
    world.insert_resource(ClearColor(Color::NONE));
    settle_pipelines(app, 3)?;
    let picture = capture(app, &stage.target, 1)?.remove(0).try_into_dynamic()?;
    let mut mask = picture.to_luma8();
    for (pixel, drawn) in mask.pixels_mut().zip(picture.to_rgba8().pixels()) {
        pixel.0 = [drawn.0[3]];
    }
    Ok(mask.save(path)?)
}

fn run() -> Outcome<()> {
    let launched = Instant::now();
    let o = Options::from_command_line()?;
    #[cfg(feature = "hanabi")]
    if let Some(count) = o.particles {
        return particles::run(&o, count);
    }
    let mut app = build_app(&o)?;
    let model = load_model(&mut app, &o)?;
    let stage = build_stage(app.world_mut(), &o);

    if o.baked {
        BakedCrowd::spawn(&mut app, &model, &o)?;
        settle_pipelines(&mut app, 5)?;
    } else {
        // Shaders take an unknown number of frames to arrive; spend those on one character.
        let mut roots = Vec::new();
        grow_crowd(&mut app, &mut roots, 1, o.side(), &model)?;
        settle_pipelines(&mut app, 5)?;
        grow_crowd(&mut app, &mut roots, o.count, o.side(), &model)?;
        start_clips(app.world_mut(), &roots, &model)?;
    }

    // Nothing else in the scene moves, so a changed pixel is a drawn, animated character.
    let pair = capture(&mut app, &stage.target, 2)?;
    let moving_pixels = differing_pixels(&pair[0], &pair[1]);
    if moving_pixels == 0 {
        return Err("two consecutive frames are identical: nothing animated was drawn".into());
    }
    settle_pipelines(&mut app, 1)?;
    let setup_s = launched.elapsed().as_secs_f64();

    for _ in 0..o.warmup {
        step(&mut app)?;
    }
    let pipelines = observed(|seen| {
        seen.closed_ms.clear();
        seen.pipelines
    });
    let mut frame_ms = (0..o.frames).map(|_| step(&mut app)).collect::<Outcome<Vec<_>>>()?;
    if observed(|seen| seen.pipelines != pipelines) {
        return Err("a pipeline was compiled during the timed frames".into());
    }
    let spans = observed(|seen| std::mem::take(&mut seen.closed_ms));
    // Median over frames of the sum of the given spans.
    let median = |parts: &[Span]| {
        let mut sums = vec![0.0; o.frames];
        for part in parts {
            let samples = spans.iter().filter(|(span, _)| span == part);
            let mut seen = 0;
            for (sum, (_, ms)) in sums.iter_mut().zip(samples) {
                *sum += ms;
                seen += 1;
            }
            sums.truncate(seen);
        }
        percentile(&mut sums, 0.5)
    };

    let lods = if o.baked { BakedCrowd::census(app.world_mut()) } else { Vec::new() };
    let world = app.world();
    let adapter = world.resource::<RenderAdapterInfo>();
    let in_view = world.get::<VisibleEntities>(stage.camera).map_or(0, |v| {
        let meshes = v.iter(TypeId::of::<Mesh3d>());
        meshes.filter(|&&mesh| mesh != stage.ground).count()
    });
    let casters: Vec<usize> = world
        .get::<CascadesVisibleEntities>(stage.light)
        .and_then(|all| all.entities.get(&stage.camera))
        .map(|cascades| cascades.iter().map(|c| c.entities.len()).collect())
        .unwrap_or_default();

    let mut line = JsonLine::default();
    line.put("engine", "bevy 0.19.1");
    line.put("count", o.count);
    line.put("camera", if o.street { "street" } else { "overview" });
    line.put("shadows", o.shadows);
    line.put("deferred", o.deferred);
    line.put("pipelined", o.pipelined);
    line.put("stock", o.stock);
    line.put("baked", o.baked);
    line.put("lods", lods);
    line.put("size", o.size.to_array());
    line.put("scale", model.scale);
    line.put("adapter", &adapter.name);
    line.put("driver", &adapter.driver_info);
    line.put("gpu_preprocessing", observed(|seen| seen.gpu_preprocessing));
    line.put("compute_threads", ComputeTaskPool::get().thread_num());
    line.put("frames", o.frames);
    line.number("frame_ms_median", percentile(&mut frame_ms, 0.5));
    line.number("frame_ms_p95", percentile(&mut frame_ms, 0.95));
    line.number("main_world_ms", median(&[Span::Main]));
    line.number("animation_ms", median(&[Span::Animation]));
    line.number("transforms_ms", median(&[Span::Transforms]));
    line.number("visibility_ms", median(&[Span::Visibility]));
    let render_world = [Span::Extract, Span::Prepare, Span::Encode];
    line.number("render_world_ms", median(&render_world));
    line.number("extract_ms", median(&[Span::Extract]));
    line.number("prepare_queue_ms", median(&[Span::Prepare]));
    line.number("encode_ms", median(&[Span::Encode]));
    line.number("submit_ms", median(&[Span::Submit]));
    line.number("device_wait_ms", median(&[Span::DeviceWait]));
    let peak_kib = proc_number("/proc/self/status", "VmHWM:");
    line.number("peak_rss_mib", peak_kib.map(|kib| kib / 1024.0));
    line.number("setup_s", setup_s);
    line.put("entities", world.entities().count_spawned());
    line.put("meshes_in_view", in_view);
    line.put("casters_per_cascade", casters);
    line.put("moving_pixels", moving_pixels);
    line.number("load_average", proc_number("/proc/loadavg", ""));
    line.print();

    if let Some(path) = &o.screenshot {
        let image = capture(&mut app, &stage.target, 1)?.remove(0);
        image.try_into_dynamic()?.to_rgb8().save(path)?;
    }
    if let Some(path) = &o.mask {
        save_mask(&mut app, &stage, (o.warmup + o.frames - 1) as f32 / 60.0, path)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(e) => {
            eprintln!("bevy-crowd: {e}");
            ExitCode::FAILURE
        }
    }
}

//! Runs a scene without a window.

use std::time::Instant;

use anyhow::{Result, anyhow};
use throng::{Headless, Hit};

use super::{Recovery, RunContext, check_interrupt, progress_bar, save_screenshot, shortfalls};
use crate::desc::SceneFile;
use crate::files;
use crate::flags::ShowArgs;
use crate::output::{escaped, grouped, shown};
use crate::stage::Stage;

/// The length of a recording whose camera has no path.
const RECORDED_FRAMES: u32 = 120;

pub fn run(file: &SceneFile, args: &ShowArgs, context: &RunContext) -> Result<()> {
    context.headless(|host| {
        let mut stage = context.stage(host, file).map_err(|error| file.explain(error))?;
        if let Some(folder) = &args.record {
            std::fs::create_dir_all(folder).map_err(|error| anyhow!("{}: {error}", shown(folder)))?;
        }
        args.save.iter().try_for_each(|path| file.clone().save(path))?;
        if let Some(warning) = stage.warning() {
            eprintln!("warning: {warning}");
        }
        host.settings_mut().debug.frozen_camera = args.freeze_culling.then(|| stage.step_back());
        let whole_path =
            file.desc.camera.end_s().map_or(RECORDED_FRAMES, |end_s| (end_s * 60.0).round().max(1.0) as u32);
        let frames = args.draw.frames.unwrap_or(if args.record.is_some() { whole_path } else { 1 });
        if args.warm_up {
            host.warm_up(&stage.scene, &host.settings().clone())?.wait()?;
        }
        let made_before = host.renderer().gpu().pipeline_counts().made;
        draw(host, &mut stage, frames, args, context)?;
        if args.warm_up {
            let counts = host.renderer().gpu().pipeline_counts();
            let later = counts.made.saturating_sub(made_before);
            eprintln!(
                "pipelines: {made_before} made ahead, {later} by frames, {} found in the cache",
                counts.from_cache
            );
        }
        save_screenshot(host, &args.draw)
    })
}

fn draw(host: &mut Headless, stage: &mut Stage, frames: u32, args: &ShowArgs, context: &RunContext) -> Result<()> {
    let started = Instant::now();
    let bar = progress_bar(frames.into(), "drawing");
    let mut picked = None;
    let mut recovery = Recovery::default();
    for frame in bar.wrap_iter(0..frames) {
        check_interrupt()?;
        stage.advance_to(frame)?;
        let is_last = frame + 1 == frames;
        loop {
            picked = args.pick.filter(|_| is_last).map(|pixel| stage.scene.pick(pixel));
            let Err(error) = draw_frame(host, stage, frame, is_last, args, context) else { break };
            eprintln!("{}", recovery.after(error, || host.reopen())?);
        }
    }
    let stats = host.finish()?.clone();
    let seconds = started.elapsed().as_secs_f64();
    let count = stage.scene.character_count();
    let device = escaped(&host.renderer().gpu().info().name);
    let effects =
        [(stats.lights, "lights"), (stats.particles, "particles")].into_iter().filter(|(count, _)| *count > 0);
    let effects: String = effects.map(|(count, what)| format!(", {} {what}", grouped(count))).collect();
    eprintln!(
        "drew {frames} frame(s) in {seconds:.2} s on {device}: {} of {count} characters visible, {} degraded{effects}",
        stats.visible, stats.degraded
    );
    for shortfall in shortfalls(&stats, stage) {
        eprintln!("warning: {shortfall}");
    }
    if let Some(hit) = picked.and_then(|picked| picked.get()?.ok().copied()) {
        eprintln!("picked {}", describe(&hit, stage));
    }
    Ok(())
}

/// Draws the scene as it stands, and waits for whatever is needed of that frame.
fn draw_frame(
    host: &mut Headless,
    stage: &mut Stage,
    frame: u32,
    is_last: bool,
    args: &ShowArgs,
    context: &RunContext,
) -> Result<()> {
    context.capture.around(is_last, || Ok(host.draw(&mut stage.scene, &stage.orbit.camera())?))?;
    if let Some(folder) = &args.record {
        files::write(&folder.join(files::frame_name(frame)), &host.read_picture()?.to_png()?)?;
    } else if is_last || stage.reads_back() {
        host.finish()?;
    }
    Ok(())
}

/// Says what a pick has found, and where.
pub fn describe(hit: &Option<Hit>, stage: &Stage) -> String {
    let Some(hit) = hit else { return "nothing".to_owned() };
    let model = hit.character(&stage.scene).and_then(|character| stage.scene.model_of(character).ok());
    format!("{} at {:.2}", model.map_or("the ground".into(), |model| stage.name_of(model)), hit.position())
}

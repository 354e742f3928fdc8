//! Runs a scene without a window.

use std::time::{Duration, Instant};

use anyhow::Result;
use throng::{Headless, Hit};

use super::figures::Figures;
use super::{Recording, Recovery, RunContext, check_interrupt, progress_bar, save_screenshot, shortfalls};
use crate::desc::{SceneDesc, SceneFile};
use crate::flags::ShowArgs;
use crate::output::{escaped, grouped};
use crate::stage::Stage;

/// The length of a recording whose camera has no path.
const RECORDED_S: f64 = 2.0;
/// Particles, bodies and cloth catch up on at most 8 ticks in a frame, and this spans no more however it falls among them.
const LONGEST_STEP: Duration = Duration::from_millis(125);

pub fn run(file: &SceneFile, args: &ShowArgs, context: &RunContext) -> Result<()> {
    context.headless(|host| {
        let mut stage = context.stage(host, file).map_err(|error| file.explain(error))?;
        args.save.iter().try_for_each(|path| file.clone().save(path))?;
        if let Some(warning) = stage.warning() {
            eprintln!("warning: {warning}");
        }
        host.settings_mut().debug.frozen_camera = args.freeze_culling.then(|| stage.step_back());
        if args.warm_up {
            host.warm_up(&stage.scene, &host.settings().clone())?.wait()?;
        }
        let made_before = host.renderer().gpu().pipeline_counts().made;
        let mut recording = Recording::start(args)?;
        let drawn = draw(host, &mut stage, recording.as_mut(), args, context);
        match recording {
            Some(recording) => recording.end(drawn)?,
            None => drawn?,
        }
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

fn frame_count(args: &ShowArgs, stage: &Stage) -> u32 {
    let recorded_s = args.record.as_ref().map(|_| stage.path_end_s().map_or(RECORDED_S, f64::from));
    args.draw.frames.or(args.seconds.or(recorded_s).map(|seconds| args.rate().frames_in(seconds))).unwrap_or(1)
}

fn draw(
    host: &mut Headless,
    stage: &mut Stage,
    mut recording: Option<&mut Recording>,
    args: &ShowArgs,
    context: &RunContext,
) -> Result<()> {
    let (frames, rate) = (frame_count(args, stage), args.rate());
    let started = Instant::now();
    let bar = progress_bar(frames.into(), "drawing");
    let mut picked = None;
    let mut figures = Figures::default();
    let mut recovery = Recovery::default();
    for frame in bar.wrap_iter(0..frames) {
        check_interrupt()?;
        advance(host, stage, rate.time_of(frame.saturating_sub(1)), rate.time_of(frame))?;
        figures.paint(stage, args.draw.size)?;
        let is_last = frame + 1 == frames;
        loop {
            picked = args.pick.filter(|_| is_last).map(|pixel| stage.scene.pick(pixel));
            let Err(error) = draw_frame(host, stage, frame, is_last, recording.as_deref_mut(), context) else { break };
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

/// Runs a scene that has just been built, without pictures, up to the time from which it is timed.
pub fn skip_to_timed_part(host: &mut Headless, stage: &mut Stage, desc: &SceneDesc) -> Result<()> {
    desc.timed_from_s.map_or(Ok(()), |from_s| advance(host, stage, Duration::ZERO, Duration::from_secs_f32(from_s)))
}

/// Moves the scene on from one frame to the next. At a low frame rate, frames without pictures run the ticks between them.
fn advance(host: &mut Headless, stage: &mut Stage, mut from: Duration, to: Duration) -> Result<()> {
    while to - from > LONGEST_STEP {
        check_interrupt()?;
        stage.advance_between(from, from + LONGEST_STEP)?;
        from += LONGEST_STEP;
        host.simulate(&mut stage.scene)?;
        host.finish()?;
    }
    stage.advance_between(from, to)
}

/// Draws the scene as it stands, and waits for whatever is needed of that frame.
fn draw_frame(
    host: &mut Headless,
    stage: &mut Stage,
    frame: u32,
    is_last: bool,
    recording: Option<&mut Recording>,
    context: &RunContext,
) -> Result<()> {
    context.capture.around(is_last, || Ok(host.draw(&mut stage.scene, &stage.orbit.camera())?))?;
    if let Some(recording) = recording {
        recording.add(frame, &host.read_picture()?)?;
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

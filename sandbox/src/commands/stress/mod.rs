//! `stress`: the largest crowd that holds a frame budget.

pub mod compare;
mod conditions;
mod destination;
mod plot;
mod report;
mod search;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use destination::Destination;
use indicatif::ProgressBar;
use report::{Report, Stop, Trial};
use search::Search;
use throng::{GpuError, Headless, RenderError, SceneError};

use super::show::crowd_scene;
use crate::cli::{MemberArgs, StressArgs};
use crate::desc::{SceneDesc, SceneFile, built_in_name, cause_of, find, has_a_key};
use crate::output::{escaped, grouped, print, shown};
use crate::run::headless::skip_to_timed_part;
use crate::run::timing::Timed;
use crate::run::{RunContext, progress_bar, save_screenshot};
use crate::stage::Stage;

const DEFAULT_SCENE: &str = "builtin:town";
const FRAMES: u32 = 60;
/// A crowd that can no longer hold the budget is still timed for this many frames.
const MIN_FRAMES: usize = 10;
const BAR_STEPS: f64 = 1000.0;

struct StressTest<'a> {
    args: &'a StressArgs,
    context: &'a RunContext<'a>,
    file: SceneFile,
    /// The one whose count is varied; `None` for all of them.
    crowd: Option<String>,
    destination: Destination,
}

fn is_out_of_room(error: &anyhow::Error) -> bool {
    let of_scene = |error: &SceneError| {
        matches!(error, SceneError::Full { .. } | SceneError::NoRoomToAnimate { .. } | SceneError::TooMany { .. })
    };
    let of_device = |error: &GpuError| matches!(error, GpuError::OutOfMemory { .. } | GpuError::TooLarge { .. });
    match cause_of(error).downcast_ref() {
        Some(RenderError::Scene(error)) => of_scene(error),
        Some(RenderError::Gpu(error)) => of_device(error),
        _ => cause_of(error).downcast_ref().is_some_and(of_scene),
    }
}

/// `None` if the flags describe the scene of `crowd`.
fn scene_of(args: &StressArgs) -> Option<&Path> {
    let has_members = args.members != MemberArgs { seed: args.members.seed, ..MemberArgs::default() };
    args.scene.as_deref().or((!has_members).then_some(Path::new(DEFAULT_SCENE)))
}

fn crowd_to_vary(args: &StressArgs, desc: &SceneDesc) -> Result<Option<String>> {
    let is_demo = scene_of(args).and_then(built_in_name).is_some();
    if args.crowd.is_none() && (is_demo || args.all_crowds) {
        // This only shows, before the work starts, that they can be varied.
        return desc.clone().set_count(0).map(|()| None);
    }
    let name = args.crowd.as_ref().or(desc.largest_crowd()).context("the scene has no crowd to vary")?;
    find(&desc.crowds, "crowd", name).map(|_| Some(name.clone()))
}

pub fn run(args: &StressArgs) -> Result<()> {
    let mut file = scene_of(args).map_or_else(|| crowd_scene(&args.members, None), SceneFile::open)?;
    args.draw.overrule(&mut file.desc);
    file.desc.seed = args.members.seed.unwrap_or(file.desc.seed);
    let crowd = crowd_to_vary(args, &file.desc)?;
    file.note_inputs()?;
    let destination = Destination::claim(args.output.as_deref())?;
    RunContext::with(&args.draw, false, |context| {
        let mut test = StressTest { args, context, file, crowd, destination };
        context.headless(|host| {
            let mut report = test.report(host)?;
            let searched = test.search(host, &mut report).map_err(|error| test.file.explain(error));
            if !report.trials.is_empty() {
                summarise(&report, test.destination.save(&report)?)?;
            }
            searched.and_then(|()| test.show(host, report.largest.unwrap_or(0)))
        })
    })
}

impl StressTest<'_> {
    fn report(&self, host: &Headless) -> Result<Report> {
        let device = host.renderer().gpu().info();
        let desc = &self.file.desc;
        let models = || Vec::from_iter(desc.models.keys().map(String::as_str)).join(", ");
        let mut look = conditions::to_json(&desc.look)?;
        if let Some(look) = look.as_object_mut() {
            look.retain(|_, value| !value.is_null() && *value != false);
        }
        let frames = self.args.draw.frames.unwrap_or(FRAMES);
        Ok(Report {
            version: report::VERSION,
            scene: scene_of(self.args)
                .and_then(Path::file_name)
                .map_or_else(models, |name| name.to_string_lossy().into()),
            device: device.name.clone(),
            driver: device.driver.clone(),
            size: self.args.draw.size,
            look,
            conditions: Some(conditions::describe(desc, self.crowd.as_deref(), self.args, frames)?),
            budget_ms: self.args.budget_ms,
            percentile: self.args.percentile,
            stopped_by: Stop::Unfinished,
            largest: None,
            limiting_pass: None,
            trials: Vec::new(),
        })
    }

    /// Saves after each trial, so that not even a crash loses any.
    fn search(&mut self, host: &mut Headless, report: &mut Report) -> Result<()> {
        let mut search = Search::default();
        let bar = progress_bar(BAR_STEPS as u64, "");
        let mut stop = Stop::Most;
        while let Some(count) = search.next(self.args.most.unwrap_or(usize::MAX)) {
            bar.set_position((search.fraction() * BAR_STEPS) as u64);
            let (holds, line) = match self.trial_with_retry(host, count, &bar) {
                Ok(trial) => {
                    let ms = trial.frame_ms;
                    let (name, longest_ms) = trial.longest();
                    let line = format!("{:8.2} ms median, {:8.2} p95; {name} takes {longest_ms:.2}", ms.p50, ms.p95);
                    let holds = trial.holds;
                    report.add(trial);
                    self.destination.save(report)?;
                    if !holds {
                        stop = Stop::Budget;
                    }
                    (holds, format!("{} {line}", if holds { "holds" } else { "fails" }))
                }
                Err(error) if count > 0 && is_out_of_room(&error) => {
                    stop = Stop::Memory;
                    (false, format!("fails: {error}"))
                }
                // Only the count differs from a scene that was built, so it is what the level or the places cannot take.
                Err(error) if search.held > Some(0) && has_a_key(&error) => {
                    stop = Stop::Scene;
                    (false, format!("fails: {error}"))
                }
                Err(error) => return Err(error),
            };
            bar.suspend(|| eprintln!("{:>10} {line}", grouped(count)));
            search.note(count, holds);
        }
        report.stopped_by = stop;
        Ok(())
    }

    fn stage(&mut self, host: &mut Headless, count: usize) -> Result<Stage> {
        let mut file = self.file.clone();
        match self.crowd.as_ref().and_then(|name| file.desc.crowds.get_mut(name)) {
            Some(crowd) => crowd.count = Some(count),
            None => file.desc.set_count(count)?,
        }
        let mut stage = self.context.stage(host, &file)?;
        // A crowd that is only partly animated would flatter the device.
        stage.lack_of_room.clone().map_or(Ok(()), Err)?;
        skip_to_timed_part(host, &mut stage, &file.desc)?;
        Ok(stage)
    }

    /// A few slow frames may be the machine's doing, and would end the search early, so they must come twice.
    fn trial_with_retry(&mut self, host: &mut Headless, count: usize, bar: &ProgressBar) -> Result<Trial> {
        let first = self.trial(host, count, bar)?;
        if first.holds || first.frame_ms.p50 > self.args.budget_ms { Ok(first) } else { self.trial(host, count, bar) }
    }

    fn trial(&mut self, host: &mut Headless, count: usize, bar: &ProgressBar) -> Result<Trial> {
        bar.set_message(format!("{:>10} building", grouped(count)));
        let mut stage = self.stage(host, count)?;
        let args = self.args;
        let mut timed = Vec::<Timed>::new();
        let frames = args.draw.frames.unwrap_or(FRAMES);
        let allowed = u64::from(frames) * u64::from(100 - args.percentile) / 100;
        let holds =
            |timed: &[Timed]| timed.iter().filter(|frame| frame.frame_ms > args.budget_ms).count() as u64 <= allowed;
        for frame in 0..args.warmup.saturating_add(frames) {
            bar.set_message(format!("{:>10} frame {frame:<4}", grouped(count)));
            let began = Instant::now();
            stage.advance_to(frame)?;
            if let Some(end_s) = stage.path_end_s() {
                stage.look_from_path(end_s * frame.saturating_sub(args.warmup) as f32 / frames as f32);
            }
            let time = Timed::draw(host, &mut stage.scene, &stage.orbit.camera(), began)?;
            if frame >= args.warmup {
                timed.push(time);
            }
            if timed.len() >= MIN_FRAMES && !holds(&timed) {
                break;
            }
        }
        Ok(Trial::of(count, holds(&timed), &timed))
    }

    /// Takes the screenshot and the capture, if they were asked for, of a crowd of `count`.
    fn show(&mut self, host: &mut Headless, count: usize) -> Result<()> {
        let draw = &self.args.draw;
        let last = self.args.warmup;
        if draw.screenshot.is_some() || draw.capture.is_some() {
            let mut stage = self.stage(host, count)?;
            for frame in 0..=last {
                stage.advance_to(frame)?;
                self.context
                    .capture
                    .around(frame == last, || Ok(host.draw(&mut stage.scene, &stage.orbit.camera())?))?;
            }
        }
        save_screenshot(host, draw)
    }
}

fn summarise(report: &Report, output: &Path) -> Result<()> {
    print(|out| {
        writeln!(out, "{} on {}.", report.summary(), escaped(&report.device))?;
        writeln!(out, "  scene: {}", escaped(&report.scene))?;
        if let Some(trial @ Trial { frame_ms: ms, .. }) = report.headline() {
            writeln!(
                out,
                "  frames: {:.2} ms median, {:.2} p90, {:.2} p95, {:.2} p99, {:.2} at most",
                ms.p50, ms.p90, ms.p95, ms.p99, ms.max
            )?;
            let (name, longest_ms) = trial.longest();
            writeln!(out, "  limiting pass: {name}, with {longest_ms:.2} ms ({:.0}%)", 100.0 * longest_ms / ms.p50)?;
            let visible = grouped(trial.visible);
            let degraded = grouped(trial.degraded);
            writeln!(
                out,
                "  {visible} visible, {degraded} degraded, {:.0} MiB on the device",
                trial.device_memory_mib
            )?;
        }
        if report.headline().is_some_and(|trial| trial.count > 0 && trial.visible == 0) {
            writeln!(out, "  warning: nobody was in view in the last frame")?;
        }
        writeln!(out, "  saved {}.json, .csv and .svg", shown(output))
    })
}

//! The standard scenes that `selftest` times.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use serde_json::{Value, json};
use throng::{DeviceKind, Headless, Quality, Shaders};

use crate::cli::{BenchArgs, Cli, Command};
use crate::commands::{bench, show};
use crate::desc::{ModelDesc, PERSON, SceneFile};
use crate::flags::{DeviceArgs, DrawArgs};
use crate::library::Library;
use crate::run::headless::skip_to_timed_part;
use crate::run::timing::Timed;
use crate::run::with_headless;
use crate::stage::{BuildTarget, Stage, time_of};

/// A scene is timed for this long, within these numbers of frames.
const TIMED: Duration = Duration::from_secs(2);
const FRAMES: std::ops::Range<usize> = 5..300;

/// How the frames of a scene are shared among views along its camera's path.
#[derive(Clone, Copy)]
struct Schedule {
    views: u32,
    /// The frames that are not timed at the start.
    warm_up: u32,
    /// Those that are not timed after each cut, when occlusion culling has no frame before to go by.
    after_cut: u32,
}

const STILL: Schedule = Schedule { views: 1, warm_up: 3, after_cut: 0 };
const ALONG_PATH: Schedule = Schedule { views: 8, warm_up: 3, after_cut: 1 };
/// A software device takes about a second for a frame of a world, and its times predict no GPU's.
const BRIEF: Schedule = Schedule { views: 3, warm_up: 1, after_cut: 0 };

pub struct StandardScene {
    pub name: &'static str,
    /// The sandbox's arguments that show or time the same.
    command: &'static str,
    /// A world is sized to suit the device. This is its count on a discrete GPU.
    full_count: Option<usize>,
}

const fn scene(name: &'static str, command: &'static str) -> StandardScene {
    StandardScene { name, command, full_count: None }
}

const fn world(name: &'static str, command: &'static str, full_count: usize) -> StandardScene {
    StandardScene { name, command, full_count: Some(full_count) }
}

impl StandardScene {
    fn command_for(&self, device: DeviceKind) -> String {
        let command = self.command;
        match (self.full_count, device) {
            (None, _) => command.to_owned(),
            (Some(count), DeviceKind::Discrete) => format!("{command} --count {count} --quality high"),
            (Some(_), DeviceKind::Software) => {
                format!("{command} --count 400 --quality plain --size 320x180 --shadow-map-size 512")
            }
            (Some(_), _) => format!("{command} --count 20000 --quality medium"),
        }
    }
}

pub const SCENES: &[StandardScene] = &[
    scene("benchmark of 300 at full detail", "bench --clip Walk --count 300 --lod-error 0"),
    scene("benchmark of 10,000 from above", "bench --clip Walk --count 10000"),
    scene("benchmark of 10,000 from the street", "bench --clip Walk --count 10000 --camera street --shadows"),
    scene("benchmark of 1,000,000 from above", "bench --clip Walk --count 1000000"),
    scene("benchmark of 100,000 steered, with every effect", "crowd --count 100000 --quality high"),
    scene("benchmark of 2,000 torches", "demo lights --quality plain"),
    world("benchmark of the town", "demo town", 100_000),
    world("benchmark of the battle", "demo battle", 100_000),
    world("benchmark of the stadium", "demo stadium", 80_000),
];

/// Its entry in the report.
pub fn time(scene: &StandardScene, device: &DeviceArgs, kind: DeviceKind, shaders: &Shaders) -> Result<Value> {
    let arguments = scene.command_for(kind);
    let command = Cli::try_parse_from(["throng-sandbox"].into_iter().chain(arguments.split(' ')))?.command;
    let flags = match &command {
        Some(Command::Bench(args)) => &args.draw,
        Some(Command::Crowd(args)) => &args.show.draw,
        Some(Command::Demo(args)) => &args.show.draw,
        _ => unreachable!("the standard scenes are of those three commands"),
    };
    let library = Library::new(&flags.files);
    let timed = with_headless(device, flags.size, |host| {
        host.settings_mut().shaders = shaders.clone();
        match &command {
            Some(Command::Bench(args)) => time_bench(host, args, &library),
            Some(Command::Crowd(args)) => {
                time_stage(host, show::crowd_scene(&args.members, args.count)?, flags, &library)
            }
            Some(Command::Demo(args)) => time_stage(host, show::demo_scene(args)?, flags, &library),
            _ => unreachable!("the standard scenes are of those three commands"),
        }
    })?;
    let mut entry = bench::summarise(&timed);
    entry["name"] = json!(scene.name);
    entry["command"] = json!(arguments);
    entry["frames"] = json!(timed.len());
    eprintln!("timed   {}: {:.2} ms", scene.name, entry["frame_ms_median"].as_f64().unwrap_or_default());
    Ok(entry)
}

fn time_bench(host: &mut Headless, args: &BenchArgs, library: &Library) -> Result<Vec<Timed>> {
    *host.settings_mut() = args.draw.look.applied_to(host.settings(), Quality::Plain)?;
    let mut scene = host.renderer().new_scene();
    let loaded = library.model(&ModelDesc::of(PERSON))?;
    let camera = bench::build(&mut scene, &[loaded], library, args)?;
    time_frames(STILL, |frame, _, began| {
        scene.advance(time_of(frame).saturating_sub(scene.time()));
        Timed::draw(host, &mut scene, &camera, began)
    })
}

fn time_stage(host: &mut Headless, mut file: SceneFile, flags: &DrawArgs, library: &Library) -> Result<Vec<Timed>> {
    flags.overrule(&mut file.desc);
    *host.settings_mut() = file.desc.look.applied_to(host.settings(), Quality::Plain)?;
    let target = BuildTarget { device: host.renderer().gpu().info().kind, aspect: flags.aspect(), is_drawn: true };
    let mut stage = Stage::build(host.renderer().new_scene(), &file.desc, library, target)?;
    // On a software device, getting there would take minutes.
    if target.device != DeviceKind::Software {
        skip_to_timed_part(host, &mut stage, &file.desc)?;
    }
    let (schedule, path_s) = match stage.path_end_s() {
        Some(path_s) if target.device == DeviceKind::Software => (BRIEF, path_s),
        Some(path_s) => (ALONG_PATH, path_s),
        None => (STILL, 0.0),
    };
    time_frames(schedule, |frame, view, began| {
        stage.advance_to(frame)?;
        stage.look_from_path(path_s * view as f32 / schedule.views as f32);
        Timed::draw(host, &mut stage.scene, &stage.orbit.camera(), began)
    })
}

/// `draw` is given the numbers of a frame and of its view, and the time at which its update began. It updates and draws it.
fn time_frames(schedule: Schedule, mut draw: impl FnMut(u32, u32, Instant) -> Result<Timed>) -> Result<Vec<Timed>> {
    let Schedule { views, warm_up, after_cut } = schedule;
    let mut frames = 0..;
    let mut draw_next = |view| draw(frames.next().unwrap_or_default(), view, Instant::now());
    let mut timed = Vec::new();
    for _ in 0..warm_up {
        draw_next(0)?;
    }
    let [fewest, most] = [FRAMES.start, FRAMES.end].map(|frames| (frames / views as usize).max(1));
    let started = Instant::now();
    while timed.len() < fewest || (timed.len() < most && started.elapsed() < TIMED / views) {
        timed.push(draw_next(0)?);
    }
    // The first view has set the number of frames for all, so that each has the same weight in the median.
    let frames_in_view = timed.len();
    for view in 1..views {
        for _ in 0..after_cut {
            draw_next(view)?;
        }
        for _ in 0..frames_in_view {
            timed.push(draw_next(view)?);
        }
    }
    Ok(timed)
}

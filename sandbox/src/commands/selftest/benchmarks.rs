//! The standard scenes that `selftest` times, with the built-in character at 1280 x 720.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use serde_json::{Value, json};
use throng::{Headless, Quality, Shaders};

use crate::cli::{Cli, Command};
use crate::commands::{bench, show};
use crate::desc::{ModelDesc, PERSON, SceneFile};
use crate::flags::{DeviceArgs, DrawArgs};
use crate::library::Library;
use crate::run::timing::Timed;
use crate::run::with_headless;
use crate::stage::{BuildTarget, Stage, time_of};

const WARM_UP_FRAMES: u32 = 3;
/// A scene is timed for this long, within these numbers of frames.
const TIMED: Duration = Duration::from_secs(2);
const FRAMES: std::ops::Range<usize> = 5..300;

pub struct StandardScene {
    pub name: &'static str,
    /// The sandbox's arguments that show or time the same.
    command: &'static str,
}

const fn scene(name: &'static str, command: &'static str) -> StandardScene {
    StandardScene { name, command }
}

pub const SCENES: &[StandardScene] = &[
    scene("benchmark of 300 at full detail", "bench --clip Walk --count 300 --lod-error 0"),
    scene("benchmark of 10,000 from above", "bench --clip Walk --count 10000"),
    scene("benchmark of 10,000 from the street", "bench --clip Walk --count 10000 --camera street --shadows"),
    scene("benchmark of 1,000,000 from above", "bench --clip Walk --count 1000000"),
    scene("benchmark of 100,000 steered, with every effect", "crowd --count 100000 --quality high"),
    scene("benchmark of 2,000 torches", "demo lights --quality plain"),
];

/// Its entry in the report.
pub fn time(scene: &StandardScene, device: &DeviceArgs, shaders: &Shaders) -> Result<Value> {
    let command = Cli::try_parse_from(["throng-sandbox"].into_iter().chain(scene.command.split(' ')))?.command;
    let library = Library::default();
    let timed = with_headless(device, [1280, 720], |host| {
        host.settings_mut().shaders = shaders.clone();
        match &command {
            Some(Command::Bench(args)) => {
                *host.settings_mut() = args.draw.look.applied_to(host.settings(), Quality::Plain)?;
                let mut scene = host.renderer().new_scene();
                let loaded = library.model(&ModelDesc::of(PERSON))?;
                let camera = bench::build(&mut scene, &[loaded], &library, args)?;
                time_frames(|frame, began| {
                    scene.advance(time_of(frame).saturating_sub(scene.time()));
                    Timed::draw(host, &mut scene, &camera, began)
                })
            }
            Some(Command::Crowd(args)) => {
                time_stage(host, show::crowd_scene(&args.members, args.count)?, &args.show.draw, &library)
            }
            Some(Command::Demo(args)) => time_stage(host, show::demo_scene(args)?, &args.show.draw, &library),
            _ => unreachable!("the standard scenes are of those three commands"),
        }
    })?;
    let mut entry = bench::summarise(&timed);
    entry["name"] = json!(scene.name);
    entry["command"] = json!(scene.command);
    entry["frames"] = json!(timed.len());
    eprintln!("timed   {}: {:.2} ms", scene.name, entry["frame_ms_median"].as_f64().unwrap_or_default());
    Ok(entry)
}

fn time_stage(host: &mut Headless, mut file: SceneFile, flags: &DrawArgs, library: &Library) -> Result<Vec<Timed>> {
    flags.overrule(&mut file.desc);
    *host.settings_mut() = file.desc.look.applied_to(host.settings(), Quality::Plain)?;
    let target = BuildTarget { device: host.renderer().gpu().info().kind, aspect: flags.aspect(), is_drawn: true };
    let mut stage = Stage::build(host.renderer().new_scene(), &file.desc, library, target)?;
    time_frames(|frame, began| {
        stage.advance_to(frame)?;
        Timed::draw(host, &mut stage.scene, &stage.orbit.camera(), began)
    })
}

/// `draw` updates and draws the frame of a number, whose update began at the given time.
fn time_frames(mut draw: impl FnMut(u32, Instant) -> Result<Timed>) -> Result<Vec<Timed>> {
    for frame in 0..WARM_UP_FRAMES {
        draw(frame, Instant::now())?;
    }
    let started = Instant::now();
    let mut timed = Vec::new();
    while timed.len() < FRAMES.start || (timed.len() < FRAMES.end && started.elapsed() < TIMED) {
        timed.push(draw(WARM_UP_FRAMES + timed.len() as u32, Instant::now())?);
    }
    Ok(timed)
}

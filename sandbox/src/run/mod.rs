//! Runs a scene, in a window or without one.

mod capture;
mod controls;
mod director;
mod window;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
pub use capture::Capture;
pub use controls::Orbit;
pub use director::{Cue, Director, Ray, Stage};
use throng::{DeviceInfo, Gpu, Headless, Hit, Pending, PreparedModel, Quality, Scene, ValidationLog};

use crate::cli::{DeviceArgs, DrawArgs};
use crate::load::Loads;

/// A command that sets up a scene to look at.
pub trait Show {
    /// Starts loading its models.
    fn load(&self) -> Loads;

    /// Fills an empty scene.
    fn build(&self, scene: &mut Scene, models: &[PreparedModel], device: &DeviceInfo) -> Result<Stage>;
}

pub fn show(show: &dyn Show, args: &DrawArgs) -> Result<()> {
    args.screenshot.iter().try_for_each(|path| crate::output::check_folder(path))?;
    let capture = Capture::new(args.capture.as_deref())?;
    if !args.headless {
        match winit::event_loop::EventLoop::new() {
            Ok(events) => return window::run(events, show, args, &capture),
            Err(_) if args.screenshot.is_some() => eprintln!("there is no display, so this runs headless"),
            Err(_) => {
                eprintln!("there is no display, so this runs headless; add --screenshot FILE.png to see a picture")
            }
        }
    }
    let loads = show.load();
    with_headless(&args.device, args.size, |host| {
        let quality = Quality::for_device(host.renderer().gpu().info().kind);
        args.apply(host.settings_mut(), quality);
        let mut scene = host.renderer().new_scene();
        let mut stage = show.build(&mut scene, &loads.wait()?, host.renderer().gpu().info())?;
        stage.dress(&args.look, &mut scene, host.settings_mut())?;
        let (frames, started, mut picked) = (args.frames.unwrap_or(1), Instant::now(), None);
        for frame in 0..frames {
            stage.advance(&mut scene, time_of(frame) - time_of(frame.saturating_sub(1)), &HashSet::new())?;
            picked = args.pick.filter(|_| frame + 1 == frames).map(|pixel| scene.pick(pixel));
            capture.around(frame + 1 == frames, || Ok(host.draw(&mut scene, &stage.orbit.camera())?))?;
            if stage.director.reads_back() {
                host.finish()?;
            }
        }
        let (stats, seconds) = (host.finish()?.clone(), started.elapsed().as_secs_f64());
        let (count, device) = (scene.character_count(), &host.renderer().gpu().info().name);
        eprintln!(
            "drew {frames} frame(s) in {seconds:.2} s on {device}: {} of {count} characters visible, {} degraded",
            stats.visible, stats.degraded
        );
        picked.and_then(|picked| describe_pick(&picked, &scene)).iter().for_each(|found| eprintln!("picked {found}"));
        save_screenshot(host, args)
    })
}

/// `None` until the answer has arrived.
fn describe_pick(picked: &Pending<Option<Hit>>, scene: &Scene) -> Option<String> {
    let Some(hit) = picked.get()?.ok()? else { return Some("nothing".to_owned()) };
    let model = hit.character(scene).and_then(|character| scene.model(scene.model_of(character).ok()?).ok());
    let what = model.map_or("the ground".into(), |prepared| crate::output::plain(prepared.model().name()));
    Some(format!("{what} at {:.2}", hit.position()))
}

/// Frame k is at k/60 s, with no rounding that adds up.
pub fn time_of(frame: u32) -> Duration {
    Duration::from_secs(frame.into()) / 60
}

pub fn set_clock(scene: &mut Scene, frame: u32) {
    scene.advance(time_of(frame).saturating_sub(scene.time()));
}

pub fn save_screenshot(host: &mut Headless, args: &DrawArgs) -> Result<()> {
    if let Some(path) = &args.screenshot {
        host.read_picture()?.save_png(path)?;
        eprintln!("saved {}", std::path::absolute(path)?.display());
    }
    Ok(())
}

/// Opens a device for `work`, closes it, and fails if validation had anything to say, leaks included.
pub fn with_headless<T>(
    device: &DeviceArgs,
    size: [u32; 2],
    work: impl FnOnce(&mut Headless) -> Result<T>,
) -> Result<T> {
    let gpu = Gpu::new(&device.options())?;
    let log = gpu.validation_log();
    let outcome = work(&mut Headless::new(&gpu, size)?)?;
    drop(gpu);
    check(&log).map(|()| outcome)
}

fn check(log: &ValidationLog) -> Result<()> {
    match log.messages().len() {
        0 => Ok(()),
        count => bail!("validation reported {count} message(s), shown above"),
    }
}

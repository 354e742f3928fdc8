//! What every command that draws needs around its frames.

#[cfg_attr(target_vendor = "apple", path = "no_capture.rs")]
mod capture;
mod figures;
pub mod headless;
mod recording;
mod recovery;
mod shortfall;
pub mod timing;
pub mod trace;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
pub use capture::Capture;
use indicatif::{ProgressBar, ProgressStyle};
pub use recording::Recording;
pub use recovery::Recovery;
pub use shortfall::shortfalls;
use throng::{Gpu, Headless, Quality, Settings, Shaders, ValidationLog};

use crate::desc::{Look, SceneFile};
use crate::files;
use crate::flags::{DeviceArgs, DrawArgs};
use crate::library::Library;
use crate::output::shown;
use crate::stage::{BuildTarget, Stage};
use crate::task::Task;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The error after Ctrl-C.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on, Ctrl-C makes [`check_interrupt`] fail. Call it once.
pub fn watch_for_interrupt() -> Result<()> {
    // A second Ctrl-C does not wait for the frame to end.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    })?;
    Ok(())
}

pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
}

/// A bar that shows only on a terminal, and clears itself.
pub fn progress_bar(steps: u64, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_message(message)
}

/// Runs `work`, which loads all that the command reads, on another thread. This one shows progress and watches for Ctrl-C.
pub fn load_with_progress<T: Send + 'static>(
    library: &Arc<Library>,
    message: &'static str,
    work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
) -> Result<T> {
    let shared = library.clone();
    let task = Task::start(move || work(&shared));
    let bar = progress_bar(1000, message);
    while !task.is_finished() {
        check_interrupt()?;
        let done = library.fraction();
        if (0.001..1.0).contains(&done) {
            bar.set_position((done * 1000.0) as u64);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    task.wait().inspect(|_| files::all_inputs_are_noted())
}

/// The flags, the loaded assets and the RenderDoc connection that a command has for as long as it runs.
pub struct RunContext<'a> {
    pub args: &'a DrawArgs,
    pub library: Arc<Library>,
    pub capture: Capture,
}

impl RunContext<'_> {
    /// Checks the flags, claims their files and runs `work`. The trace is written even if `work` fails.
    pub fn with<T>(args: &DrawArgs, renderdoc: bool, work: impl FnOnce(&RunContext) -> Result<T>) -> Result<T> {
        args.check()?;
        args.claim_files()?;
        let capture = Capture::new(args.capture.clone(), renderdoc)?;
        watch_for_interrupt()?;
        if args.trace.is_some() {
            trace::begin();
        }
        let outcome = work(&RunContext { args, library: Arc::new(Library::new(&args.files)), capture });
        let traced = args.trace.iter().try_for_each(|path| trace::save(path));
        outcome.and_then(|outcome| traced.map(|()| outcome))
    }

    pub fn headless<T>(&self, work: impl FnOnce(&mut Headless) -> Result<T>) -> Result<T> {
        with_headless(&self.args.device, self.args.size, |host| {
            self.capture.connect()?;
            host.settings_mut().shaders =
                self.args.shaders.as_deref().map_or(Ok(Shaders::default()), compile_shaders)?;
            work(host)
        })
    }

    pub fn configure(&self, settings: &mut Settings, look: &Look, default: Quality) -> Result<()> {
        *settings = look.applied_to(settings, default)?;
        Ok(())
    }

    /// See [`load_with_progress`].
    pub fn wait_for<T: Send + 'static>(&self, work: impl FnOnce(&Library) -> Result<T> + Send + 'static) -> Result<T> {
        load_with_progress(&self.library, "loading", work)
    }

    /// Gives the host the file's look, and builds its scene.
    pub fn stage(&self, host: &mut Headless, file: &SceneFile) -> Result<Stage> {
        let target =
            BuildTarget { device: host.renderer().gpu().info().kind, aspect: self.args.aspect(), is_drawn: true };
        self.configure(host.settings_mut(), &file.desc.look, Quality::for_device(target.device))?;
        let scene = host.renderer().new_scene();
        let desc = file.desc.clone();
        self.wait_for(move |library| Stage::build(scene, &desc, library, target))
    }
}

#[cfg(feature = "hot-reload")]
pub fn compile_shaders(glsl: &std::path::Path) -> Result<Shaders> {
    Ok(Shaders::compile(glsl)?)
}

#[cfg(not(feature = "hot-reload"))]
pub fn compile_shaders(_: &std::path::Path) -> Result<Shaders> {
    bail!(
        "--shaders needs a sandbox that was built with the feature hot-reload, as `scripts/run --shaders DIR` builds it"
    )
}

pub fn save_screenshot(host: &mut Headless, args: &DrawArgs) -> Result<()> {
    if let Some(path) = &args.screenshot {
        files::write(path, &host.read_picture()?.to_png()?)?;
        eprintln!("saved {}", shown(&std::path::absolute(path)?));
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
    let mut host = Headless::new(&gpu, size)?;
    drop(gpu);
    let outcome = work(&mut host)?;
    drop(host);
    check_log(&log).map(|()| outcome)
}

pub fn check_log(log: &ValidationLog) -> Result<()> {
    match log.messages().len() {
        0 => Ok(()),
        count => bail!("validation reported {count} message(s), shown above"),
    }
}

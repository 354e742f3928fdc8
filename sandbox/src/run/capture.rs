//! Capturing a frame with RenderDoc's in-application interface.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null;

use anyhow::{Context, Result, anyhow, ensure};
use renderdoc::{InputButton, OverlayBits, RenderDoc, V141};

use crate::files::{self, folder_of, unused_name};
use crate::output::shown;

/// Makes the Vulkan loader load RenderDoc's layer, if that is installed.
const ENABLE: &str = "ENABLE_VULKAN_RENDERDOC_CAPTURE";
const NOT_FOUND: &str = "RenderDoc's Vulkan layer is not installed. On Debian and Ubuntu, `sudo apt-get install renderdoccmd`; \
                         with RenderDoc's own download, `renderdoccmd vulkanlayer --register --user`. Or start this command \
                         as `renderdoccmd capture -w -d . throng-sandbox ...`";

pub struct Capture {
    api: RefCell<Option<RenderDoc<V141>>>,
    /// For the last frame.
    path: Option<PathBuf>,
    is_needed: bool,
    /// Whether RenderDoc started the sandbox, and so lists its captures where it put them.
    is_guest: bool,
}

/// Starts this command again with the layer on. A running program cannot safely change its own environment.
fn restart() -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).env(ENABLE, "1");
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1))
}

impl Capture {
    /// It comes before anything else has been done, since it may start the program again.
    pub fn new(path: Option<PathBuf>, is_wanted: bool) -> Result<Self> {
        let is_needed = is_wanted || path.is_some();
        let is_guest = RenderDoc::<V141>::new().is_ok();
        if is_needed && !is_guest && std::env::var_os(ENABLE).is_none_or(|value| value != "1") {
            restart()?;
        }
        Ok(Self { api: RefCell::default(), path, is_needed, is_guest })
    }

    /// The device is open, so RenderDoc is there by now if it ever will be.
    pub fn connect(&self) -> Result<()> {
        let mut api = RenderDoc::<V141>::new().ok();
        ensure!(api.is_some() || !self.is_needed, NOT_FOUND);
        if let Some(api) = &mut api {
            // Its own key is F12 too, and its text would lie over the panel.
            api.set_capture_keys(&[InputButton::PrtScrn]);
            api.mask_overlay_bits(OverlayBits::empty(), OverlayBits::empty());
        }
        *self.api.borrow_mut() = api;
        Ok(())
    }

    /// Runs `draw`, and captures it if it is the `last` frame and that was asked for.
    pub fn around<T>(&self, last: bool, draw: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(path) = self.path.as_deref().filter(|_| last) else { return draw() };
        let (outcome, saved) = self.take(Some(path), draw);
        outcome.and_then(|outcome| saved.map(|path| eprintln!("saved {}", shown(&path))).map(|()| outcome))
    }

    /// Runs `draw`, and captures it to this file or a new one, which the second result names.
    pub fn take<T>(&self, path: Option<&Path>, draw: impl FnOnce() -> T) -> (T, Result<PathBuf>) {
        let mut api = self.api.borrow_mut();
        let Some(api) = api.as_mut() else {
            return (
                draw(),
                Err(anyhow!("RenderDoc is not loaded: start the sandbox with --renderdoc, or from RenderDoc")),
            );
        };
        let path = path.map(Path::to_owned).or_else(|| (!self.is_guest).then(|| unused_name("throng", "rdc")));
        let Some(path) = path.map(|path| std::path::absolute(&path).unwrap_or(path)) else { return record(api, draw) };
        // RenderDoc chooses the end of its file's name and replaces whatever has that name, so it gets a folder to itself.
        let drafts = match tempfile::tempdir_in(folder_of(&path)) {
            Ok(drafts) => drafts,
            Err(error) => return (draw(), Err(anyhow!("{}: {error}", shown(&path)))),
        };
        let default_template = api.get_capture_file_path_template().to_owned();
        api.set_capture_file_path_template(drafts.path().join("draft"));
        let (outcome, draft) = record(api, draw);
        api.set_capture_file_path_template(default_template);
        let saved = draft.and_then(|draft| files::write(&path, &std::fs::read(draft)?));
        (outcome, saved.map(|()| path))
    }
}

/// Runs `draw`, and captures it to the file that RenderDoc chooses, which the second result names.
fn record<T>(api: &mut RenderDoc<V141>, draw: impl FnOnce() -> T) -> (T, Result<PathBuf>) {
    let number = api.get_num_captures();
    api.start_frame_capture(null(), null());
    let outcome = draw();
    api.end_frame_capture(null(), null());
    // The crate leaves a NUL on the name.
    let made = api.get_capture(number).map(|(made, _)| PathBuf::from(made.to_string_lossy().trim_end_matches('\0')));
    (outcome, made.context("RenderDoc captured nothing"))
}

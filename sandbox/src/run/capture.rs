//! Capturing a frame with RenderDoc's in-application interface.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::ptr::null;

use anyhow::{Result, anyhow};
use renderdoc::{RenderDoc, V141};

pub struct Capture(Option<(RefCell<RenderDoc<V141>>, PathBuf)>);

impl Capture {
    /// Without a path it captures nothing.
    pub fn new(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        let mut api = RenderDoc::<V141>::new().map_err(|_| {
            anyhow!(
                "--capture needs RenderDoc: start this command as `renderdoccmd capture -w -d . throng-sandbox ...`"
            )
        })?;
        let path = std::path::absolute(path)?;
        api.set_capture_file_path_template(path.with_extension(""));
        Ok(Self(Some((RefCell::new(api), path))))
    }

    /// Runs `draw`, and captures it if it is the `last` frame.
    pub fn around<T>(&self, last: bool, draw: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some((api, path)) = self.0.as_ref().filter(|_| last) else { return draw() };
        let mut api = api.borrow_mut();
        api.start_frame_capture(null(), null());
        let outcome = draw();
        api.end_frame_capture(null(), null());
        let captured = api.get_num_captures().checked_sub(1).and_then(|newest| api.get_capture(newest));
        let (made, _) = captured.ok_or_else(|| anyhow!("RenderDoc did not write {}", path.display()))?;
        // RenderDoc adds to the name, and the crate leaves a NUL on it.
        let made = made.to_string_lossy();
        std::fs::rename(made.trim_end_matches('\0'), path).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        eprintln!("saved {}", path.display());
        outcome
    }
}

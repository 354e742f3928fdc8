//! Takes the place of `capture.rs` where RenderDoc does not exist, and refuses.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

const NOT_HERE: &str = "RenderDoc does not run on Apple's systems; --trace shows where a frame's time goes";

pub struct Capture;

impl Capture {
    pub fn new(path: Option<PathBuf>, is_wanted: bool) -> Result<Self> {
        ensure!(path.is_none() && !is_wanted, NOT_HERE);
        Ok(Self)
    }

    pub fn connect(&self) -> Result<()> {
        Ok(())
    }

    pub fn around<T>(&self, _last: bool, draw: impl FnOnce() -> Result<T>) -> Result<T> {
        draw()
    }

    pub fn take<T>(&self, _path: Option<&Path>, draw: impl FnOnce() -> T) -> (T, Result<PathBuf>) {
        (draw(), Err(anyhow!(NOT_HERE)))
    }
}

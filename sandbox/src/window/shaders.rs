//! Compiles the engine's GLSL again whenever it changes.

use std::path::PathBuf;

use anyhow::Result;
use throng::Shaders;

use super::watch::Watch;
use crate::run::compile_shaders;
use crate::task::Task;

pub struct ShaderWatch {
    folder: PathBuf,
    watch: Watch,
    compiling: Option<Task<Shaders>>,
}

impl ShaderWatch {
    pub fn new(folder: PathBuf) -> Self {
        let mut watch = Watch::default();
        watch.add_folders(&folder);
        Self { folder, watch, compiling: None }
    }

    /// The outcome of a compile that has just ended.
    pub fn poll(&mut self) -> Option<Result<Shaders>> {
        if self.compiling.is_none() && !self.watch.changed().is_empty() {
            let folder = self.folder.clone();
            self.watch.add_folders(&folder);
            self.compiling = Some(Task::start(move || compile_shaders(&folder)));
        }
        self.compiling.take_if(|task| task.is_finished()).map(Task::wait)
    }
}

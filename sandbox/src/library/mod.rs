//! Loads what scenes name, and keeps it, so that building a scene again is quick.

mod bones;
pub mod built_in;
mod cache;
mod hidden;
mod import;
mod loaded;
mod mannequin;
mod motion;
mod pictures;
pub mod shapes;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
pub use cache::Stamp;
use cache::{Cache, lock};
pub use import::{clip_or_first, find_clip, import, importer, with_clips};
pub use loaded::Loaded;
use throng::effect::Sprite;
use throng::graph::GraphDesc;
use throng::model::{Image, Skinning};
use throng::{Atmosphere, Model, PreparedModel, Progress, Sky};

use crate::desc::{At, ModelDesc, Script, built_in_name};
use crate::files::note_input;
use crate::output::shown;

/// Of the work on a model, the share that is importing it.
const IMPORT_SHARE: f32 = 0.25;

#[derive(Clone, PartialEq)]
pub enum SkySource {
    File(PathBuf),
    Procedural(Atmosphere),
}

/// How far the two steps of loading one model have come.
#[derive(Clone, Default)]
struct ModelProgress {
    importing: Progress,
    preparing: Progress,
}

/// The caches of loaded assets. The window's thread and those that build scenes share one.
#[derive(Default)]
pub struct Library {
    asset_root: Option<PathBuf>,
    models: Cache<ModelDesc, Loaded>,
    props: Cache<Script, Vec<PreparedModel>>,
    sprites: Cache<PathBuf, Sprite>,
    skies: Cache<SkySource, Sky>,
    /// The files that have been asked for since `take_read` was last called.
    read: Mutex<Vec<Stamp>>,
    /// One for each model of the scene that is being built.
    progress: Mutex<Vec<ModelProgress>>,
}

impl Library {
    pub fn new(asset_root: Option<PathBuf>) -> Self {
        Self { asset_root, ..Self::default() }
    }

    /// The files that have been asked for since the last call.
    pub fn take_read(&self) -> Vec<Stamp> {
        std::mem::take(&mut lock(&self.read))
    }

    /// Frees all that has not been asked for since the last sweep. Call it after a scene has been built.
    pub fn sweep(&self) {
        self.models.sweep();
        self.props.sweep();
        self.sprites.sweep();
        self.skies.sweep();
    }

    /// The share of the models' loading that is done.
    pub fn fraction(&self) -> f32 {
        let all = lock(&self.progress);
        let done = |model: &ModelProgress| {
            IMPORT_SHARE * model.importing.fraction() + (1.0 - IMPORT_SHARE) * model.preparing.fraction()
        };
        all.iter().map(done).sum::<f32>() / all.len().max(1) as f32
    }

    /// Loads these models in parallel, a few at a time.
    pub fn models(&self, descs: &[&ModelDesc]) -> Vec<Result<Loaded>> {
        lock(&self.progress).clear();
        let load = |some: &[&ModelDesc]| {
            std::thread::scope(|scope| {
                let workers: Vec<_> = some.iter().map(|desc| scope.spawn(|| self.model(desc))).collect();
                Vec::from_iter(
                    workers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
                )
            })
        };
        descs.chunks(8).flat_map(load).collect()
    }

    pub fn model(&self, desc: &ModelDesc) -> Result<Loaded> {
        let key = ModelDesc { scale: None, ..desc.clone() };
        self.models.get(key, &self.read, |files| {
            let progress = ModelProgress::default();
            lock(&self.progress).push(progress.clone());
            let importer = importer(self.asset_root.as_deref()).progress(progress.importing);
            let mut open = |path: &Path| {
                if let Some(name) = built_in_name(path) {
                    return built_in::model(name);
                }
                files.push(Stamp::of(path));
                let model = import(path, &importer)?;
                files.extend(model.side_files().iter().map(|side_file| Stamp::of(side_file)));
                Ok(model)
            };
            let mut model = match (&desc.file, &desc.pieces[..]) {
                (Some(path), []) => open(path).at(&["file"])?,
                (None, [_, ..]) => shapes::of_pieces(&desc.pieces).at(&["pieces"])?,
                _ => bail!("a model needs either a `file` or `pieces`"),
            };
            let own_clips = model.clips().len();
            model = with_clips(model, &desc.clips, &mut open).at(&["clips"])?;
            if let Some(motion) = &desc.motion {
                let source = motion.file.as_deref().map(open).transpose().at(&["motion", "file"])?;
                model = motion::apply(motion, &model, source.as_ref()).at(&["motion"])?;
            }
            if model.parts().is_empty() {
                model = bones::with_bones(&model)?;
            }
            model = hidden::without(model, &desc.hidden_meshes).at(&["hidden_meshes"])?;
            if desc.dual_quaternion {
                model = model.with_skinning(Skinning::DualQuaternion);
            }
            Ok(Loaded::new(PreparedModel::with_progress(&model, &progress.preparing)?, own_clips))
        })
    }

    /// The models that a script makes for itself.
    pub fn props(&self, script: Script, make: fn() -> Result<Vec<Model>>) -> Result<Vec<PreparedModel>> {
        self.props.get(script, &self.read, |_| make()?.iter().map(|model| Ok(PreparedModel::new(model)?)).collect())
    }

    pub fn graph(&self, path: &Path) -> Result<GraphDesc> {
        match built_in_name(path) {
            Some(name) => built_in::graph(name),
            None => Ok(GraphDesc::load(self.noted(path)?)?),
        }
    }

    pub fn picture(&self, path: &Path) -> Result<Image> {
        if let Some(name) = built_in_name(path) {
            return built_in::picture(name);
        }
        let read = || -> Result<_> {
            let bytes = std::fs::read(self.noted(path)?)?;
            // A TGA file has no signature, so only its name tells what it is.
            let format = image::guess_format(&bytes).or_else(|_| image::ImageFormat::from_path(path))?;
            Ok(image::load_from_memory_with_format(&bytes, format)?.into_rgba8())
        };
        let pixels = read().map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        Ok(Image::new(shown(path), pixels.width(), pixels.height(), pixels.into_raw()))
    }

    pub fn sprite(&self, path: &Path) -> Result<Sprite> {
        self.sprites.get(path.to_owned(), &self.read, |files| match built_in_name(path) {
            Some(name) => Ok(Sprite::new(&built_in::picture(name)?)?),
            None => Ok(Sprite::load(&files.push_mut(Stamp::of(path)).path)?),
        })
    }

    pub fn sky(&self, source: &SkySource) -> Result<Sky> {
        let sky = self.skies.get(source.clone(), &self.read, |files| match source {
            SkySource::File(path) => Ok(Sky::load(&files.push_mut(Stamp::of(path)).path)?),
            SkySource::Procedural(atmosphere) => Ok(Sky::procedural(atmosphere)?),
        });
        // Dragging the sun makes a sky for each step, so only the newest is kept.
        sky.inspect(|_| self.skies.keep_only(source))
    }

    /// Notes `path` as an input and as a file to watch, and returns it.
    fn noted<'a>(&self, path: &'a Path) -> Result<&'a Path> {
        lock(&self.read).push(Stamp::of(path));
        note_input(path).map(|()| path)
    }
}

//! Loads what scenes name, and keeps it, so that building a scene again is quick.

mod bones;
pub mod built_in;
mod figure;
mod hidden;
mod import;
mod loaded;
mod motion;
mod pictures;
pub mod shapes;
mod shelf;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
pub use import::{clip_or_first, find_clip, import, importer, with_clips};
pub use loaded::Loaded;
pub use shelf::Stamp;
use shelf::{Shelf, lock};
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
    Air(Atmosphere),
}

/// Threads share it.
#[derive(Default)]
pub struct Library {
    asset_root: Option<PathBuf>,
    models: Shelf<ModelDesc, Loaded>,
    props: Shelf<Script, Vec<PreparedModel>>,
    sprites: Shelf<PathBuf, Sprite>,
    skies: Shelf<SkySource, Sky>,
    read: Mutex<Vec<Stamp>>,
    /// Importing and preparing, for each model of the scene that is being built.
    progress: Mutex<Vec<[Progress; 2]>>,
}

impl Library {
    pub fn new(asset_root: Option<PathBuf>) -> Self {
        Self { asset_root, ..Self::default() }
    }

    /// The files that have been asked for since the last call.
    pub fn take_read(&self) -> Vec<Stamp> {
        std::mem::take(&mut lock(&self.read))
    }

    /// After a scene has been built: lets go of all that it did not ask for.
    pub fn sweep(&self) {
        self.models.sweep();
        self.props.sweep();
        self.sprites.sweep();
        self.skies.sweep();
    }

    /// The share of the models' loading that is done.
    pub fn fraction(&self) -> f32 {
        let all = lock(&self.progress);
        let done = |[read, prepared]: &[Progress; 2]| {
            IMPORT_SHARE * read.fraction() + (1.0 - IMPORT_SHARE) * prepared.fraction()
        };
        all.iter().map(done).sum::<f32>() / all.len().max(1) as f32
    }

    /// Loads them side by side, a few at a time.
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
            let [reading, preparing] = lock(&self.progress).push_mut(Default::default()).clone();
            let importer = importer(self.asset_root.as_deref()).progress(reading);
            let mut open = |path: &Path| {
                built_in_name(path).map_or_else(
                    || {
                        files.push(Stamp::of(path));
                        import(path, &importer)
                            .inspect(|model| files.extend(model.side_files().iter().map(|it| Stamp::of(it))))
                    },
                    built_in::model,
                )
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
            Ok(Loaded::new(PreparedModel::with_progress(&model, &preparing)?, own_clips))
        })
    }

    /// The models that a script makes for itself.
    pub fn props(&self, script: Script, make: fn() -> Result<Vec<Model>>) -> Result<Vec<PreparedModel>> {
        self.props.get(script, &self.read, |_| make()?.iter().map(|model| Ok(PreparedModel::new(model)?)).collect())
    }

    pub fn graph(&self, path: &Path) -> Result<GraphDesc> {
        built_in_name(path).map_or_else(|| Ok(GraphDesc::load(self.noted(path)?)?), built_in::graph)
    }

    pub fn picture(&self, path: &Path) -> Result<Image> {
        let read = || -> Result<_> {
            Ok(image::ImageReader::open(self.noted(path)?)?.with_guessed_format()?.decode()?.into_rgba8())
        };
        let named =
            |pixels: image::RgbaImage| Image::new(shown(path), pixels.width(), pixels.height(), pixels.into_raw());
        built_in_name(path)
            .map_or_else(|| read().map(named).map_err(|error| anyhow!("{}: {error}", shown(path))), built_in::picture)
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
            SkySource::Air(atmosphere) => Ok(Sky::procedural(atmosphere)?),
        });
        // Dragging the sun makes many.
        sky.inspect(|_| self.skies.keep_only(source))
    }

    fn noted<'a>(&self, path: &'a Path) -> Result<&'a Path> {
        lock(&self.read).push(Stamp::of(path));
        note_input(path).map(|()| path)
    }
}

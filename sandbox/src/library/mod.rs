//! Loads what scenes name, and keeps it, so that building a scene again is quick.

mod assemble;
mod bones;
pub mod built_in;
mod cache;
mod hidden;
mod import;
mod level;
mod loaded;
mod mannequin;
mod motion;
mod pictures;
mod places;
pub mod shapes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow};
pub use cache::Stamp;
use cache::{Cache, lock};
pub use import::{clip_or_first, find_clip, import, import_clips, importer, is_wardrobe, load, with_clips};
pub use loaded::Loaded;
pub use places::PlaceRow;
use throng::effect::Sprite;
use throng::glam::Vec3;
use throng::graph::GraphDesc;
use throng::model::Image;
use throng::{Atmosphere, Model, PreparedModel, Preparer, Progress, Sky};

use crate::desc::{ModelDesc, Piece, Script, built_in_name};
use crate::files::note_input;
use crate::flags::FileArgs;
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
    preparer: Preparer,
    models: Cache<ModelDesc, Loaded>,
    /// What is at each path that a model takes clips from.
    clips: Cache<PathBuf, Vec<Model>>,
    props: Cache<Script, Vec<PreparedModel>>,
    levels: Cache<level::LevelKey, throng::navigation::Level>,
    sprites: Cache<PathBuf, Sprite>,
    skies: Cache<SkySource, Sky>,
    /// The files that have been asked for since `take_read` was last called.
    read: Mutex<Vec<Stamp>>,
    /// One for each model of the scene that is being built.
    progress: Mutex<Vec<ModelProgress>>,
}

impl Library {
    pub fn new(args: &FileArgs) -> Self {
        Self { asset_root: args.asset_root.clone(), preparer: args.preparer(), ..Self::default() }
    }

    /// The files that have been asked for since the last call.
    pub fn take_read(&self) -> Vec<Stamp> {
        std::mem::take(&mut lock(&self.read))
    }

    /// Frees all that has not been asked for since the last sweep. Call it after a scene has been built.
    pub fn sweep(&self) {
        self.models.sweep();
        self.clips.sweep();
        self.props.sweep();
        self.levels.sweep();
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
        // Many models share one clip pack, and each thread would read it again. A fault is reported by the model that meets it.
        let shared: BTreeSet<_> = descs.iter().filter(|_| descs.len() > 1).flat_map(|desc| &desc.clips).collect();
        shared
            .into_iter()
            .for_each(|path| drop(self.clips_at(path, &importer(self.asset_root.as_deref()), &mut Vec::new())));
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
            let progress = lock(&self.progress).push_mut(ModelProgress::default()).clone();
            let model = self.assemble(desc, progress.importing, files)?;
            let preparer =
                if desc.uncompressed { self.preparer.clone().compress_textures(false) } else { self.preparer.clone() };
            Ok(Loaded::new(preparer.clone().progress(progress.preparing).prepare(&model)?, preparer))
        })
    }

    /// The contents of the model's prepared file.
    pub fn prepared_file(&self, desc: &ModelDesc, has_root_motion: bool) -> Result<Vec<u8>> {
        let progress = lock(&self.progress).push_mut(ModelProgress::default()).clone();
        let model = self.assemble(desc, progress.importing, &mut Vec::new())?;
        let model = if has_root_motion { model.with_found_root_motion() } else { model };
        Ok(self.preparer.clone().progress(progress.preparing).to_bytes(&model)?)
    }

    /// The models that a script makes for itself.
    pub fn props(&self, script: Script, make: fn() -> Result<Vec<Model>>) -> Result<Vec<PreparedModel>> {
        self.props.get(script, &self.read, |_| make()?.iter().map(|model| Ok(self.preparer.prepare(model)?)).collect())
    }

    pub fn graph(&self, path: &Path) -> Result<GraphDesc> {
        match built_in_name(path) {
            Some(name) => built_in::graph(name),
            None => Ok(GraphDesc::load(self.noted(path)?)?),
        }
    }

    pub fn places(&self, path: &Path) -> Result<Vec<PlaceRow>> {
        let read = || places::parse(&std::fs::read(self.noted(path)?)?);
        let places = read().map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        for name in places.ignored {
            let name = throng::text::quoted(&name);
            eprintln!(
                "warning: {}: the column {name} is ignored; x, y, z, speed_m_s and facing_rad are read",
                shown(path)
            );
        }
        Ok(places.rows)
    }

    /// A box in one colour.
    pub fn block(&self, size_m: Vec3, color: Vec3) -> Result<Loaded> {
        let piece = Piece::Box { center: Vec3::ZERO, size_m, color: Some(color), glow: None };
        self.model(&ModelDesc { pieces: vec![piece], ..ModelDesc::default() })
    }

    pub fn picture(&self, path: &Path) -> Result<Image> {
        if let Some(name) = built_in_name(path) {
            return built_in::picture(name);
        }
        let pixels = decode_picture(self.noted(path)?)?.into_rgba8();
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

fn decode_picture(path: &Path) -> Result<image::DynamicImage> {
    let read = || -> Result<_> {
        let bytes = std::fs::read(path)?;
        // A TGA file has no signature, so only its name tells what it is.
        let format = image::guess_format(&bytes).or_else(|_| image::ImageFormat::from_path(path))?;
        Ok(image::load_from_memory_with_format(&bytes, format)?)
    };
    read().map_err(|error| anyhow!("{}: {error}", shown(path)))
}

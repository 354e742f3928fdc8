//! [`Importer`]: the options of a load, and the steps from bytes to a model.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::context::Context;
use super::error::{Fault, ImportError, Result, UnsupportedKind};
use super::files::{self, Folder, Source};
use super::format::{self, Format};
use super::limits::{Budget, Limits};
use super::pack::{clip_files, no_clips};
use super::{bvh, gltf, obj, prepared, wardrobe};
use crate::model::{Clip, ModelBuilder};
use crate::{Model, Progress};

/// The share of a load's progress at which the file has been read, and at which only checking is left.
const READ: f32 = 0.05;
const PARSED: f32 = 0.95;

/// Loads models, with options.
///
/// ```no_run
/// use throng::{Progress, import::Importer};
///
/// let progress = Progress::default();
/// let importer = Importer::new().asset_root("assets").progress(progress.clone());
/// let loading = std::thread::spawn(move || importer.load("assets/people/knight.gltf"));
/// println!("{:.0}%", 100.0 * progress.fraction());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Importer {
    limits: Limits,
    asset_root: Option<PathBuf>,
    progress: Progress,
}

impl Importer {
    /// The default [`Limits`], with the folder above the model's own as the asset root.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses files that ask for more than `limits`.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads the buffers, images and materials that a model names only from inside `folder`, links resolved.
    #[must_use]
    pub fn asset_root(self, folder: impl Into<PathBuf>) -> Self {
        Self { asset_root: Some(folder.into()), ..self }
    }

    /// Reports to `progress`, and stops when it is cancelled.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Reads a model file and the files that it names. The model's name is `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> std::result::Result<Model, ImportError> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let open = || -> Result<_> {
            let bytes = files::read(path, &Budget::new(self.limits), &self.progress.stage(0.0, READ))?;
            Ok((bytes, Folder::of(path, self.asset_root.as_deref())?))
        };
        let (bytes, folder) = open().map_err(|fault| fault.in_file(&name))?;
        self.import(&name, &bytes, Source::Disk(folder))
    }

    /// Reads a file of clips, or on all cores a *clip pack*: the [files](clip_files) in a folder, or those that match a pattern
    /// such as `clips/run_*.fbx`. Of a pack, the files without clips are left out, and so are characters that stand still.
    ///
    /// ```no_run
    /// let importer = throng::import::Importer::new();
    /// let skater = importer.load("skater/model.fbx")?.with_clips_from(&importer.load_clips("skater")?)?;
    /// let run = skater.clip("run")?; // from skater/run.fbx
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_clips(&self, path: impl AsRef<Path>) -> std::result::Result<Vec<Model>, ImportError> {
        let path = path.as_ref();
        let files = clip_files(path)?;
        if files == [path] {
            return Ok(vec![self.load(path)?]);
        }
        let done = std::sync::atomic::AtomicUsize::new(1);
        let load = |file: &PathBuf| -> std::result::Result<_, ImportError> {
            let model = self.clone().progress(self.progress.stage(0.0, 0.0)).load(file)?;
            self.progress
                .report(done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f32 / files.len() as f32)?;
            let is_held_pose = |clip: &Clip| model.parts().is_empty() && !clip.tracks.is_empty();
            Ok(model.clips().iter().any(|clip| clip.moves() || is_held_pose(clip)).then_some(model))
        };
        // Collected first, so that the error is always that of the first bad file.
        let loaded: Vec<_> = files.par_iter().with_max_len(1).map(load).collect();
        let models =
            loaded.into_iter().filter_map(|model| model.transpose()).collect::<std::result::Result<Vec<_>, _>>()?;
        if models.is_empty() { Err(no_clips(path, files.len())) } else { Ok(models) }
    }

    /// Reads a model from memory, without touching the disk. `name` is for messages.
    ///
    /// `resolver` returns the content of each file that the model names. It gets a path relative to the model, with
    /// forward slashes, never absolute and never a URL; after an error it may be asked for another spelling. The path
    /// can start with `..`, and the asset root does not apply: what may be read is the resolver's choice.
    ///
    /// ```
    /// let obj = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    /// let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    /// let model = throng::import::Importer::new().load_bytes("triangle", obj, no_files)?;
    /// assert_eq!(model.meshes()[0].indices, [0, 1, 2]);
    /// # Ok::<(), throng::import::ImportError>(())
    /// ```
    pub fn load_bytes(
        &self,
        name: &str,
        bytes: &[u8],
        resolver: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> std::result::Result<Model, ImportError> {
        let resolver = RefCell::new(resolver);
        self.import(name, bytes, Source::Resolver(&|path| resolver.borrow_mut()(path)))
    }

    fn import(&self, name: &str, bytes: &[u8], source: Source) -> std::result::Result<Model, ImportError> {
        let context = Context::new(Budget::new(self.limits), self.progress.stage(READ, PARSED), source);
        let mut builder = ModelBuilder::new(name);
        read(&context, name, bytes, &mut builder).map_err(|fault| fault.in_file(name))?;
        context.finish(&mut builder);
        self.progress.report(PARSED)?;
        let model = builder.build()?;
        self.progress.report(1.0)?;
        Ok(model)
    }
}

fn read(context: &Context, name: &str, bytes: &[u8], builder: &mut ModelBuilder) -> Result<()> {
    context.checkpoint()?;
    context.add_file(bytes)?;
    match format::recognise(bytes)? {
        Format::Wardrobe(text) => {
            *builder = wardrobe::read(context, name, &text, &|name, format, builder| {
                read_model(context, name, format, builder)
            })?;
            Ok(())
        }
        format => read_model(context, name, format, builder),
    }
}

fn read_model(context: &Context, name: &str, format: Format, builder: &mut ModelBuilder) -> Result<()> {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    match format {
        Format::Wardrobe(_) => {
            Err(Fault::unsupported(UnsupportedKind::Format, "is a wardrobe too; name its models instead"))
        }
        Format::Glb(bytes) => gltf::read_binary(context, bytes, builder),
        Format::Gltf(text) => gltf::read(context, &text, None, builder),
        Format::Obj(text) => obj::read(context, &stem, &text, builder),
        Format::Bvh(text) => bvh::read(context, &stem, &text, builder),
        #[cfg(feature = "fbx")]
        Format::Fbx(bytes) => super::fbx::read(context, &stem, &bytes, builder),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx(_) => Err(Fault::needs_feature("an FBX file", "fbx")),
        Format::Prepared(bytes) => prepared::read(context, name, bytes).map(|read| *builder = read),
    }
}

//! Loading models with a progress bar, and finding their clips.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use throng::glam::{Affine3A, Vec3};
use throng::import::Importer;
use throng::model::{Binding, ClipId, Influence, JointId, Mesh, ModelBuilder, Part, Skin};
use throng::{Loading, Model, PreparedModel, Progress};

use crate::cli::FileArgs;
use crate::output::plain;

const BAR_STEPS: u64 = 1000;

pub fn importer(args: &FileArgs) -> Importer {
    args.asset_root.iter().fold(Importer::new(), Importer::asset_root)
}

/// Imports a file, and prints its warnings.
pub fn import(path: &Path, args: &FileArgs) -> Result<Model> {
    Ok(importer(args).load(path).inspect(warn)?)
}

pub fn built_in() -> Result<Model> {
    let no_file = |name: &str| Err(std::io::Error::other(format!("it has no side file {name}")));
    Ok(Importer::new().load_bytes("built-in character", throng_assets::CHARACTER_GLB, no_file)?)
}

fn warn(model: &Model) {
    for warning in model.warnings() {
        eprintln!("warning: {}: {}", plain(model.name()), plain(warning));
    }
}

/// Models on their way.
enum Job {
    File(Loading),
    Made(Arc<OnceLock<Vec<Progress>>>, JoinHandle<Result<Vec<PreparedModel>>>),
}

impl Job {
    fn is_finished(&self) -> bool {
        match self {
            Self::File(file) => file.is_finished(),
            Self::Made(_, worker) => worker.is_finished(),
        }
    }

    fn fraction(&self) -> f32 {
        match self {
            Self::File(file) => file.progress().fraction(),
            Self::Made(each, _) => {
                each.get().map_or(0.0, |each| each.iter().map(Progress::fraction).sum::<f32>() / each.len() as f32)
            }
        }
    }

    fn wait(self) -> Result<Vec<PreparedModel>> {
        match self {
            Self::File(file) => Ok(vec![file.wait().inspect(|prepared| warn(prepared.model()))?]),
            Self::Made(_, worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        }
    }
}

/// Models that worker threads are loading. The bar shows only on a terminal.
pub struct Loads {
    files: Vec<Job>,
    bar: ProgressBar,
}

impl Loads {
    /// No paths stand for the built-in character.
    pub fn start(paths: &[PathBuf], args: &FileArgs) -> Self {
        if paths.is_empty() {
            return Self::make(|| Ok(vec![built_in()?]));
        }
        Self::of(paths.iter().map(|path| Job::File(Loading::start(importer(args), path))).collect())
    }

    /// The models that `make` returns.
    pub fn make(make: impl FnOnce() -> Result<Vec<Model>> + Send + 'static) -> Self {
        let progress = Arc::new(OnceLock::<Vec<Progress>>::new());
        let reporter = progress.clone();
        let worker = std::thread::spawn(move || {
            let models = make()?;
            let each = reporter.get_or_init(|| models.iter().map(|_| Progress::default()).collect());
            models
                .iter()
                .zip(each)
                .map(|(model, progress)| Ok(PreparedModel::with_progress(model, progress)?))
                .collect()
        });
        Self::of(vec![Job::Made(progress, worker)])
    }

    fn of(files: Vec<Job>) -> Self {
        let style = ProgressStyle::with_template("loading {wide_bar} {percent}%")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { files, bar: ProgressBar::new(BAR_STEPS).with_style(style) }
    }

    /// The share that is done, or `None` once [`wait`](Self::wait) would not wait.
    pub fn poll(&self) -> Option<f32> {
        if self.files.iter().all(Job::is_finished) {
            return None;
        }
        let fraction = self.files.iter().map(Job::fraction).sum::<f32>() / self.files.len() as f32;
        self.bar.set_position((fraction * BAR_STEPS as f32) as u64);
        Some(fraction)
    }

    pub fn wait(self) -> Result<Vec<PreparedModel>> {
        while self.poll().is_some() {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.bar.finish_and_clear();
        let finish = |prepared: PreparedModel| {
            Ok(if prepared.model().parts().is_empty() {
                PreparedModel::new(&with_bones(prepared.model())?)?
            } else {
                prepared
            })
        };
        let loaded = self.files.into_iter().map(Job::wait).collect::<Result<Vec<_>>>()?;
        loaded.into_iter().flatten().map(finish).collect()
    }
}

/// A bare skeleton, such as a BVH file's, with an octahedron from each joint to each of its children.
fn with_bones(model: &Model) -> Result<Model> {
    let (mut builder, mut mesh) = (ModelBuilder::from(model), Mesh::triangles("bones", Vec::new(), Vec::new()));
    let rest = model.rest_pose().model_from_joint;
    for (child, joint) in model.joints().iter().enumerate() {
        let Some(parent) = joint.parent.map(JointId::index) else { continue };
        let (from, to) = (Vec3::from(rest[parent].translation), Vec3::from(rest[child].translation));
        let Some(axis) = (to - from).try_normalize() else { continue };
        let ((u, v), width) = (axis.any_orthonormal_pair(), 0.13 * from.distance(to));
        let first = mesh.positions.len() as u32;
        mesh.positions
            .extend([u, v, -u, -v].map(|side| from.lerp(to, 0.2) + side * width).into_iter().chain([from, to]));
        mesh.influences.extend(
            [parent, parent, parent, parent, parent, child].map(|joint| Influence { joint: joint as u16, weight: 1.0 }),
        );
        mesh.indices.extend(
            (0..4).flat_map(|side| [side, (side + 1) % 4, 5, (side + 1) % 4, side, 4]).map(|corner| first + corner),
        );
    }
    if mesh.positions.is_empty() {
        bail!("{} has nothing to draw: no mesh and no bone", plain(model.name()));
    }
    // A joint of no size has no inverse, and no bone either.
    let invert = |joint: &Affine3A| Some(joint.inverse()).filter(Affine3A::is_finite).unwrap_or_default();
    let skin =
        builder.add_skin(Skin::new(rest.iter().map(invert).enumerate().map(|(at, bind)| (JointId::new(at), bind))));
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part::new(mesh, Binding::Skinned(skin)));
    Ok(builder.build()?)
}

/// The clip with this index or, failing that, this name.
pub fn find_clip(model: &Model, text: &str) -> Result<ClipId> {
    match (text.parse::<usize>(), model.clip(text)) {
        (Ok(index), _) if index < model.clips().len() => Ok(ClipId::new(index)),
        (Ok(index), Err(_)) => bail!("{} has no clip {index}; it has {}", plain(model.name()), model.clips().len()),
        (_, named) => Ok(named?),
    }
}

/// The clip that was asked for, or else the first, if there is one.
pub fn clip_or_first(model: &Model, text: Option<&str>) -> Result<Option<ClipId>> {
    text.map_or(Ok(model.clips().first().map(|_| ClipId::new(0))), |text| find_clip(model, text).map(Some))
}

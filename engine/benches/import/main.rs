//! How import scales with a file's size, how it compares with the `gltf` crate's importer, what preparing adds, and what a
//! prepared file spares.
//!
//!     cargo bench -p throng --bench import -- [/absolute/path/to/FILE.gltf...]

mod files;

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use gltf::animation::util::ReadOutputs;
use throng::{Model, PreparedModel, Preparer};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// Enough that one run of each is undisturbed on a busy machine.
const ROUNDS: usize = 25;

/// The argument that makes this program do one job on one file, and print its cost.
const JOB: &str = "--job";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, job, path] = &arguments[..]
        && flag == JOB
    {
        return run(job, path);
    }
    scaling();
    for path in &arguments {
        let prepared = tempfile::NamedTempFile::new().expect("a temporary file").into_temp_path();
        Preparer::new().save(&load(path), &prepared).unwrap_or_else(|error| panic!("{error}"));
        let source = Path::new(path);
        let [ours, peer, preparation, unpacking] =
            measure([("load", source), ("gltf", source), ("prepare", source), ("unpack", &prepared)]);
        println!("\n{path}\n  throng::import::load: {ours}\n  gltf::import and its accessors: {peer}");
        println!("  time ratio: {:.2}\n  PreparedModel::new, after loading: {preparation}", ours.ms / peer.ms);
        let ratio = (ours.ms + preparation.ms) / unpacking.ms;
        println!("  PreparedModel::load of its prepared file: {unpacking}, {ratio:.0} times as fast as both");
    }
}

fn scaling() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!("| Format | File, MB | Load, ms | Peak heap, MB | Size ratio | Time ratio | Memory ratio |");
    println!("|---|---|---|---|---|---|---|");
    for (format, make) in files::FORMATS {
        let files = [1, 10].map(|scale| (folder.path().join(format!("{scale}")), make(scale)));
        files.iter().for_each(|(path, bytes)| std::fs::write(path, bytes).expect("room for the file"));
        let [small, large] = measure([("load", &files[0].0), ("load", &files[1].0)]);
        let sizes = files.map(|(_, bytes)| bytes.len() as f64 / 1e6);
        let columns = [sizes, [small.ms, large.ms], [small.peak_mb, large.peak_mb]];
        let pairs = columns.map(|[small, large]| format!("{small:.1}, {large:.1}")).join(" | ");
        let ratios = columns.map(|[small, large]| format!("{:.1}", large / small)).join(" | ");
        println!("| {format} | {pairs} | {ratios} |");
    }
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Cost {
    ms: f64,
    peak_mb: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1} ms, {:.1} MB", self.ms, self.peak_mb)
    }
}

/// The fastest run of each job, taken in turns.
///
/// Each run has its own process. In a shared one the allocator keeps a small file's pages for the next run and returns
/// a large file's, so only the large one would pay for fresh memory.
fn measure<const N: usize>(jobs: [(&str, &Path); N]) -> [Cost; N] {
    let mut costs = [Cost { ms: f64::INFINITY, peak_mb: 0.0 }; N];
    for _ in 0..ROUNDS {
        for ((job, path), best) in jobs.iter().zip(&mut costs) {
            let program = std::env::current_exe().expect("this program's path");
            let output = Command::new(program).args([JOB, job]).arg(path).output().expect("a child process");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let cost: Cost = serde_json::from_slice(&output.stdout).expect("a cost");
            *best = if cost.ms < best.ms { cost } else { *best };
        }
    }
    costs
}

fn run(job: &str, path: &str) {
    match job {
        "load" => print_cost(|| load(path)),
        "gltf" => print_cost(|| read_with_gltf(path)),
        "prepare" => {
            let model = load(path);
            print_cost(|| PreparedModel::new(&model).unwrap_or_else(|error| panic!("{error}")));
        }
        "unpack" => print_cost(|| PreparedModel::load(path).unwrap_or_else(|error| panic!("{error}"))),
        _ => panic!("there is no job {job:?}"),
    }
}

fn print_cost<T>(work: impl FnOnce() -> T) {
    HEAP.reset_peak_usage();
    let (before, start) = (HEAP.current_usage(), Instant::now());
    black_box(work());
    let cost = Cost { ms: start.elapsed().as_secs_f64() * 1e3, peak_mb: (HEAP.peak_usage() - before) as f64 / 1e6 };
    println!("{}", serde_json::json!(cost));
}

fn load(path: &str) -> Model {
    throng::import::load(path).unwrap_or_else(|error| panic!("{error}"))
}

/// `gltf::import`, and every accessor that a model needs read into a list.
fn read_with_gltf(path: &str) {
    fn keep<T>(values: Option<impl Iterator<Item = T>>) {
        black_box(values.map(Vec::from_iter));
    }
    let (document, buffers, images) = gltf::import(path).expect("a file that the gltf crate reads");
    let data = |buffer: gltf::Buffer| Some(&buffers[buffer.index()][..]);
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(data);
        keep(reader.read_indices().map(|it| it.into_u32()));
        keep(reader.read_positions());
        keep(reader.read_normals());
        keep(reader.read_tangents());
        keep(reader.read_colors(0).map(|it| it.into_rgba_f32()));
        for set in 0..2 {
            keep(reader.read_tex_coords(set).map(|it| it.into_f32()));
            keep(reader.read_joints(set).map(|it| it.into_u16()));
            keep(reader.read_weights(set).map(|it| it.into_f32()));
        }
        reader.read_morph_targets().flat_map(<[_; 3]>::from).for_each(keep);
    }
    document.skins().for_each(|skin| keep(skin.reader(data).read_inverse_bind_matrices()));
    for channel in document.animations().flat_map(|animation| animation.channels()) {
        let reader = channel.reader(data);
        keep(reader.read_inputs());
        match reader.read_outputs().expect("a sampler's output") {
            ReadOutputs::Translations(values) | ReadOutputs::Scales(values) => keep(Some(values)),
            ReadOutputs::Rotations(values) => keep(Some(values.into_f32())),
            ReadOutputs::MorphTargetWeights(values) => keep(Some(values.into_f32())),
        }
    }
    black_box(images);
}

//! How import scales with a file's size, and how it compares with the `gltf` crate's importer.
//!
//!     cargo bench -p throng --bench import -- [FILE.gltf...]

mod files;

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use gltf::animation::util::ReadOutputs;
use throng::Model;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// Enough that one run of each is undisturbed on a busy machine.
const ROUNDS: usize = 25;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!("| Format | File, MB | Load, ms | Peak heap, MB | Size ratio | Time ratio | Memory ratio |");
    println!("|---|---|---|---|---|---|---|");
    for (format, make) in files::FORMATS {
        let files = [1, 10].map(|scale| (folder.path().join(format!("{scale}")), make(scale)));
        files.iter().for_each(|(path, bytes)| std::fs::write(path, bytes).expect("room for the file"));
        let [small, large] = measure([&|| drop(load(&files[0].0)), &|| drop(load(&files[1].0))]);
        let sizes = files.map(|(_, bytes)| bytes.len() as f64 / 1e6);
        let columns = [sizes, [small.ms, large.ms], [small.peak_mb, large.peak_mb]];
        let pairs = columns.map(|[small, large]| format!("{small:.1}, {large:.1}")).join(" | ");
        let ratios = columns.map(|[small, large]| format!("{:.1}", large / small)).join(" | ");
        println!("| {format} | {pairs} | {ratios} |");
    }
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let [ours, peer] = measure([&|| drop(load(path.as_ref())), &|| read_with_gltf(&path)]);
        println!("\n{path}\n  throng::import::load: {ours}\n  gltf::import and its accessors: {peer}");
        println!("  time ratio: {:.2}", ours.ms / peer.ms);
    }
}

#[derive(Clone, Copy)]
struct Cost {
    ms: f64,
    peak_mb: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2} ms, {:.1} MB", self.ms, self.peak_mb)
    }
}

/// The least time of each job, run in turns.
fn measure<const N: usize>(jobs: [&dyn Fn(); N]) -> [Cost; N] {
    let mut costs = [Cost { ms: f64::INFINITY, peak_mb: 0.0 }; N];
    for _ in 0..ROUNDS {
        for (job, cost) in jobs.iter().zip(&mut costs) {
            HEAP.reset_peak_usage();
            let (before, start) = (HEAP.current_usage(), Instant::now());
            job();
            cost.ms = cost.ms.min(start.elapsed().as_secs_f64() * 1e3);
            cost.peak_mb = HEAP.peak_usage().saturating_sub(before) as f64 / 1e6;
        }
    }
    costs
}

fn load(path: &Path) -> Model {
    black_box(throng::import::load(path).unwrap_or_else(|error| panic!("{error}")))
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

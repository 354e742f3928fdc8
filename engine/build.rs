//! Takes a fingerprint of the code that prepares models. It is a part of each key of the cache of prepared models, so that a
//! change to that code makes them all anew.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

const SOURCES: [&str; 7] = [
    "src/world",
    "src/animation",
    "src/asset/lod",
    "src/asset/prepare",
    "src/model",
    "src/srgb.rs",
    "src/transform.rs",
];

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        std::fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        add(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=THRONG_PREPARER_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

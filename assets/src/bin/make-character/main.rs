//! Makes the built-in character: `make-character [FILE]`, by default the crate's own `character.glb`.
//!
//! Lengths are in metres and authored angles in degrees. +X is the character's left, +Y is up and +Z is ahead.

mod body;
mod clips;
mod clothes;
mod curve;
mod face;
mod gait;
mod glb;
mod hand;
mod head;
mod material;
mod mesh;
mod pose;
mod primitive;
mod shoe;
mod skeleton;
mod subdivide;
mod weights;

use std::{env, fs, path::PathBuf, process::ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let path = match arguments.as_slice() {
        [] => PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("character.glb"),
        [path] if !path.to_string_lossy().starts_with('-') => PathBuf::from(path),
        _ => {
            eprintln!("usage: make-character [FILE]");
            return ExitCode::from(2);
        }
    };
    let primitives = primitive::split_by_material(&body::build());
    let file = glb::encode(&primitives, &clips::all());
    if let Err(error) = fs::write(&path, &file) {
        eprintln!("cannot write {}: {error}", path.display());
        return ExitCode::FAILURE;
    }
    let vertices: usize = primitives.iter().map(|primitive| primitive.positions.len()).sum();
    let triangles: usize = primitives.iter().map(|primitive| primitive.indices.len() / 3).sum();
    println!("{}: {vertices} vertices, {triangles} triangles, {} bytes", path.display(), file.len());
    ExitCode::SUCCESS
}

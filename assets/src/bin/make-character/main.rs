//! Makes the built-in character and population. `make-character [FILE]` writes the character to FILE, by default the
//! crate's own `character.glb`, and `actions.glb` and the folders `population` and `army` beside it.
//!
//! Lengths are in metres and authored angles in degrees. +X is the character's left, +Y is up and +Z is ahead.

mod actions;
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
mod population;
mod pose;
mod primitive;
mod reach;
mod shoe;
mod skeleton;
mod subdivide;
mod weights;

use std::path::{Path, PathBuf};
use std::{env, fs, process::ExitCode};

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
    match write_all(&path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn write_all(character: &Path) -> Result<(), String> {
    write(character, &glb::encode(&primitive::split_by_material(&body::build()), &clips::all()))?;
    write(&character.with_file_name("actions.glb"), &actions::file())?;
    for (name, files) in
        [("population", population::files()), ("army", vec![("soldier.glb", population::army::file())])]
    {
        let folder = character.with_file_name(name);
        fs::create_dir_all(&folder).map_err(|error| format!("cannot write {}: {error}", folder.display()))?;
        files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))?;
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("{}: {} bytes", path.display(), bytes.len());
    Ok(())
}

//! `prepare`: a model with its LODs and compressed textures, as one file.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::PrepareArgs;
use crate::desc::{ModelDesc, built_in_name};
use crate::files;
use crate::library::Library;
use crate::output::shown;
use crate::run::{load_with_progress, watch_for_interrupt};

pub fn run(args: &PrepareArgs) -> Result<()> {
    let stem = built_in_name(&args.file).map(OsStr::new).or(args.file.file_stem()).unwrap_or_default();
    let named_after_model = || PathBuf::from(stem).with_added_extension("throng");
    let output = args.output.clone().unwrap_or_else(named_after_model);
    files::claim("--output", &output)?;
    watch_for_interrupt()?;
    let desc = ModelDesc {
        clips: args.clips.paths.clone(),
        texture: args.texture.clone(),
        hidden_meshes: args.hide.clone(),
        dual_quaternion: args.dual_quaternion,
        ..ModelDesc::of(&args.file)
    };
    let has_root_motion = args.root_motion;
    let library = Arc::new(Library::new(&args.files));
    let bytes =
        load_with_progress(&library, "preparing", move |library| library.prepared_file(&desc, has_root_motion))?;
    files::write(&output, &bytes)?;
    eprintln!("wrote {} ({:.1} MB)", shown(&output), bytes.len() as f64 / 1e6);
    Ok(())
}

//! Rebuilds the committed SPIR-V. With `--check`, compiles the GLSL and writes nothing.

use std::path::Path;
use std::process::ExitCode;

use throng_shaders::compile;

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let outcome = match std::env::args().nth(1).as_deref() {
        None => compile::rebuild(root),
        Some("--check") => compile::compile_all(root).map(|compiled| compiled.len()),
        Some(_) => Err("usage: build-shaders [--check]".into()),
    };
    match outcome {
        Ok(count) => {
            eprintln!("compiled {count} shaders");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

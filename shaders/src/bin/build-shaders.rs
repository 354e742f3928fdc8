//! Rebuilds the committed SPIR-V.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    match throng_shaders::compile::rebuild(Path::new(env!("CARGO_MANIFEST_DIR"))) {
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

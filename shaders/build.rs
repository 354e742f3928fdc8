//! Refuses SPIR-V that is older than its GLSL, and names a constant for each shader.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

#[path = "src/sources.rs"]
mod sources;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    for input in ["glsl", "spirv", "src/layout"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let committed = fs::read_to_string(root.join(sources::FINGERPRINT_FILE)).unwrap_or_default();
    // The compiler is what brings the SPIR-V up to date, so it must build when that is stale or missing.
    if committed.trim() != sources::fingerprint(&root)? && env::var_os("CARGO_FEATURE_COMPILE").is_none() {
        println!("cargo::error=the GLSL has changed since its SPIR-V was built; run scripts/build-shaders");
    }

    let (mut table, mut all) = (String::new(), String::new());
    let names = sources::entry_points(&root)?;
    for (index, name) in names.iter().enumerate() {
        let constant = name.replace(['/', '.'], "_").to_uppercase();
        let file = root.join(format!("spirv/{name}.spv"));
        let bytes = if file.exists() { format!("include_bytes!({file:?})") } else { "&[]".to_owned() };
        writeln!(
            table,
            "/// `{name}`\npub static {constant}: Shader = Shader {{ name: {name:?}, spirv: {bytes}, index: {index} }};"
        )?;
        write!(all, "&{constant}, ")?;
    }
    writeln!(table, "/// Every shader.\npub static ALL: &[&Shader] = &[{all}];")?;
    writeln!(table, "const COUNT: usize = {};", names.len())?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("shaders.rs"), table)?)
}

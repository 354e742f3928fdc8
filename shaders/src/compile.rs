//! Compiles the GLSL through shaderc.

use std::error::Error;
use std::fs;
use std::path::Path;

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use crate::{layout, sources};

/// A shader's name and its SPIR-V.
pub type Compiled = (String, Vec<u8>);

/// Compiles every shader of the crate at `root`.
pub fn compile_all(root: &Path) -> Result<Vec<Compiled>, Box<dyn Error>> {
    let read = |name: &str| match name {
        "layout.glsl" => Ok(layout::glsl()),
        "switches.glsl" => Ok(layout::switch::glsl()),
        "stored.glsl" => Ok(layout::stored_glsl()),
        _ => fs::read_to_string(root.join("glsl").join(name)).map_err(|error| format!("{name}: {error}")),
    };
    let compiler = Compiler::new()?;
    let mut options = CompileOptions::new()?;
    // SPIR-V 1.5 has all that the shaders use, and unlike 1.6 it needs no optional feature for `discard`.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    // Drivers optimise anyway. Unoptimised code keeps every name, and steps line by line in RenderDoc.
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content: read(name)? })
    });
    let compile = |name: String| {
        let kind = match name.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ => ShaderKind::Compute,
        };
        let artifact = compiler.compile_into_spirv(&read(&name)?, kind, &name, "main", Some(&options))?;
        Ok((name, artifact.as_binary().iter().flat_map(|word| word.to_le_bytes()).collect()))
    };
    sources::entry_points(root)?.into_iter().map(compile).collect()
}

/// Compiles every shader and, if all compile, replaces the committed SPIR-V. Returns how many there are.
pub fn rebuild(root: &Path) -> Result<usize, Box<dyn Error>> {
    let compiled = compile_all(root)?;
    for stale in sources::files(root, "spirv")? {
        fs::remove_file(root.join(stale))?;
    }
    for (name, spirv) in &compiled {
        let file = root.join(format!("spirv/{name}.spv"));
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(file, spirv)?;
    }
    fs::write(root.join(sources::FINGERPRINT_FILE), sources::fingerprint(root)? + "\n")?;
    Ok(compiled.len())
}

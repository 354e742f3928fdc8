//! Compiles the GLSL through shaderc.

use std::error::Error;
use std::fs;
use std::path::Path;

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use crate::preprocess::{Files, files_of};
use crate::reflect::Module;
use crate::{Shader, sources};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn text_of(files: &Files, name: &str) -> Result<String, String> {
    files.get(name).cloned().unwrap_or_else(|| Err(format!("write the name of an include in quotes, as \"{name}\"")))
}

fn compile(compiler: &Compiler, files: &Files, name: &str) -> Outcome<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    // SPIR-V 1.5 has all that the shaders use, and unlike 1.6 it needs no optional feature for `discard`.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    // Drivers optimise anyway. Unoptimised code keeps every name, and steps line by line in RenderDoc.
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content: text_of(files, name)? })
    });
    let kind = match name.rsplit('.').next() {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    match compiler.compile_into_spirv(&text_of(files, name)?, kind, name, "main", Some(&options)) {
        Err(shaderc::Error::CompilationError(_, messages)) => Err(messages.trim_end().into()),
        compiled => Ok(compiled?.as_binary().to_vec()),
    }
}

/// Compiles every shader of the crate at `root`, and returns each one's name and SPIR-V.
fn compile_all(root: &Path) -> Outcome<Vec<(String, Vec<u32>)>> {
    let compiler = Compiler::new()?;
    let glsl = root.join("glsl");
    let named = |name: String| compile(&compiler, &files_of(&glsl, &name), &name).map(|words| (name, words));
    sources::entry_points(root)?.into_iter().map(named).collect()
}

/// Compiles the built shaders whose sources in the folder `glsl` are not the ones in their SPIR-V.
pub fn changed(glsl: &Path) -> Outcome<Vec<(&'static Shader, Vec<u32>)>> {
    let compiler = Compiler::new()?;
    let mut changed = Vec::new();
    for &shader in crate::ALL {
        let files = files_of(glsl, shader.name);
        let built = Module::parse(&shader.words());
        // The compiler puts a few lines of its own before the first file.
        let is_same = |(name, text): &(&str, String)| {
            text_of(&files, name).is_ok_and(|now| text.rsplit("#line 1\n").next() == Some(&now))
        };
        if !built.sources().iter().all(is_same) {
            let words = compile(&compiler, &files, shader.name)?;
            if Module::parse(&words).interface() != built.interface() {
                return Err(format!(
                    "{}: its bindings, specialisation constants or workgroup size changed, which takes a new build",
                    shader.name
                )
                .into());
            }
            changed.push((shader, words));
        }
    }
    Ok(changed)
}

/// Compiles every shader and, if all compile, replaces the committed SPIR-V. Returns how many there are.
pub fn rebuild(root: &Path) -> Outcome<usize> {
    let compiled = compile_all(root)?;
    for stale in sources::files(root, "spirv")? {
        fs::remove_file(root.join(stale))?;
    }
    for (name, spirv) in &compiled {
        let file = root.join(format!("spirv/{name}.spv"));
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(file, spirv.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
    }
    fs::write(root.join(sources::FINGERPRINT_FILE), sources::fingerprint(root)? + "\n")?;
    Ok(compiled.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_the_glsl_compiles_and_is_what_the_committed_spirv_holds() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert_eq!(compile_all(root).unwrap().len(), crate::ALL.len());
        let stale = changed(&root.join("glsl")).unwrap().into_iter().map(|(shader, _)| shader.name);
        assert_eq!(stale.collect::<Vec<_>>(), [""; 0], "run scripts/build-shaders");
        assert_eq!(
            fs::read_to_string(root.join(sources::FINGERPRINT_FILE)).unwrap().trim(),
            sources::fingerprint(root).unwrap()
        );
    }
}

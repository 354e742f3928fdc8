//! Gathers the files of one shader as the compiler will see them: with its bindings numbered, and the generated includes written.
//!
//! The numbers go into the text, not only into the SPIR-V, so the source that RenderDoc shows compiles to the same interface.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::emit::{self, Mentioned};

/// What a shader writes in place of a binding's number. Passes bind by name, so no one needs to know it.
const AUTO_BINDING: &str = "binding = AUTO";
/// A fragment shader's bindings start here, after those of any vertex shader that it shares a descriptor set with.
const FIRST_FRAGMENT_BINDING: u32 = 32;

/// The text of each file by its name, or why it cannot be read. That is an error only if the compiler asks for the file.
pub(crate) type Files = BTreeMap<String, Result<String, String>>;

/// The shader `name` in the folder `glsl`, and all that it includes.
pub(crate) fn files_of(glsl: &Path, name: &str) -> Files {
    let mut files = Files::new();
    let mut next_binding = if name.ends_with(".frag") { FIRST_FRAGMENT_BINDING } else { 0 };
    gather(glsl, name, &mut files, &mut next_binding);

    let is_separator = |letter: char| !(letter.is_ascii_alphanumeric() || letter == '_');
    let mentioned: Mentioned = files.values().flatten().flat_map(|text| text.split(is_separator)).collect();
    let generate = |name: &String| Some((name.clone(), Ok(emit::generated(name, &mentioned)?)));
    let generated: Vec<_> = files.keys().filter_map(generate).collect();
    files.extend(generated);
    files
}

fn gather(glsl: &Path, name: &str, files: &mut Files, next_binding: &mut u32) {
    if files.contains_key(name) {
        return;
    }
    let text = read(&glsl.join(name)).map(|text| number_bindings(&text, next_binding));
    files.insert(name.to_owned(), text.clone());
    for line in text.iter().flat_map(|text| text.lines()) {
        if line.trim_start().starts_with("#include")
            && let Some(included) = line.split('"').nth(1)
        {
            gather(glsl, included, files, next_binding);
        }
    }
}

fn read(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn number_bindings(text: &str, next_binding: &mut u32) -> String {
    let mut pieces = text.split(AUTO_BINDING);
    let mut numbered = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        numbered += &format!("binding = {next_binding}{piece}");
        *next_binding += 1;
    }
    numbered
}

//! Finds the shader sources, and tells whether they have changed. The build script shares this file.

use std::io;
use std::path::Path;

/// Where the fingerprint of the sources that the committed SPIR-V was made from is kept.
pub const FINGERPRINT_FILE: &str = "spirv/fingerprint";

/// The files below `root/folder`, as sorted paths from `root` with forward slashes.
pub fn files(root: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() { found.extend(files(root, &path)?) } else { found.push(path) }
    }
    found.sort();
    Ok(found)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// The shaders that have a `main`, as paths from `root/glsl`.
pub fn entry_points(root: &Path) -> io::Result<Vec<String>> {
    let paths = files(root, "glsl")?.into_iter().filter(|path| has_extension(path, &["comp", "vert", "frag"]));
    Ok(paths.map(|path| path["glsl/".len()..].to_owned()).collect())
}

/// A hash (FNV-1a) of the GLSL and of the Rust that GLSL is emitted from, whatever their line ends.
pub fn fingerprint(root: &Path) -> io::Result<String> {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for path in [files(root, "glsl")?, files(root, "src/layout")?].concat() {
        if has_extension(&path, &["comp", "vert", "frag", "glsl", "rs"]) {
            for byte in path.bytes().chain(std::fs::read(root.join(&path))?).filter(|&byte| byte != b'\r') {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
    Ok(format!("{hash:016x}"))
}

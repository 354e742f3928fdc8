//! Whether two paths name one file.

use std::path::{Path, PathBuf};

/// Linux follows as many, so a longer chain is a loop.
const MAX_LINKS: usize = 40;

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a file is, or where it would be made: an absolute path without links, as far as its folders exist.
pub(super) fn resolved(path: &Path) -> PathBuf {
    if let Ok(found) = path.canonicalize() {
        return found;
    }
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default();
    match (folder_of(&end).canonicalize(), end.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => std::path::absolute(&end).unwrap_or(end),
    }
}

/// Whether both lead to one place, or are hard links to one file. Neither needs to exist.
pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false) {
        return true;
    }
    let a = resolved(a);
    let b = resolved(b);
    let ignores_case = cfg!(any(windows, target_vendor = "apple"));
    if ignores_case { a.as_os_str().eq_ignore_ascii_case(b) } else { a == b }
}

//! Windows paths in double quotes, where TOML takes each backslash for the start of an escape.

use std::path::Path;

use super::place::place_of_string;
use crate::quoted;

const ADVICE: &str = "in double quotes a backslash starts an escape, so write a Windows path in single quotes or with \
                      forward slashes";

/// What to add to a syntax error at this offset, if a backslash in double quotes is its likely cause.
pub(super) fn hint_at(text: &str, offset: usize) -> String {
    let start = text.as_bytes()[..offset.min(text.len())].iter().rposition(|&byte| byte == b'\n');
    let line = text[start.map_or(0, |newline| newline + 1)..].lines().next().unwrap_or_default();
    let mut strings = line.split('"').skip(1).step_by(2);
    let has_lone_backslash = strings.any(|string| string.replace("\\\\", "").contains('\\'));
    if has_lone_backslash { format!("; {ADVICE}") } else { String::new() }
}

/// Fails if `text` names a file in `folder` that is not there, and whose name an escape such as `\t` or `\n` has changed.
pub fn check_backslashes(text: &str, folder: &Path, path: &Path) -> Result<(), String> {
    let with_slashes = |name: &str| name.replace('\\', "/");
    let name = with_slashes(&path.to_string_lossy());
    if !name.contains(char::is_control) || folder.join(&name).exists() {
        return Ok(());
    }
    let line = place_of_string(text, |string| with_slashes(string) == name);
    Err(format!("{line}there is no file {}; {ADVICE}", quoted(&name)))
}

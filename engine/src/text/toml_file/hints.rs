//! Causes that TOML's own messages do not name, such as the backslashes of a Windows path in double quotes.

use std::path::Path;

use super::error::{TomlError, TomlErrorKind};
use super::place::place_of_string;
use crate::text::encoding::ENCODING_ADVICE;
use crate::text::quote::quoted;

const BACKSLASH: &str = "in double quotes a backslash starts an escape, so write a Windows path in single quotes or \
                         with forward slashes";

/// The likely cause of a syntax error on this line, if it is one that is hard to see.
pub(super) fn for_line(line: &str) -> Option<&'static str> {
    let mut strings = line.split('"').skip(1).step_by(2);
    if line.contains('\0') {
        Some(ENCODING_ADVICE)
    } else if strings.any(|string| string.replace("\\\\", "").contains('\\')) {
        Some(BACKSLASH)
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        Some("the line has a no-break space or the like, as text from a web page may; type a plain space")
    } else if line.contains(['\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}']) {
        Some("the line has curly quotes; type straight ones")
    } else {
        None
    }
}

/// Fails if `path`, which `text` names, is not in `folder` and has been changed by an escape such as `\t` or `\n`.
pub fn check_backslashes(text: &str, folder: &Path, path: &Path) -> Result<(), TomlError> {
    let with_slashes = |name: &str| name.replace('\\', "/");
    let name = with_slashes(&path.to_string_lossy());
    if !name.contains(char::is_control) || folder.join(&name).exists() {
        return Ok(());
    }
    let line = place_of_string(text, |string| with_slashes(string) == name);
    let message = format!("{line}there is no file {}; {BACKSLASH}", quoted(&name));
    Err(TomlError::new(TomlErrorKind::EscapedPath, message))
}

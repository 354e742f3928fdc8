//! Turns a file's bytes into text.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// What to tell someone whose file [`decode`] turned into nonsense.
pub const ENCODING_ADVICE: &str = "text must be saved as UTF-8, as Windows-1252, or as UTF-16 with a byte-order mark";

/// Decodes UTF-8, Windows-1252, or UTF-16 with a byte-order mark. Valid UTF-8 is not copied.
///
/// The result has no byte-order mark, and none of the zeros or end-of-file marks that some tools append.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const PADDING: [char; 2] = ['\0', '\u{1a}'];
    // A byte-order mark overrules this choice.
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    match encoding.decode(bytes).0 {
        Cow::Borrowed(text) => text.trim_end_matches(PADDING).into(),
        Cow::Owned(text) => text.trim_end_matches(PADDING).to_owned().into(),
    }
}

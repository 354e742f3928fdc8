//! Turns a file's bytes into text.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

/// What to tell someone whose file [`decode`] turned into nonsense.
pub const ENCODING_ADVICE: &str = "text must be saved as UTF-8, as Windows-1252, or as UTF-16 with a byte-order mark";

/// Decodes UTF-8, Windows-1252, or UTF-16 with a byte-order mark. Valid UTF-8 is not copied.
///
/// The result has no byte-order mark, and none of the zeros or end-of-file marks that some tools append.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const PADDING: [char; 2] = ['\0', '\u{1a}'];
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0,
        None => str::from_utf8(bytes).map_or_else(|_| with_stray_bytes(bytes).into(), Cow::Borrowed),
    };
    match text {
        Cow::Borrowed(text) => text.trim_end_matches(PADDING).into(),
        Cow::Owned(text) => text.trim_end_matches(PADDING).to_owned().into(),
    }
}

/// Reads only the bytes that are not UTF-8 as Windows-1252, so that one in a comment does not garble the file's names.
fn with_stray_bytes(bytes: &[u8]) -> String {
    let pieces =
        bytes.utf8_chunks().map(|chunk| (chunk.valid(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0));
    pieces.flat_map(|(valid, stray)| [valid.into(), stray]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_byte_leaves_the_rest_of_a_utf_8_file_as_it_is() {
        assert_eq!(decode(b"# caf\xe9\nusemtl Gr\xc3\xbcn"), "# caf\u{e9}\nusemtl Gr\u{fc}n");
    }
}

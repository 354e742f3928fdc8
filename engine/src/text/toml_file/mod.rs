//! Reads TOML formats that start with a `version`, with errors that name the line and the likely mend.
//!
//! Wherever a function takes `what`, that is the kind of file with its article, such as "a graph", for messages.

mod deserializer;
mod error;
mod hints;
mod place;
mod tagged;

use std::io::Read;
use std::path::Path;

use deserializer::ValueDeserializer;
pub use error::{TomlError, TomlErrorKind};
pub use hints::check_backslashes;
pub use place::place;
use place::{Offsets, line_at};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
pub use tagged::{needed, refuse_unused};
use toml_edit::{Document, Item, Value};

use super::encoding::decode;
use super::expected::without_type_names;
use super::quote::{quoted, shortened, suggestion};

const MAX_BYTES: u64 = 16 << 20;

type ValueError = serde_path_to_error::Error<serde::de::value::Error>;

/// Reads a file of at most 16 MiB, [decodes](decode) it and [tidies](tidied) it.
pub fn read(path: &Path, what: &str) -> Result<String, TomlError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("it is over 16 MiB, which is too much for {what}");
        return Err(TomlError::new(TomlErrorKind::TooLarge, message));
    }
    Ok(tidied(&decode(&bytes)))
}

/// `text` with every line ended by a line feed, and without a byte-order mark.
pub fn tidied(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Parses `text`, which must be of this `version`.
///
/// An error names its line, the key of a wrong value, and the name that a misspelt one is most like.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str, version: i64) -> Result<T, TomlError> {
    let text = tidied(text);
    let document = parse_document(&text, what, version)?;
    deserialize(document.as_item()).map_err(|error| schema_error(&document, &error))
}

/// The part of [`parse`] that is the same for every type.
fn parse_document<'a>(text: &'a str, what: &str, version: i64) -> Result<Document<&'a str>, TomlError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<i64>,
    }
    let document = Document::parse(text).map_err(|error| {
        let offset = error.span().map(|span| span.start);
        let message = explain(text, offset, error.message());
        let message = match offset.and_then(|offset| hints::for_line(place::whole_line(text, offset))) {
            Some(hint) => format!("{message}; {hint}"),
            None => message,
        };
        TomlError::new(TomlErrorKind::Syntax, message)
    })?;
    let versioned: Versioned = deserialize(document.as_item()).map_err(|error| schema_error(&document, &error))?;
    match versioned.version {
        Some(found) if found == version => Ok(document),
        Some(other) => {
            let line = place::place_in(&document, &["version"]);
            let message = format!("{line}it is of version {other}, and this Throng reads version {version}");
            Err(TomlError::new(TomlErrorKind::OtherVersion(other), message))
        }
        None => {
            let message = format!("{what} must start with `version = {version}`");
            Err(TomlError::new(TomlErrorKind::MissingVersion, message))
        }
    }
}

fn deserialize<T: DeserializeOwned>(root: &Item) -> Result<T, ValueError> {
    let value = root.clone().into_value().unwrap_or_else(|_| Value::InlineTable(Default::default()));
    serde_path_to_error::deserialize(ValueDeserializer(&value))
}

fn schema_error(document: &Document<&str>, error: &ValueError) -> TomlError {
    TomlError::new(TomlErrorKind::Schema, explain_value(document, error))
}

/// The message for valid TOML that holds a wrong key or value.
fn explain_value(document: &Document<&str>, error: &ValueError) -> String {
    let message = error.inner().to_string();
    let key_of = |segment: &Segment| match segment {
        Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    };
    let mut keys: Vec<_> = error.path().iter().map(key_of).collect();
    if let Some(unused) = tagged::unused_key(&message) {
        keys.push(unused.to_owned());
        return place::place_in(document, &keys) + &shortened(&message, 400);
    }
    if message == deserializer::TOO_MANY_VALUES {
        return format!("{}{} {message}", place::place_in(document, &keys), quoted(&error.path().to_string()));
    }
    let is_about_the_key = message.starts_with("unknown field");
    let offset =
        Offsets::find(document, &keys).map(|offsets| if is_about_the_key { offsets.key } else { offsets.value });
    explain(document.raw(), offset, &message)
}

/// Adds to a `message` of the parser or of serde its line, and the key if `offset` is where that key's value starts.
fn explain(text: &str, offset: Option<usize>, message: &str) -> String {
    let before = offset.and_then(|offset| text.get(..offset));
    let key = before.and_then(|before| before.trim_end_matches(' ').strip_suffix('='));
    let key = key.and_then(|before| before.trim_end().rsplit([' ', '\t', '\n', '{', ',']).next());
    let for_key = key.map(|key| format!(", for {}", quoted(key))).unwrap_or_default();
    let line = before.map(|before| line_at(text, before.len())).unwrap_or_default();
    // Serde writes "unknown field `a`, expected one of `b`, `c`".
    match message.rsplit_once("`, expected ").filter(|(wrong, _)| wrong.starts_with("unknown ")) {
        Some((wrong, known)) => {
            let name = wrong.split_once('`').map_or(wrong, |(_, name)| name);
            let advice = suggestion(name, known.split('`').skip(1).step_by(2));
            format!("{line}{}`{for_key}; {advice}", shortened(wrong, 140))
        }
        None => line + &shortened(&without_type_names(message), 400) + &for_key,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[allow(dead_code, reason = "only its errors are read")]
    struct Sample {
        version: i64,
        places: Vec<[f32; 2]>,
    }

    fn error(text: &str) -> String {
        parse::<Sample>(&format!("version = 1\r\n{text}"), "a sample", 1).unwrap_err().to_string()
    }

    #[test]
    fn a_mistake_gets_its_line_and_a_suggestion() {
        assert_eq!(error("plases = []"), "line 2: unknown field `plases`; did you mean \"places\"?");
        assert_eq!(error("x = []"), "line 2: unknown field `x`; choose from version, places");
        assert_eq!(error("places = [\n[1, 2],\n[1, 2, 3]]"), "line 4: \"places[1]\" has too many values");
    }

    #[test]
    fn each_error_has_a_typed_cause() {
        let kind = |text: &str| parse::<Sample>(text, "a sample", 1).unwrap_err().kind();
        assert_eq!(kind("version ="), TomlErrorKind::Syntax);
        assert_eq!(kind("places = []"), TomlErrorKind::MissingVersion);
        assert_eq!(kind("version = 2"), TomlErrorKind::OtherVersion(2));
        assert_eq!(kind("version = 1"), TomlErrorKind::Schema);
        let folder = tempfile::tempdir().unwrap();
        let missing = read(&folder.path().join("absent.toml"), "a sample").unwrap_err();
        assert_eq!(missing.kind(), TomlErrorKind::Unreadable(std::io::ErrorKind::NotFound));
        let escaped = check_backslashes("", folder.path(), Path::new("art\tree.glb")).unwrap_err();
        assert_eq!(escaped.kind(), TomlErrorKind::EscapedPath);
    }

    #[test]
    fn a_wrong_type_is_put_in_the_file_s_words() {
        assert_eq!(error("places = [[1, 'a']]"), "line 2: invalid type: string \"a\", expected a number");
        assert_eq!(error("places = [[1]]"), "line 2: invalid length 1, expected a list of 2");
    }

    #[test]
    fn what_a_word_processor_put_in_is_named() {
        assert!(error("places\u{a0}= []").contains("no-break space"));
        assert!(error("places =\u{a0}[]").contains("no-break space"));
        assert!(error("file = \u{201c}a.glb\u{201d}").contains("curly quotes"));
    }

    #[test]
    fn an_encoding_that_is_not_read_is_named() {
        let unmarked_utf_16 = Vec::from_iter("version = 1".encode_utf16().flat_map(u16::to_le_bytes));
        let message = parse::<Sample>(&decode(&unmarked_utf_16), "a sample", 1).unwrap_err().to_string();
        assert!(message.contains("must be saved as UTF-8"), "{message}");
    }

    #[test]
    fn only_a_backslash_in_double_quotes_gets_the_hint() {
        for path in [r#""C:\Users\a.glb""#, r#""art\knight.glb""#, r#""art\""#] {
            let message = error(&format!("file = {path}\nplaces = []"));
            assert!(message.starts_with("line 2: ") && message.contains("single quotes"), "{message}");
        }
        for path in [r"'art\knight.glb' x", r#""art\\knight.glb" x"#] {
            assert!(!error(&format!("file = {path}")).contains("single quotes"));
        }
    }
}

//! Reads the project's TOML formats, each of which has a version.

mod hints;
mod place;
mod tagged;

use std::io::Read;
use std::path::Path;

pub use hints::check_backslashes;
use place::line_at;
pub use place::place;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
pub use tagged::{needed, refuse_unused};

use crate::{decode, quoted, shortened, suggestion, without_type_names};

const MOST_BYTES: u64 = 16 << 20;

/// The text of a file in any usual encoding. Here and below, `what` is its kind with an article, for messages.
pub fn read(path: &Path, what: &str) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
        return Err(format!("it is over 16 MiB, which is too much for {what}"));
    }
    Ok(tidied(&decode(&bytes)))
}

/// With the line endings that TOML has, and no byte-order mark.
pub fn tidied(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// An error names its line, the key of a wrong value, and the name that a wrong one is most like.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str, version: i64) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<i64>,
    }
    let text = tidied(text);
    let table = toml::from_str::<toml::Table>(&text).map_err(|error| {
        let hint = error.span().and_then(|span| hints::of_line(place::whole_line(&text, span.start)));
        explain(&text, &error) + &hint.map(|hint| format!("; {hint}")).unwrap_or_default()
    })?;
    match from_text::<Versioned>(&text)?.version {
        Some(found) if found == version => from_text::<T>(&text)?,
        Some(other) => {
            let line = place(&text, &["version"]);
            return Err(format!("{line}it is of version {other}, and this Throng reads version {version}"));
        }
        None => return Err(format!("{what} must start with `version = {version}`")),
    };
    // Only a table's reader notices an array that is too long, and only the text's knows lines.
    serde_path_to_error::deserialize(table).map_err(|error| {
        format!("{}{} has too many values", place(&text, &keys_of(error.path())), quoted(&error.path().to_string()))
    })
}

fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let reader = toml::Deserializer::parse(text).map_err(|error| explain(text, &error))?;
    serde_path_to_error::deserialize(reader).map_err(|error| {
        let message = error.inner().message();
        let Some(unused) = tagged::unused_key(message) else { return explain(text, error.inner()) };
        let mut keys = keys_of(error.path());
        keys.push(unused.to_owned());
        place(text, &keys) + &shortened(message, 400)
    })
}

fn keys_of(path: &serde_path_to_error::Path) -> Vec<String> {
    let key = |step: &Segment| match step {
        Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    };
    path.iter().map(key).collect()
}

fn explain(text: &str, error: &toml::de::Error) -> String {
    let before = error.span().and_then(|span| text.get(..span.start));
    let key = before.and_then(|before| before.trim_end_matches(' ').strip_suffix('='));
    let key = key.and_then(|before| before.trim_end().rsplit([' ', '\t', '\n', '{', ',']).next());
    let field = key.map(|key| format!(", for {}", quoted(key))).unwrap_or_default();
    let line = before.map(|before| line_at(text, before.len())).unwrap_or_default();
    // Serde writes "unknown field `a`, expected one of `b`, `c`".
    match error.message().rsplit_once("`, expected ").filter(|(wrong, _)| wrong.starts_with("unknown ")) {
        Some((wrong, known)) => {
            let name = wrong.split_once('`').map_or(wrong, |(_, name)| name);
            format!(
                "{line}{}`{field}; {}",
                shortened(wrong, 140),
                suggestion(name, known.split('`').skip(1).step_by(2))
            )
        }
        None => line + &shortened(&without_type_names(error.message()), 400) + &field,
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
        parse::<Sample>(&format!("version = 1\r\n{text}"), "a sample", 1).unwrap_err()
    }

    #[test]
    fn a_mistake_gets_its_line_and_a_suggestion() {
        assert_eq!(error("plases = []"), "line 2: unknown field `plases`; did you mean \"places\"?");
        assert_eq!(error("x = []"), "line 2: unknown field `x`; choose from version, places");
        assert_eq!(error("places = [\n[1, 2],\n[1, 2, 3]]"), "line 4: \"places[1]\" has too many values");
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

//! Reads the project's TOML formats, each of which has a version.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};

use crate::{decode, quoted, shortened, suggestion};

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

fn tidied(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// An error names its line, the key of a wrong value, and the name that a wrong one is most like.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str, version: i64) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<i64>,
    }
    let text = tidied(text);
    let explain = |error| explain(&text, &error);
    match toml::from_str::<Versioned>(&text).map_err(explain)?.version {
        Some(found) if found == version => toml::from_str::<T>(&text).map_err(explain)?,
        Some(other) => return Err(format!("it is of version {other}, and this Throng reads version {version}")),
        None => return Err(format!("{what} must start with `version = {version}`")),
    };
    // Only a table's reader notices an array that is too long, and only the text's knows lines.
    serde_path_to_error::deserialize(toml::from_str::<toml::Table>(&text).map_err(explain)?).map_err(|error| {
        let key = |step: &Segment| match step {
            Segment::Seq { index } => index.to_string(),
            other => other.to_string(),
        };
        let keys: Vec<_> = error.path().iter().map(key).collect();
        format!("{}{} has too many values", place(&text, &keys), quoted(&error.path().to_string()))
    })
}

/// For a table whose `kind` decides its other keys: takes the value of one that this kind of `thing` needs.
pub fn needed<T>(thing: &str, key: &str, value: &mut Option<T>) -> Result<T, String> {
    value.take().ok_or_else(|| format!("this kind of {thing} needs a `{key}`"))
}

/// For the same table: fails if it has any key that its kind did not take.
pub fn refuse_unused<const N: usize>(thing: &str, left_over: [Option<&str>; N]) -> Result<(), String> {
    match left_over.into_iter().flatten().next() {
        Some(key) => Err(format!("this kind of {thing} takes no `{key}`")),
        None => Ok(()),
    }
}

fn line_at(text: &str, offset: usize) -> String {
    format!("line {}: ", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
}

/// `line N: ` for the value that these keys and indices lead to, or as far towards it as the text goes.
pub fn place(text: &str, keys: &[impl AsRef<str>]) -> String {
    let Ok(table) = DeTable::parse(text) else { return String::new() };
    let (root, mut offset) = (DeValue::Table(table.into_inner()), None);
    keys.iter().map(AsRef::as_ref).try_fold(&root, |value, key| {
        let below = value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?))?;
        offset = Some(below.span().start);
        Some(below.get_ref())
    });
    offset.map(|offset| line_at(text, offset)).unwrap_or_default()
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
        None => line + &shortened(error.message(), 400) + &field,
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
}

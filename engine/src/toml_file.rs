//! Reads the project's TOML formats, each of which has a version.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::message::{quoted, shortened};

const MOST_BYTES: u64 = 16 << 20;

/// The text of a file in any usual encoding. Here and below, `what` is its kind with an article, for messages.
pub(crate) fn read(path: &Path, what: &str) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
        return Err(format!("it is over 16 MiB, which is too much for {what}"));
    }
    Ok(crate::import::decode_text(&bytes).into_owned())
}

/// An error names its line, and the key of a wrong value.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, what: &str, version: i64) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<i64>,
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let explain = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let place = before.map(|before| format!("line {}: ", before.matches('\n').count() + 1));
        let key = before.and_then(|before| before.trim_end_matches(' ').strip_suffix('='));
        let key = key.and_then(|before| before.trim_end().rsplit([' ', '\t', '\n', '{', ',']).next());
        let field = key.map(|key| format!(", for {}", quoted(key)));
        place.unwrap_or_default() + &shortened(error.message(), 400) + &field.unwrap_or_default()
    };
    match toml::from_str::<Versioned>(&text).map_err(explain)?.version {
        Some(found) if found == version => toml::from_str(&text).map_err(explain),
        Some(other) => Err(format!("it is of version {other}, and this Throng reads version {version}")),
        None => Err(format!("{what} must start with `version = {version}`")),
    }
}

//! Putting a file's own text into errors and warnings.

/// More than any real name; a broken file's "name" can be megabytes.
const QUOTED_CHARS: usize = 120;

/// `text` with everything that could drive a terminal or reorder a line written as an escape.
pub(crate) fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

/// At most `chars` characters of `text`, escaped.
pub(crate) fn shortened(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => escaped(&text[..end]) + "...",
        None => escaped(text),
    }
}

/// `text` in quotes, escaped and cut to a readable length.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, QUOTED_CHARS))
}

/// An element of a list, such as `mesh 3 "Body"`, or `mesh 3` if it has no name.
pub(crate) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} {}", quoted(name)) }
}

/// Warnings in the order they arose, without repeats, and few enough to read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Vec<String>);

impl Warnings {
    const MOST: usize = 200;

    pub fn push(&mut self, warning: &str) {
        if self.0.len() > Self::MOST {
            return;
        }
        let warning = escaped(warning);
        if !self.0.contains(&warning) {
            self.0.push(if self.0.len() == Self::MOST { "further warnings are left out".into() } else { warning });
        }
    }

    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}

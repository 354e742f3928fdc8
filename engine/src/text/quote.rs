//! Puts a file's own text into errors and warnings.

/// Longer than any real name. A broken file's "name" can be megabytes.
const QUOTED_CHARS: usize = 120;

/// `text` with everything that could drive a terminal or reorder a line written as an escape.
pub fn escaped(text: &str) -> String {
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
pub fn shortened(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => escaped(&text[..end]) + "...",
        None => escaped(text),
    }
}

/// `text` in quotes, escaped and cut to a readable length.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, QUOTED_CHARS))
}

/// Advice about a `name` that is not among the `known` ones: the one that it is most like, or else a list of them.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let likeness =
        |other: &str| strsim::jaro_winkler(&shortened(name, QUOTED_CHARS).to_lowercase(), &other.to_lowercase());
    let likes = known.iter().map(|&other| (likeness(other), other)).filter(|&(likeness, _)| likeness > 0.78);
    match likes.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, like)) => format!("did you mean {}?", quoted(like)),
        None if known.is_empty() => "there is none".to_owned(),
        None => format!("choose from {}", shortened(&known.join(", "), 600)),
    }
}

/// Names an element of a list, such as `mesh 3 "Body"`, or `mesh 3` if it has no name.
pub(crate) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} {}", quoted(name)) }
}

/// Joins names in quotes, and counts those that are too many to read.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 24;
    let shown = names.iter().take(MOST).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{shown} and {} more", names.len() - MOST) } else { shown }
}

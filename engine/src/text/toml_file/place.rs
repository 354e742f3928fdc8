//! Finds the lines of keys and values.

use toml_edit::{Document, Item, Key, Value};

/// `line N: ` for this byte offset.
pub(super) fn line_at(text: &str, offset: usize) -> String {
    format!("line {}: ", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
}

/// The text of the line that this offset is on.
pub(super) fn whole_line(text: &str, offset: usize) -> &str {
    let newline = text.as_bytes()[..offset.min(text.len())].iter().rposition(|&byte| byte == b'\n');
    text[newline.map_or(0, |newline| newline + 1)..].lines().next().unwrap_or_default()
}

/// Where an entry's key and its value start in the text. They are the same for an item of an array.
pub(super) struct Offsets {
    pub key: usize,
    pub value: usize,
}

impl Offsets {
    /// Follows these keys and indices from the top of the document, as far as it has them.
    pub fn find(document: &Document<&str>, keys: &[impl AsRef<str>]) -> Option<Self> {
        let mut parent = document.as_item();
        let mut found = None;
        for name in keys {
            let Some((key, item)) = child(parent, name.as_ref()) else { break };
            let key_start = key.and_then(Key::span).map(|span| span.start);
            // A table that only a longer header or a dotted key implies has no text but its key.
            if let Some(value) = item.span().map(|span| span.start).or(key_start) {
                found = Some(Self { key: key_start.unwrap_or(value), value });
            }
            parent = item;
        }
        found
    }
}

/// `name` may be a key, an index, or several keys that are joined by dots.
fn child<'a>(parent: &'a Item, name: &str) -> Option<(Option<&'a Key>, &'a Item)> {
    let Some(table) = parent.as_table_like() else { return Some((None, parent.get(name.parse::<usize>().ok()?)?)) };
    if let Some((key, item)) = table.get_key_value(name) {
        return Some((Some(key), item));
    }
    let (first, rest) = name.split_once('.')?;
    let (key, item) = table.get_key_value(first)?;
    child(item, rest).or(Some((Some(key), item)))
}

pub(super) fn place_in(document: &Document<&str>, keys: &[impl AsRef<str>]) -> String {
    Offsets::find(document, keys).map(|offsets| line_at(document.raw(), offsets.value)).unwrap_or_default()
}

/// `line N: ` for the value that these keys and indices lead to, or for the last of them that `text` has.
///
/// It is empty if `text` has none of them. This parses `text`, so call it only to report an error.
pub fn place(text: &str, keys: &[impl AsRef<str>]) -> String {
    Document::parse(text).map(|document| place_in(&document, keys)).unwrap_or_default()
}

/// `line N: ` for a string value that `is_wanted`.
pub(super) fn place_of_string(text: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let Ok(document) = Document::parse(text) else { return String::new() };
    let mut unvisited = vec![document.as_item()];
    while let Some(item) = unvisited.pop() {
        if let Item::Value(Value::String(string)) = item
            && is_wanted(string.value())
        {
            return string.span().map(|span| line_at(text, span.start)).unwrap_or_default();
        }
        match item.as_table_like() {
            Some(table) => unvisited.extend(table.iter().map(|(_, item)| item)),
            None => unvisited.extend((0..).map_while(|index: usize| item.get(index))),
        }
    }
    String::new()
}

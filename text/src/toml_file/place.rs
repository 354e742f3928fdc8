//! Finds the lines of keys and values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) fn line_at(text: &str, offset: usize) -> String {
    format!("line {}: ", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
}

/// The text of the line that this offset is on.
pub(super) fn whole_line(text: &str, offset: usize) -> &str {
    let newline = text.as_bytes()[..offset.min(text.len())].iter().rposition(|&byte| byte == b'\n');
    text[newline.map_or(0, |newline| newline + 1)..].lines().next().unwrap_or_default()
}

fn root(text: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(text).ok()?.into_inner()))
}

/// A key may be an index, or several keys that are joined by dots.
fn below<'a, 'i>(value: &'a DeValue<'i>, key: &str) -> Option<&'a Spanned<DeValue<'i>>> {
    let by_index = || value.get(key.parse::<usize>().ok()?);
    let by_parts = || {
        let (first, rest) = key.split_once('.')?;
        let table = value.get(first)?;
        below(table.get_ref(), rest).or(Some(table))
    };
    value.get(key).or_else(by_index).or_else(by_parts)
}

/// `line N: ` for the value that these keys and indices lead to, or as far towards it as the text goes.
pub fn place(text: &str, keys: &[impl AsRef<str>]) -> String {
    let Some(root) = root(text) else { return String::new() };
    let (mut value, mut offset) = (&root, None);
    for key in keys {
        let Some(found) = below(value, key.as_ref()) else { break };
        (value, offset) = (found.get_ref(), Some(found.span().start));
    }
    offset.map(|offset| line_at(text, offset)).unwrap_or_default()
}

/// `line N: ` for a string that `is_wanted`.
pub(super) fn place_of_string(text: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let Some(root) = root(text) else { return String::new() };
    let mut unvisited = vec![(0, &root)];
    while let Some((offset, value)) = unvisited.pop() {
        match value {
            DeValue::String(string) if is_wanted(string) => return line_at(text, offset),
            DeValue::Array(items) => unvisited.extend(items.iter().map(|it| (it.span().start, it.get_ref()))),
            DeValue::Table(table) => unvisited.extend(table.values().map(|it| (it.span().start, it.get_ref()))),
            _ => (),
        }
    }
    String::new()
}

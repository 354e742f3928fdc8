//! Splits text into lines, whatever line ends it was saved with, and parses the numbers in it.

use super::error::{Result, invalid};
pub(super) use crate::text::decode;
use crate::text::quoted;

/// Each line, trimmed, with its number from 1. A line ends with LF, CR LF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = Some(text);
    let lines = std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) else { return Some(text) };
        // CR CR LF is what converting CR LF once too often leaves.
        let line_end = ["\r\r\n", "\r\n"].iter().find(|it| text[end..].starts_with(**it)).map_or(1, |it| it.len());
        rest = Some(&text[end + line_end..]);
        Some(&text[..end])
    });
    // Files that were joined keep their byte-order marks, and C programs write their names' terminators.
    (1..).zip(lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0'))))
}

/// Parses a finite number.
pub(super) fn number(word: &str) -> Result<f32> {
    match word.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if is_non_finite(word) => invalid!(NotFinite, "{} is not a finite number", quoted(word)),
        _ if !word.ends_with(',') && word.replacen(',', ".", 1).parse::<f32>().is_ok() => {
            invalid!(Syntax, "{} has a decimal comma; export the file again with a decimal point", quoted(word))
        }
        _ => invalid!(Syntax, "{} is not a number", quoted(word)),
    }
}

/// Whether `word` spells an infinity or NaN. The C library of Windows writes `1.#INF`, `-1.#IND` and `-nan(ind)`.
pub(super) fn is_non_finite(word: &str) -> bool {
    word.parse::<f32>().map_or_else(|_| word.contains("1.#") || word.contains("nan("), |value| !value.is_finite())
}

/// A line of numbers up to its `#`, unless that is part of one of them.
pub(super) fn before_comment(line: &str) -> &str {
    let is_in_number = |at: usize| line[..at].ends_with("1.") && line[at + 1..].starts_with(['I', 'Q', 'S']);
    line.match_indices('#').find(|&(at, _)| !is_in_number(at)).map_or(line, |(at, _)| &line[..at])
}

//! Text in whatever encoding and line ends it was saved with, and the numbers in it.

use std::borrow::Cow;

use super::error::{Result, invalid};
use crate::message::quoted;

/// What Windows-1252 has at 0x80 to 0x9f, where Latin-1 has control codes that no text uses.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// A text file without its byte-order mark, and without the padding or end-of-file mark that some tools append.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // All these formats start with ASCII, so zeros give a wide encoding away even without a mark.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes).into(),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(bytes, u32::from_be_bytes).into(),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes).into(),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes).into(),
        _ => from_bytes(bytes),
    };
    match text {
        Cow::Borrowed(text) => trim_marks(text).into(),
        Cow::Owned(text) => trim_marks(&text).to_owned().into(),
    }
}

fn trim_marks(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}'])
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    units.map(|c| char::from_u32(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// UTF-8, with each byte that is not UTF-8 read as Windows-1252.
pub(super) fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let legacy = |&byte: &u8| WINDOWS_1252.chars().nth(usize::from(byte ^ 0x80)).unwrap_or(byte.into());
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(legacy));
    }
    text.into()
}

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

/// A finite number.
pub(super) fn number(word: &str) -> Result<f32> {
    match word.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if is_non_finite(word) => invalid!("{} is not a finite number", quoted(word)),
        _ if !word.ends_with(',') && word.replacen(',', ".", 1).parse::<f32>().is_ok() => {
            invalid!("{} has a decimal comma; export the file again with a decimal point", quoted(word))
        }
        _ => invalid!("{} is not a number", quoted(word)),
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

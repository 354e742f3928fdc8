//! The line syntax that OBJ and MTL share.

use crate::import::error::{Result, Within, invalid};
use crate::import::text;

/// A keyword and what follows it, with continued lines joined.
#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    /// The line that it starts on.
    pub line: usize,
    /// In lower case.
    pub keyword: &'a str,
    /// Trimmed. A `#` is still in it, since names can have one.
    pub rest: &'a str,
}

/// Calls `read` with each statement, and names the line in its errors.
pub(super) fn for_each(text: &str, mut read: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let (mut lines, mut joined, mut lower) = (text::lines(text), String::new(), String::new());
    while let Some((line, mut content)) = lines.next() {
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        if content.ends_with('\\') {
            joined.clear();
            while let Some(start) = content.strip_suffix('\\') {
                joined.extend([start.trim_end(), " "]);
                content = lines.next().unwrap_or_default().1;
            }
            joined.push_str(content);
            content = joined.trim();
        }
        let (keyword, rest) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
        keyword.clone_into(&mut lower);
        lower.make_ascii_lowercase();
        read(Statement { line, keyword: &lower, rest: rest.trim_start() }).within(|| format!("line {line}"))?;
    }
    Ok(())
}

impl<'a> Statement<'a> {
    /// The words before any comment.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        text::before_comment(self.rest).split_whitespace()
    }

    /// Up to `N` numbers, padded with zeros, and how many there were: at least `least`.
    pub fn numbers<const N: usize>(self, least: usize) -> Result<([f32; N], usize)> {
        let (mut values, mut count) = ([0.0; N], 0);
        for (value, word) in values.iter_mut().zip(self.words()) {
            *value = text::number(word)?;
            count += 1;
        }
        if count < least {
            invalid!("{} needs {least} numbers, but has {count}; the file may be truncated", self.keyword);
        }
        Ok((values, count))
    }
}

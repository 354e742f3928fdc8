//! Splits a BVH file into words. Line ends only divide words, so they are counted and not returned.

use crate::asset::import::error::{Fault, InvalidKind, Result, invalid};
use crate::asset::import::text;
use crate::text::quoted;

pub(super) struct Words<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    rest_of_line: &'a str,
    /// How many words the file has room for.
    pub max_words: usize,
    /// The line of the last word.
    pub line: usize,
    /// Characters that stand as words of their own.
    pub marks: &'static [char],
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
        let lines = text::lines(text).filter(move |(_, line)| !line.is_empty() && !is_comment(line));
        Self {
            lines: Box::new(lines),
            rest_of_line: "",
            max_words: text.len().div_ceil(2),
            line: 1,
            marks: &['{', '}'],
        }
    }

    pub fn next(&mut self) -> Option<&'a str> {
        if self.rest_of_line.is_empty() {
            (self.line, self.rest_of_line) = self.lines.next()?;
        }
        let end = self.rest_of_line.find(|c: char| c.is_whitespace() || self.marks.contains(&c));
        Some(self.take(end.map_or(self.rest_of_line.len(), |end| end.max(1))))
    }

    /// Whether the last word ended its line.
    pub fn is_at_line_end(&self) -> bool {
        self.rest_of_line.is_empty()
    }

    /// The rest of the line, up to a brace: names can have spaces.
    pub fn name(&mut self) -> &'a str {
        self.take(self.rest_of_line.find('{').unwrap_or(self.rest_of_line.len())).trim_end()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest_of_line.split_at(bytes);
        self.rest_of_line = rest.trim_start();
        taken
    }

    /// The next word, which should be `what`.
    pub fn need(&mut self, what: &str) -> Result<&'a str> {
        self.next().ok_or_else(|| {
            Fault::invalid(InvalidKind::Truncated, format!("the file is truncated: it ends where {what} should be"))
        })
    }

    pub fn keyword(&mut self, keyword: &str) -> Result<()> {
        match self.need(keyword)? {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => invalid!(Syntax, "expected {keyword}, but found {}", quoted(word)),
        }
    }

    pub fn number(&mut self, what: &str) -> Result<f32> {
        text::number(self.need(what)?)
    }

    pub fn count(&mut self, what: &str) -> Result<usize> {
        let word = self.need(what)?;
        let whole = word.split_once('.').filter(|(_, decimals)| decimals.bytes().all(|digit| digit == b'0'));
        let digits = whole.map_or(word, |(digits, _)| digits);
        digits
            .parse()
            .map_err(|_| Fault::invalid(InvalidKind::Syntax, format!("expected {what}, but found {}", quoted(word))))
    }
}

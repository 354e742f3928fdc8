//! The line syntax that OBJ and MTL share.

use crate::asset::import::error::{Result, Within, invalid};
use crate::asset::import::text;

/// The statements that end in a name. A name can end in a backslash, as a Windows folder's does, without continuing the line.
const NAMING: &str = "g o usemtl mtllib usemap maplib newmtl bump norm disp decal refl map_bump map_d map_ka map_kd \
                      map_ke map_kn map_ks map_ns map_pm map_pr map_ps map_refl map_tr";

const OTHERS: &str = "v vt vn vp f fo l p s ka kd ks ke ns ni d tr tf illum pr pm ps pc pcr aniso anisor sharpness";

fn starts_with_one_of(keywords: &str, line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether `line` can be the rest of the statement before it.
fn is_continuation(line: &str) -> bool {
    !(line.is_empty() || line.starts_with('#') || starts_with_one_of(NAMING, line) || starts_with_one_of(OTHERS, line))
}

/// A keyword and what follows it, with continued lines joined.
#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    /// The line that it starts on.
    pub line: usize,
    /// The keyword, in lower case.
    pub keyword: &'a str,
    /// The rest, trimmed. Any `#` is still in it, since names can have one.
    pub rest: &'a str,
}

/// Calls `read` with each statement, and names the line in its errors.
pub(super) fn for_each(text: &str, mut read: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let mut lines = text::lines(text).peekable();
    let mut joined = String::new();
    let mut lower = String::new();
    while let Some((line, mut content)) = lines.next() {
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        if content.ends_with('\\') {
            joined.clear();
            let ends_in_name = starts_with_one_of(NAMING, content);
            while let Some(start) = content.strip_suffix('\\') {
                let next = lines.next_if(|(_, next)| is_continuation(next));
                if next.is_none() && ends_in_name {
                    break;
                }
                joined.extend([start.trim_end(), " "]);
                content = next.unwrap_or_default().1;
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

    /// Parses at least `least` and up to `N` numbers. Returns them, padded with zeros, and how many there were.
    pub fn numbers<const N: usize>(self, least: usize) -> Result<([f32; N], usize)> {
        let (mut values, mut count) = ([0.0; N], 0);
        for (value, word) in values.iter_mut().zip(self.words()) {
            *value = text::number(word)?;
            count += 1;
        }
        if count < least {
            invalid!(Truncated, "{} needs {least} numbers, but has {count}; the file may be truncated", self.keyword);
        }
        Ok((values, count))
    }
}

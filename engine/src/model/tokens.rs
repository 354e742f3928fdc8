//! A joint's name as words.

/// The runs of letters and of digits, split at capitals too, in lower case: `LHipJoint2` is l, hip, joint, 2.
/// A namespace, which ends with a colon or a bar, is left out.
pub(crate) fn name_tokens(text: &str) -> Vec<String> {
    /// More than any real name has.
    const MOST_CHARS: usize = 256;
    let text = text.rsplit([':', '|']).next().unwrap_or(text);
    let chars: Vec<char> = text.chars().take(MOST_CHARS).collect();
    let mut spaced = String::new();
    for (at, &this) in chars.iter().enumerate() {
        let (before, after) = (chars[at.saturating_sub(1)], chars.get(at + 1).copied().unwrap_or(' '));
        let starts_word = this.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
        spaced.extend((starts_word || this.is_numeric() != before.is_numeric()).then_some(' '));
        spaced.push(if this.is_alphanumeric() { this.to_ascii_lowercase() } else { ' ' });
    }
    spaced.replace("left", " left ").replace("right", " right ").split_whitespace().map(str::to_owned).collect()
}

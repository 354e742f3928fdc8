//! Splits a joint's name into words.

/// The runs of letters and of digits, also split at capitals, in lower case: `LHipJoint2` gives l, hip, joint, 2.
/// A namespace, which ends with a colon or a bar, is left out.
pub(crate) fn name_tokens(text: &str) -> Vec<String> {
    /// A longer name is cut short. No real one comes near this.
    const MAX_CHARS: usize = 256;
    let text = text.rsplit([':', '|']).next().unwrap_or(text);
    let chars: Vec<char> = text.chars().take(MAX_CHARS).collect();
    let mut spaced = String::new();
    for (at, &this) in chars.iter().enumerate() {
        let before = chars[at.saturating_sub(1)];
        let after = chars.get(at + 1).copied().unwrap_or(' ');
        let starts_word = this.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
        if starts_word || this.is_numeric() != before.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if this.is_alphanumeric() { this.to_ascii_lowercase() } else { ' ' });
    }
    spaced.replace("left", " left ").replace("right", " right ").split_whitespace().map(str::to_owned).collect()
}

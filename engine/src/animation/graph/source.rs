//! The file that a description was read from, kept so that errors can name their line.

use crate::text::toml_file;

use super::error::GraphError;

/// Where a description came from, for messages. Both are empty for one that was made in code.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    pub file: String,
    pub text: String,
}

/// Two descriptions are equal if they say the same, wherever they were written.
impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Source {
    /// Adds the file and the line to an error.
    pub fn locate(&self, error: GraphError) -> GraphError {
        let line = toml_file::place(&self.text, &error.keys);
        match line.trim_end_matches(": ") {
            "" => error.within(&self.file),
            line if self.file.is_empty() => error.within(line),
            line => error.within(&format!("{line} of {}", self.file)),
        }
    }
}

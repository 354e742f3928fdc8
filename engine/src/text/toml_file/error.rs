//! Why a TOML file was refused.

use std::io;

/// Why a TOML file was refused. The message names the line and the likely fix, but not the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TomlError {
    kind: TomlErrorKind,
    message: String,
}

/// The cause of a [`TomlError`], for programs that act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TomlErrorKind {
    /// The system could not open or read the file.
    Unreadable(io::ErrorKind),
    /// The file is over the limit on its size.
    TooLarge,
    /// The text is not TOML.
    Syntax,
    /// The file has no `version`.
    MissingVersion,
    /// The file is of this version, and another one is read.
    OtherVersion(i64),
    /// A key is unknown or missing, or its value is wrong.
    Schema,
    /// A backslash in a path was read as an escape.
    EscapedPath,
}

impl TomlError {
    pub(super) fn new(kind: TomlErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// What sort of thing is wrong.
    pub fn kind(&self) -> TomlErrorKind {
        self.kind
    }
}

impl From<io::Error> for TomlError {
    fn from(error: io::Error) -> Self {
        Self::new(TomlErrorKind::Unreadable(error.kind()), error.to_string())
    }
}

//! Why a file did not load.

use std::io;

pub(super) use super::error_kind::{InvalidKind, UnsupportedKind};
use crate::Cancelled;
use crate::asset::wardrobe::WardrobeError;
use crate::model::ModelError;
use crate::text::escaped;

/// Why a file did not load. The message names the file, the element and the cause, and is safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file, or one that it needs, could not be read.
    #[error("{}{}", place(.file, .element), escaped(&.error.to_string()))]
    #[non_exhaustive]
    Unreadable {
        /// The model's path or name.
        file: String,
        /// What named the other file; empty if it is the model's own that failed.
        element: String,
        /// The reason.
        error: io::Error,
    },
    /// The file needs a format, extension or cargo feature that is not there.
    #[error("{}{}", place(.file, .element), escaped(.cause))]
    #[non_exhaustive]
    Unsupported {
        /// The model's path or name.
        file: String,
        /// Where in the file; empty for the file as a whole.
        element: String,
        /// What sort of thing is needed.
        kind: UnsupportedKind,
        /// What is needed, in words.
        cause: String,
    },
    /// The file breaks its format's rules.
    #[error("{}{}", place(.file, .element), escaped(.cause))]
    #[non_exhaustive]
    Invalid {
        /// The model's path or name.
        file: String,
        /// Where in the file; empty for the file as a whole.
        element: String,
        /// What sort of rule is broken.
        kind: InvalidKind,
        /// What is wrong, in words.
        cause: String,
    },
    /// The file is past one of the [`Limits`](super::Limits).
    #[error("{}needs {needed} {unit}, past the importer's limit of {allowed} (`{limit}`)", place(.file, .element))]
    #[non_exhaustive]
    TooLarge {
        /// The model's path or name.
        file: String,
        /// Where in the file the limit was passed; empty for the file as a whole.
        element: String,
        /// The field of `Limits` to raise.
        limit: &'static str,
        /// What is counted.
        unit: &'static str,
        /// The count so far.
        needed: u64,
        /// The most that it may be.
        allowed: u64,
    },
    /// The file was read, but what it holds is not a valid model.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The file is a wardrobe that has a mistake.
    #[error(transparent)]
    Wardrobe(WardrobeError),
    /// [`Progress::cancel`](crate::Progress::cancel) stopped the load.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for ImportError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

fn place(file: &str, element: &str) -> String {
    escaped(&if element.is_empty() { format!("{file}: ") } else { format!("{file}: {element}: ") })
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// An error that does not yet name its file. The importer adds that, and makes it an [`ImportError`].
#[derive(Debug)]
pub(super) struct Fault {
    element: String,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Unreadable(io::Error),
    Unsupported(UnsupportedKind, String),
    Invalid(InvalidKind, String),
    TooLarge { limit: &'static str, unit: &'static str, needed: u64, allowed: u64 },
    Wardrobe(WardrobeError),
    Cancelled,
}

impl Fault {
    fn new(cause: Cause) -> Self {
        Self { element: String::new(), cause }
    }

    pub fn invalid(kind: InvalidKind, cause: impl Into<String>) -> Self {
        Self::new(Cause::Invalid(kind, cause.into()))
    }

    pub fn unsupported(kind: UnsupportedKind, cause: impl Into<String>) -> Self {
        Self::new(Cause::Unsupported(kind, cause.into()))
    }

    pub fn needs_feature(what: &str, feature: &'static str) -> Self {
        let cause = format!("{what} needs the cargo feature `{feature}` of throng, which this build lacks");
        Self::unsupported(UnsupportedKind::CargoFeature(feature), cause)
    }

    pub fn too_large(limit: &'static str, unit: &'static str, needed: u64, allowed: u64) -> Self {
        Self::new(Cause::TooLarge { limit, unit, needed, allowed })
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.cause, Cause::Unreadable(_))
    }

    /// The message, for a fault in something that a model can do without. Limits and cancellation stay errors.
    pub fn into_warning(self) -> Result<String> {
        let cause = match &self.cause {
            Cause::Unreadable(error) => &error.to_string(),
            Cause::Unsupported(_, cause) | Cause::Invalid(_, cause) => cause,
            Cause::TooLarge { .. } | Cause::Wardrobe(_) | Cause::Cancelled => return Err(self),
        };
        Ok(if self.element.is_empty() { cause.clone() } else { format!("{}: {cause}", self.element) })
    }

    pub fn in_file(self, file: &str) -> ImportError {
        let (file, element) = (file.to_owned(), self.element);
        match self.cause {
            Cause::Unreadable(error) => ImportError::Unreadable { file, element, error },
            Cause::Unsupported(kind, cause) => ImportError::Unsupported { file, element, kind, cause },
            Cause::Invalid(kind, cause) => ImportError::Invalid { file, element, kind, cause },
            Cause::TooLarge { limit, unit, needed, allowed } => {
                ImportError::TooLarge { file, element, limit, unit, needed, allowed }
            }
            Cause::Wardrobe(error) => ImportError::Wardrobe(error.in_file(&file)),
            Cause::Cancelled => ImportError::Cancelled,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(Cause::Unreadable(error))
    }
}

impl From<WardrobeError> for Fault {
    fn from(error: WardrobeError) -> Self {
        Self::new(Cause::Wardrobe(error))
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self::new(Cause::Cancelled)
    }
}

pub(super) trait Within {
    /// Names the element that was being read. Outer elements come first in the message.
    fn within<S: Into<String>>(self, element: impl FnOnce() -> S) -> Self;
}

impl<T> Within for Result<T> {
    fn within<S: Into<String>>(self, element: impl FnOnce() -> S) -> Self {
        self.map_err(|Fault { element: inner, cause }| {
            let outer = element().into();
            Fault { element: if inner.is_empty() { outer } else { format!("{outer}, {inner}") }, cause }
        })
    }
}

/// Returns an "invalid" fault of one [`InvalidKind`], with a formatted cause.
macro_rules! invalid {
    ($kind:ident, $($format:tt)*) => {
        return Err($crate::asset::import::error::Fault::invalid(
            $crate::asset::import::error::InvalidKind::$kind,
            format!($($format)*),
        ))
    };
}

pub(super) use invalid;

/// Runs another crate's decoder and catches its panics, so that a bug which a damaged file sets off costs only that file.
pub(super) fn contained<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Fault::invalid(InvalidKind::Undecodable, "the data is damaged: its decoder failed")))
}

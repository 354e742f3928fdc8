//! Why there is no sky.

use std::fmt::Display;
use std::path::Path;

/// Why a file, a panorama or an atmosphere does not make a [`Sky`](super::Sky).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SkyError(String);

impl SkyError {
    pub(super) fn needs(what: impl Display) -> Self {
        Self(format!("a sky needs {what}"))
    }

    pub(super) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

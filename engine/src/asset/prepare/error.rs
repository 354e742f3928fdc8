//! Why a model could not be prepared.

use crate::Cancelled;
use crate::model::Model;
use crate::text::escaped;

/// Why a model could not be prepared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PrepareError {
    /// The model has more of something than the shaders can index.
    #[error("{model} has {count} {what}, and the limit is {limit}; split it into several models")]
    TooMany {
        /// The model's name.
        model: String,
        /// What there is too much of.
        what: &'static str,
        /// How many it has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// The LODs or the textures in a prepared file do not suit its model, although its checksum matches.
    #[error("{}: the prepared model is damaged: {what} is wrong; prepare it again", escaped(.model))]
    #[non_exhaustive]
    Damaged {
        /// The model's name.
        model: String,
        /// The first thing that was found to be wrong.
        what: &'static str,
    },
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(super) fn check_count(model: &Model, what: &'static str, count: usize, limit: usize) -> Result<(), PrepareError> {
    if count > limit {
        Err(PrepareError::TooMany { model: model.name().to_owned(), what, count, limit })
    } else {
        Ok(())
    }
}

//! Why a model could not be prepared.

use crate::Cancelled;
use crate::model::Model;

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

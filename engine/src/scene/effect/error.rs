//! What is wrong with an effect.

use crate::SceneError;

/// Why an effect cannot be read or built. The message names the file, the line, the element and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct EffectError {
    message: String,
    keys: Vec<String>,
}

impl EffectError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), keys: Vec::new() }
    }

    /// Says that it is of what stands under these keys, above any that it has already.
    pub(super) fn under(mut self, keys: &[&str]) -> Self {
        self.keys.splice(..0, keys.iter().map(|&key| key.to_owned()));
        self
    }

    /// After [`Effects::check`](super::Effects::check), the keys and indices that lead to the wrong value in a file, such
    /// as `bodies`, `crate` and `mass_kg`.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }
}

impl From<SceneError> for EffectError {
    fn from(error: SceneError) -> Self {
        // The checks of this module end each field's description with its key, as in "a collider's radius_m".
        let key = match &error {
            SceneError::Invalid { field, .. } => field.rsplit(' ').next(),
            _ => None,
        };
        Self::new(error).under(&Vec::from_iter(key.into_iter().flat_map(|key| key.split('.'))))
    }
}

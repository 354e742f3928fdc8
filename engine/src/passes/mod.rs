//! The techniques, one to a file. Each has shaders in a folder of its name.

pub(crate) mod attach;
pub(crate) mod cells;
pub(crate) mod far;
pub(crate) mod ground;
pub(crate) mod lighting;
pub(crate) mod occlusion;
pub(crate) mod particles;
pub(crate) mod pose;
pub(crate) mod select;
pub(crate) mod simulate;
pub(crate) mod skin;
pub(crate) mod surface;

use std::collections::HashMap;
use std::hash::Hash;

use crate::gpu::{GpuError, Pipeline};

/// The variants of a pipeline, each made when it is first needed.
struct Variants<K>(HashMap<K, Pipeline>);

impl<K: Copy + Eq + Hash> Variants<K> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn ensure(&mut self, key: K, make: impl FnOnce() -> Result<Pipeline, GpuError>) -> Result<&Pipeline, GpuError> {
        Ok(match self.0.entry(key) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(entry) => entry.insert(make()?),
        })
    }
}

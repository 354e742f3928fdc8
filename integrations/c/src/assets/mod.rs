//! What is loaded once, never changes, and is shared by scenes.

pub(crate) mod graph;
pub(crate) mod level;
pub(crate) mod model;
mod model_info;
pub(crate) mod sky;

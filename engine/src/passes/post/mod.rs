//! From HDR light to the target, and what is drawn over the finished picture.

pub(crate) mod bloom;
pub(crate) mod compose;
pub(crate) mod debug_lines;
pub(crate) mod effect;
pub(crate) mod fxaa;
pub(crate) mod marks;
pub(crate) mod overlay;
pub(crate) mod picking;
pub(crate) mod taa;
pub(crate) mod tone_map;

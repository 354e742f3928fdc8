//! Decides what a view draws, and at which LOD.

pub(crate) mod cells;
pub(crate) mod hi_z;
pub(crate) mod query;
pub(crate) mod select;

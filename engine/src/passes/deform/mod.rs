//! Poses skeletons and skins vertices, for the jobs that visibility has listed.

pub(crate) mod listed;
pub(crate) mod pose;
pub(crate) mod skin;

//! The ground: a flat square, and a terrain within it.

pub(crate) mod plane;
mod terrain;

pub(crate) use terrain::TerrainPass;

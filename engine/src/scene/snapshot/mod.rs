//! Snapshots: a running simulation as a file, which a scene with the same models and level can go on from.

mod file;
mod fingerprint;
mod restore;
mod saved;

pub use file::{Snapshot, SnapshotError};
pub(crate) use saved::{DeviceArrays, SavedScene};

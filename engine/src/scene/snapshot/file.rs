//! A snapshot, and its file. That has the frame of `asset/container.rs`. Its first section is a `SavedScene` in postcard's
//! encoding, and its second is the application's own.

use std::sync::Arc;

use crate::asset::container::{self, ContainerError, Format};

const FORMAT: Format = Format { magic: b"\x89THRSNP\n", version: 1 };

/// A scene's simulation at one moment, from [`Scene::snapshot`](crate::Scene::snapshot). Clones share their data.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) scene: Arc<[u8]>,
    /// Whatever the application wants to keep with it, such as its handles. It starts empty.
    pub user_data: Vec<u8>,
}

/// Why a snapshot cannot be read or restored. The scene is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are something else.
    #[error("this is not a snapshot of Throng's")]
    NotASnapshot,
    /// It has been cut short or changed.
    #[error("the snapshot is damaged or cut short; copy or save it again")]
    Damaged,
    /// A later release wrote it.
    #[error("the snapshot is of version {0}, and this Throng reads version {current}; upgrade", current = FORMAT.version)]
    Version(u32),
    /// The scene does not have what the saved one had. The text says what.
    #[error("the snapshot is of another scene: {0}")]
    OtherScene(String),
}

impl Snapshot {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        container::write_as(FORMAT, [&self.scene, &self.user_data])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. A checksum finds damage, but the contents are trusted, as a program's own
    /// memory is: do not restore a stranger's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        if !bytes.starts_with(FORMAT.magic) {
            return Err(SnapshotError::NotASnapshot);
        }
        match container::read_as(FORMAT, bytes) {
            Ok([scene, user_data]) => Ok(Self { scene: scene.into(), user_data: user_data.to_vec() }),
            Err(ContainerError::Version(version)) => Err(SnapshotError::Version(version)),
            Err(_) => Err(SnapshotError::Damaged),
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("bytes", &self.scene.len()).finish_non_exhaustive()
    }
}

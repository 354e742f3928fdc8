//! Reads glTF, GLB, OBJ and BVH files into a [`Model`].
//!
//! ```no_run
//! let knight = throng::import::load("knight.glb")?;
//! for warning in knight.warnings() {
//!     eprintln!("{warning}");
//! }
//! # Ok::<(), throng::import::ImportError>(())
//! ```
//!
//! A file's content decides its format. An [`Importer`] sets limits, follows progress, and reads from memory. The
//! cargo features `draco`, `ktx2` and `webp` add those decoders.

mod bvh;
mod context;
mod error;
mod error_kind;
mod files;
mod format;
mod gltf;
mod images;
mod importer;
mod limits;
mod obj;
mod tangents;
mod text;

use std::path::Path;

pub use error::ImportError;
pub use error_kind::{InvalidKind, UnsupportedKind};
pub use images::ImageFileError;
pub(crate) use images::load as load_image;
pub use importer::Importer;
pub use limits::Limits;

use crate::Model;

/// Reads a model file and the files that it names, with the defaults of [`Importer::new`].
pub fn load(path: impl AsRef<Path>) -> Result<Model, ImportError> {
    Importer::new().load(path)
}

//! Reads glTF, GLB, FBX, OBJ and BVH files, [prepared](crate::Preparer) ones and [wardrobes](crate::wardrobe) into a [`Model`].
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
//! cargo features `fbx`, `draco`, `ktx2` and `webp` add those decoders.

mod bvh;
mod context;
mod edges;
mod error;
mod error_kind;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod format;
mod gltf;
mod images;
mod importer;
mod limits;
mod obj;
mod pack;
mod prepared;
mod tangents;
mod text;
mod wardrobe;

use std::path::Path;

pub use error::ImportError;
pub use error_kind::{InvalidKind, UnsupportedKind};
pub use images::ImageFileError;
pub(crate) use images::load as load_image_within;
pub use importer::Importer;
pub use limits::Limits;
pub use pack::clip_files;

use crate::Model;
use crate::model::Image;

/// Reads a model file and the files that it names, with the defaults of [`Importer::new`].
pub fn load(path: impl AsRef<Path>) -> Result<Model, ImportError> {
    Importer::new().load(path)
}

/// Reads a picture by itself, as for [`Model::with_texture`]. It may be of any format and size that a model's textures may.
pub fn load_image(path: impl AsRef<Path>) -> Result<Image, ImageFileError> {
    load_image_within(path.as_ref(), Limits::default().image_side)
}

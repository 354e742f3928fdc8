//! Packs a model into the buffers that the shaders read. It needs no device, so it can run on any thread.

mod arrays;
mod clips;
mod emitting;
mod error;
mod keys;
mod loading;
mod packed;
mod packing;
mod paint;
mod prepared_model;
mod program;
mod software;
mod strips;
mod surface;
mod textures;

pub(crate) use arrays::{ARRAYS, ArrayKind, SPACES, Space};
pub use error::PrepareError;
pub use loading::{LoadError, Loading};
pub(crate) use packed::Packed;
pub(crate) use packing::{pack_affine, unpack_affine, unpack_normal};
pub(crate) use paint::Paint;
pub use prepared_model::{DetailLevel, PreparedModel};
pub(crate) use textures::SampledImage;

//! Packs a model into the buffers that the shaders read. It needs no device, so it can run on any thread.

mod arrays;
mod blocks;
mod builds;
mod cache;
mod chains;
mod clips;
mod cost;
mod derived;
mod emitting;
mod error;
mod keys;
mod loading;
mod micromaps;
mod mip_chain;
mod packed;
mod packing;
mod paint;
mod prepared_model;
mod preparer;
mod program;
mod software;
mod strips;
mod surface;
mod textures;

pub(crate) use arrays::{ARRAYS, ArrayKind, SPACES, Space};
pub use cost::{ModelMemory, SlowPath};
pub use error::PrepareError;
pub(crate) use keys::{KeyBlockId, Keys};
pub use loading::{LoadError, Loading};
pub(crate) use mip_chain::{MipLevel, TexelFormat};
pub(crate) use packed::Packed;
pub(crate) use packing::{pack_affine, unpack_affine, unpack_normal};
pub(crate) use paint::Paint;
pub use prepared_model::{DetailLevel, PreparedModel};
pub use preparer::{Preparer, SaveError};
pub(crate) use textures::SampledImage;

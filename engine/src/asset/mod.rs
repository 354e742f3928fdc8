//! Files in, packed buffers out. Nothing here knows Vulkan.

pub(crate) mod container;
pub mod import;
pub(crate) mod level;
pub(crate) mod lod;
pub(crate) mod prepare;
pub(crate) mod sky;
pub mod wardrobe;

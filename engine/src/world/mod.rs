//! What characters stand and walk on. Nothing here knows Vulkan.

pub(crate) mod terrain;

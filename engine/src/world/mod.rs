//! What characters stand and walk on. Nothing here knows Vulkan.

pub(crate) mod bvh;
pub(crate) mod navmesh;
pub(crate) mod terrain;
pub(crate) mod zone;

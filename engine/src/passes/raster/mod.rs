//! Fills the shadow atlas and the G-buffer.

pub(crate) mod gbuffer;
pub(crate) mod ground;
pub(crate) mod hardware;
pub(crate) mod host_shadows;
pub(crate) mod light_shadows;
pub(crate) mod opaque;
pub(crate) mod shadow_atlas;
pub(crate) mod software;
pub(crate) mod software_shadows;

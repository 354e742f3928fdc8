//! Turns the G-buffer into HDR light, and draws what is blended over it.

pub(crate) mod clustered_lights;
pub(crate) mod debug_view;
pub(crate) mod gtao;
pub(crate) mod host_lighting;
pub(crate) mod lighting;
pub(crate) mod oit;
pub(crate) mod particles;

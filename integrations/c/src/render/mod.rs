//! Renderers of either kind, and the headless one's calls.

pub(crate) mod camera;
mod headless;
mod renderers;
mod settings;
pub(crate) mod state;
mod stats;

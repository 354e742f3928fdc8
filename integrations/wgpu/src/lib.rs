//! Throng on wgpu's device. `docs/wgpu.md` is the guide, and `examples/wall` is a whole program.
//!
//! `request_device` makes a device that suits both, with a `Renderer` on it. `Renderer::compose` then draws a scene among
//! what wgpu has drawn, with no `unsafe`. For shadows, several views or a render graph, record a frame in phases.
//!
//! Each supported version of wgpu has a feature and a module, with the same items. Those of the newest are also here.

mod error;

pub use error::Error;
pub use throng;

/// For wgpu 29.
#[cfg(feature = "wgpu-29")]
#[path = "glue"]
pub mod v29 {
    pub use wgpu_29 as wgpu;

    /// The state in which wgpu keeps a depth attachment.
    const DEPTH_TARGET: wgpu::TextureUses = wgpu::TextureUses::DEPTH_STENCIL_WRITE;

    mod device;
    mod loans;
    mod renderer;

    pub use device::{enable_features, request_device, wanted_features};
    pub use loans::Loans;
    pub use renderer::{Recorded, Renderer};
}

/// For wgpu 31.
#[cfg(feature = "wgpu-31")]
#[path = "glue"]
#[allow(clippy::duplicate_mod, reason = "one source serves each version")]
pub mod v31 {
    pub use wgpu_31 as wgpu;

    /// The state in which wgpu keeps a depth attachment.
    const DEPTH_TARGET: wgpu::TextureUses = wgpu::TextureUses::DEPTH_WRITE.union(wgpu::TextureUses::STENCIL_WRITE);

    mod device;
    mod loans;
    mod renderer;

    pub use device::{enable_features, request_device, wanted_features};
    pub use loans::Loans;
    pub use renderer::{Recorded, Renderer};
}

#[cfg(feature = "wgpu-31")]
pub use v31::*;

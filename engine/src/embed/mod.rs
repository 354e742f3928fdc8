//! Throng as a part of another Vulkan renderer. `docs/embedding.md` is the guide, and `examples/` has whole programs.
//!
//! Make a device with the [`Features`], and lend it through [`Gpu::from_host`](crate::Gpu::from_host). Each frame,
//! [`Renderer::record`](crate::Renderer::record) records into your command buffer, at any of three depths:
//!
//! 1. [`Recording::draw`]: a finished picture in your image.
//! 2. [`Recording::compose`]: the crowd's light, depth and motion among your scene's. [`Recording::compose_lit`] puts it in your shadows.
//! 3. [`Recording::skin`]: skinned vertices and indirect draws for your own pipelines.
//!
//! For several scenes, or several command buffers, record the frame's three phases apart:
//! [`record_simulation`](crate::Renderer::record_simulation), [`record_views`](crate::Renderer::record_views) and
//! [`record_finish`](crate::Renderer::record_finish).

mod ambient;
mod composition;
mod fog;
mod image;
mod lighting;
mod loans;
mod phases;
mod recording;
mod shadow_view;
mod skinned;
mod view;

pub use ambient::{Ambient, CubeMaps};
pub use composition::{Composition, Viewport};
pub use fog::{DistanceFog, FogFalloff};
pub use image::{HostCubeMap, HostImage};
pub use lighting::{HostLighting, ShadowedLight};
pub use recording::{CharacterBuffers, Recording};
pub use shadow_view::{Cascade, ShadowView};
pub use skinned::{Draw, IndirectDraws, VERTEX_BINDINGS};
pub use view::{DepthOrder, View};

pub use crate::gpu::{Allocator, DepthBias, Features, HostDevice, Memory, MemoryKind, MemoryRequest};

/// The GLSL for a vertex shader to include, which reads the buffers of a [`Draw`]. Take it from the version that you run.
/// `ThrongVertex`, `throng_vertex`, `throng_previous_position` and bindings 0 to 2 keep their meaning, and the rest may change.
pub const VERTEX_GLSL: &str = throng_shaders::VERTEX_GLSL;

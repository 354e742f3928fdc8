//! Throng animates, culls, skins and draws very large crowds on the GPU.
//!
//! Load a [`PreparedModel`], spawn characters of it in a [`Scene`], and draw that with [`Headless`], with `Window`
//! (feature `window`), or [inside your own Vulkan renderer](embed). The host pays for what changes, not
//! for how many characters there are.
//!
//! ```no_run
#![doc = include_str!("../examples/crowd.rs")]
//! ```
//!
//! Units are metres and seconds. Space is right-handed with +Y up, as in glTF, and colours are linear.
#![warn(missing_debug_implementations, unnameable_types)]
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro))]

mod animation;
mod asset;
#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub mod benchmarks;
mod block;
#[cfg(any(test, feature = "selftest"))]
#[cfg_attr(not(test), allow(dead_code, unused_imports, reason = "`selftest` runs only some of the tests"))]
mod device_tests;
mod disjoint_sets;
pub mod embed;
#[cfg(any(test, feature = "selftest"))]
#[cfg_attr(not(test), allow(dead_code, unused_imports, reason = "`selftest` runs only some of the tests"))]
mod fixtures;
mod gpu;
mod gpu_scene;
mod handle;
mod host;
pub mod model;
mod passes;
mod progress;
mod renderer;
mod rgb9e5;
mod scene;
mod srgb;
pub mod text;
mod transform;
mod world;

pub use animation::{PosedModel, PosedPart, RootMotion, curve, graph, ik, motion};
pub use ash;
pub use asset::import;
pub use asset::prepare::{
    DetailLevel, LoadError, Loading, ModelMemory, PrepareError, PreparedModel, Preparer, SaveError, SlowPath,
};
pub use asset::sky::{Atmosphere, HdrError, Sky, SkyError};
pub use asset::wardrobe;
#[cfg(any(test, feature = "selftest"))]
pub use device_tests::selftest;
pub use glam;
#[cfg(feature = "hot-reload")]
pub use gpu::recorder::ShaderError;
pub use gpu::recorder::{Shaders, WarmUp};
pub use gpu::{
    DeviceInfo, DeviceKind, Gpu, GpuError, GpuOptions, MemoryUse, MissingDriver, Misuse, PipelineCounts, Pretence,
    UnknownPretence, ValidationLog,
};
#[cfg(feature = "window")]
pub use host::Window;
pub use host::{Headless, Picture};
pub use model::Model;
pub use progress::{Cancelled, Progress};
pub use renderer::{
    Antialiasing, DebugOptions, DebugView, FrameStats, PassTime, Quality, RenderError, Renderer, Settings, ToneMapper,
};
pub use scene::{
    Anchor, BodyState, Camera, Capacity, CharacterId, EmitterId, Environment, Event, EventKind, Events, Fog, Found,
    Ground, HandleKind, Hit, Light, LightId, Mark, MarkId, MarkKind, ModelId, ModelItem, NameKind, Overlay,
    OverlayVertex, Pending, Play, Playback, Ray, Refusal, Region, Scene, SceneError, SceneStandIn, Snapshot,
    SnapshotError, Spawn, Steering, SuppliedPose, effect, navigation,
};
pub use transform::Transform;
pub use world::terrain::{Terrain, TerrainError};

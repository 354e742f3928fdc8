//! Vulkan objects that are named, pooled and safe to drop. This is the home of `unsafe`.
#![allow(unsafe_code, reason = "every call into Vulkan is here")]

mod adapter;
mod allocator;
mod barriers;
mod batches;
mod buffer;
mod commands;
mod context;
mod descriptors;
mod device;
mod error;
#[cfg(test)]
pub(crate) mod faults;
mod features;
mod hosted;
mod identity;
mod image;
mod info;
mod instance;
mod loader;
mod memory;
mod memory_layout;
mod misuse;
mod options;
mod pages;
mod pipeline;
mod pipeline_cache;
mod pipeline_desc;
mod pretence;
mod purpose;
mod queue;
pub(crate) mod recorder;
mod sampler;
mod state;
#[cfg(test)]
pub(crate) mod statistics;
#[cfg(feature = "window")]
mod surface;
#[cfg(feature = "window")]
mod swapchain;
mod texture_table;
mod timestamps;
mod transient;

pub use allocator::{Allocator, Memory, MemoryKind, MemoryRequest};
pub(crate) use barriers::BarrierLog;
pub(crate) use buffer::{Buffer, HostBuffer, RawBuffer, Version};
pub(crate) use commands::{Attachment, Commands};
pub use context::Gpu;
pub(crate) use descriptors::{Descriptor, DescriptorPools};
pub(crate) use device::Device;
pub use error::{GpuError, MissingDriver};
pub use features::Features;
pub use hosted::HostDevice;
pub(crate) use image::{Image, ImageDesc, ImageView, Rect, Shape};
pub use info::{DeviceInfo, DeviceKind};
pub use instance::ValidationLog;
pub use misuse::Misuse;
pub use options::GpuOptions;
pub(crate) use pipeline::Pipeline;
pub use pipeline_cache::PipelineCounts;
pub use pipeline_desc::DepthBias;
pub(crate) use pipeline_desc::{Blend, DepthUse, Formats, PipelineDesc, RasterState};
pub use pretence::{Pretence, UnknownPretence};
pub use purpose::MemoryUse;
pub(crate) use purpose::Purpose;
pub(crate) use queue::Queue;
pub(crate) use sampler::{Sampler, Sampling};
pub(crate) use state::{Access, Barrier, State};
pub(crate) use texture_table::TextureTable;
pub(crate) use timestamps::Timestamps;
pub(crate) use transient::{TransientImage, TransientImages};
#[cfg(feature = "window")]
pub(crate) use {surface::Surface, swapchain::Swapchain};

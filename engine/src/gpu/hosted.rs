//! A device that an application has made, and lends.

use std::sync::{Arc, Mutex};

use ash::vk;

use super::adapter::Adapter;
use super::context::{Context, with_extension_commands};
use super::instance::Instance;
use super::pipeline_cache::PipelineCache;
use super::{Allocator, Features, Gpu, GpuError, GpuOptions};

/// An application's device, as [`Gpu::from_host`] takes it.
#[derive(Clone)]
#[non_exhaustive]
pub struct HostDevice {
    /// The instance.
    pub instance: ash::Instance,
    /// The physical device that `device` was made from.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    /// The family of the queue that Throng's commands are submitted to. It must support graphics and compute.
    pub queue_family: u32,
    /// The features that the device was made with.
    pub enabled: Features,
    /// The Vulkan version that the instance was made with. Default 1.3.
    pub api_version: u32,
    /// Whether the instance has `VK_EXT_debug_utils` on, so that passes are labelled and objects named. Default false.
    pub has_debug_utils: bool,
    /// Where device memory comes from. Without an allocator, each renderer pools its own memory.
    pub allocator: Option<Arc<dyn Allocator>>,
    /// The cache that pipelines are made with, or null for none. It must not have
    /// `VK_PIPELINE_CACHE_CREATE_EXTERNALLY_SYNCHRONIZED_BIT`.
    pub pipeline_cache: vk::PipelineCache,
}

impl HostDevice {
    /// Describes a device, with the defaults for the other fields.
    pub fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
        enabled: Features,
    ) -> Self {
        Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            queue_family,
            enabled,
            api_version: vk::API_VERSION_1_3,
            has_debug_utils: false,
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
        }
    }
}

impl std::fmt::Debug for HostDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HostDevice").field("device", &self.device.handle()).finish_non_exhaustive()
    }
}

impl Gpu {
    /// Works on an application's device, for [`Renderer::record`](crate::Renderer::record). It never takes a queue, and
    /// destroys only what it made. [`GpuError::HostUnfit`] names every feature or limit that is missing.
    ///
    /// # Safety
    /// - The fields are what they say. Above all, no feature is in `enabled` that the device was not made with.
    /// - The `ash::Entry`, the instance, the device and the pipeline cache outlive the result, its clones and its renderers.
    pub unsafe fn from_host(host: &HostDevice) -> Result<Self, GpuError> {
        if host.physical_device == vk::PhysicalDevice::null() || host.device.handle() == vk::Device::null() {
            return Err(super::Misuse::NullHandle { what: "the host's device" }.into());
        }
        let is_theirs = |_, family| family == host.queue_family;
        let adapter =
            Adapter::new(&host.instance, host.physical_device, &is_theirs, host.api_version, Some(host.enabled));
        if !adapter.info.lacks.is_empty() {
            return Err(GpuError::HostUnfit { lacks: adapter.info.lacks });
        }
        Ok(Self(Arc::new(Context {
            raw: if adapter.is_before_1_3 {
                with_extension_commands(&host.instance, host.device.handle())
            } else {
                host.device.clone()
            },
            adapter,
            queue: Mutex::default(),
            allocator: host.allocator.clone(),
            pipeline_cache: PipelineCache::borrowed(host.pipeline_cache),
            options: GpuOptions::default(),
            frames_submitted: 0.into(),
            instance: Arc::new(Instance::borrowed(host.instance.clone(), host.has_debug_utils)),
        })))
    }
}

//! Makes a device that suits both wgpu and Throng, and describes it to Throng.

use std::ops::Deref;

use throng::ash::{ext, vk};
use throng::embed::{Features, HostDevice};

use super::renderer::Renderer;
use super::wgpu::hal::{api::Vulkan, vulkan};
use super::wgpu::{self, Features as Wgpu};
use crate::Error;

/// wgpu's names for Throng's [optional features](Features::optional). It enables anisotropic filtering unasked.
const OPTIONAL: Wgpu = Wgpu::TEXTURE_COMPRESSION_BC
    .union(Wgpu::SHADER_INT64)
    .union(Wgpu::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Wgpu::TEXTURE_BINDING_ARRAY)
    .union(Wgpu::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING)
    .union(Wgpu::PARTIALLY_BOUND_BINDING_ARRAY);

/// Those of wgpu's features that Throng needs or can use, as far as the adapter has them.
pub fn wanted_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    adapter.features() & (Wgpu::INDIRECT_FIRST_INSTANCE | OPTIONAL)
}

/// Adds the features of Vulkan 1.3 that Throng needs and wgpu has no name for, to a device that is about to be made. It is for
/// an engine that makes the device itself, and calls back. It adds nothing for an older adapter.
pub fn enable_features(args: &mut vulkan::CreateDeviceCallbackArgs, adapter: &vulkan::Adapter) {
    if has_vulkan_1_3(adapter) {
        // wgpu chains some of Vulkan 1.3's features one by one, so the structure of them all may not join the chain. These two
        // have to outlive the callback, at 48 bytes for each device.
        let rendering = Box::new(vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true));
        let barriers = Box::new(vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true));
        *args.create_info = args.create_info.push_next(Box::leak(rendering)).push_next(Box::leak(barriers));
    }
}

/// As [`wgpu::Adapter::request_device`], with the features that Throng wants added, and a renderer on that device.
pub fn request_device(
    adapter: &wgpu::Adapter,
    desc: &wgpu::DeviceDescriptor,
) -> Result<(wgpu::Device, wgpu::Queue, Renderer), Error> {
    let raw = vulkan_adapter(adapter)?;
    // Opening a device through wgpu-hal skips these two checks of wgpu's.
    let missing = desc.required_features - adapter.features();
    if !missing.is_empty() {
        return Err(Error::Device(format!("the adapter lacks {missing}")));
    }
    if !desc.required_limits.check_limits(&adapter.limits()) {
        return Err(Error::Device("the required limits are above the adapter's".to_owned()));
    }
    let required_features = desc.required_features | wanted_features(adapter);
    let desc = wgpu::DeviceDescriptor { required_features, ..desc.clone() };
    let callback = Box::new(|mut args: vulkan::CreateDeviceCallbackArgs| enable_features(&mut args, &raw));
    // SAFETY: the adapter has these features and limits, and the callback only adds features that it has.
    let opened =
        unsafe { raw.open_with_callback(required_features, &desc.required_limits, &desc.memory_hints, Some(callback)) };
    let opened = opened.map_err(|error| Error::Device(error.to_string()))?;
    // SAFETY: it was opened from this adapter, with the descriptor's features.
    let made = unsafe { adapter.create_device_from_hal(opened, &desc) };
    let (device, queue) = made.map_err(|error| Error::Device(error.to_string()))?;
    // SAFETY: the three belong together, and the device was made with `enable_features`.
    let renderer = unsafe { Renderer::new(adapter, &device, &queue) }?;
    Ok((device, queue, renderer))
}

fn has_vulkan_1_3(adapter: &vulkan::Adapter) -> bool {
    let device_version = adapter.physical_device_capabilities().properties().api_version;
    device_version.min(adapter.shared_instance().instance_api_version()) >= vk::API_VERSION_1_3
}

/// The adapter's insides, if Throng can run on it.
pub(super) fn vulkan_adapter(adapter: &wgpu::Adapter) -> Result<impl Deref<Target = vulkan::Adapter>, Error> {
    // SAFETY: nothing is destroyed through it.
    match unsafe { adapter.as_hal::<Vulkan>() } {
        None => Err(Error::NotVulkan { backend: adapter.get_info().backend.to_str() }),
        Some(raw) if !has_vulkan_1_3(&raw) => Err(Error::OldVulkan { adapter: adapter.get_info().name }),
        Some(raw) => Ok(raw),
    }
}

/// Describes a device that was made from `adapter` with [`enable_features`].
pub(super) fn host_device(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Result<HostDevice, Error> {
    let raw_adapter = vulkan_adapter(adapter)?;
    // SAFETY: nothing is destroyed through it.
    let raw = unsafe { device.as_hal::<Vulkan>() }.ok_or_else(|| Error::Device("it is not Vulkan's".to_owned()))?;
    let has = |features| vk::Bool32::from(device.features().intersects(features));
    let mut enabled = Features::required();
    enabled.core = raw_adapter.physical_device_features(raw.enabled_device_extensions(), device.features()).get_core();
    enabled.v12 = vk::PhysicalDeviceVulkan12Features {
        shader_buffer_int64_atomics: has(Wgpu::SHADER_INT64_ATOMIC_ALL_OPS | Wgpu::SHADER_INT64_ATOMIC_MIN_MAX),
        shader_sampled_image_array_non_uniform_indexing: has(
            Wgpu::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
        ),
        descriptor_binding_partially_bound: has(Wgpu::PARTIALLY_BOUND_BINDING_ARRAY),
        ..enabled.v12
    };
    let (instance, family) = (raw.shared_instance(), raw.queue_family_index());
    let mut host =
        HostDevice::new(instance.raw_instance(), raw.raw_physical_device(), raw.raw_device(), family, enabled);
    host.has_debug_utils = instance.extensions().contains(&ext::debug_utils::NAME);
    Ok(host)
}

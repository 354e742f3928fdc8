//! Your device
//!
//! Throng records into your command buffers. It never submits, waits or destroys a handle of yours. It cannot check
//! Vulkan's handles, so they must be what you say that they are.

use std::mem::offset_of;
use std::ops::RangeInclusive;
use std::sync::Arc;

use throng::ash::{self, vk};
use throng::embed::{Features, HostDevice};
use throng::{Gpu, Renderer};

use super::allocator::ThrongVkAllocator;
use super::types::*;
use crate::boundary::prelude::*;
use crate::render::state::Host;

/// Your device, which must outlive the renderer. It has Vulkan 1.3, or 1.2 with VK_KHR_dynamic_rendering and
/// VK_KHR_synchronization2, whose features are then given in `features13`.
#[repr(C)]
pub struct ThrongVkRendererDesc {
    pub struct_size: usize,
    /// Throng finds all of Vulkan's functions through it.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    pub instance: VkInstance,
    pub physical_device: VkPhysicalDevice,
    pub device: VkDevice,
    /// That of the one queue to which you submit Throng's commands. It supports graphics and compute.
    pub queue_family: u32,
    /// The version that the instance was made with. Default VK_API_VERSION_1_3.
    pub api_version: u32,
    /// The features that the device was really made with. Null stands for none, and pNext is not followed.
    pub features: In<VkPhysicalDeviceFeatures>,
    pub features12: In<VkPhysicalDeviceVulkan12Features>,
    pub features13: In<VkPhysicalDeviceVulkan13Features>,
    /// Optional. It is not externally synchronised.
    pub pipeline_cache: VkPipelineCache,
    /// By default the renderer pools its own memory.
    pub allocator: ThrongVkAllocator,
    /// Whether the instance has VK_EXT_debug_utils on, so that passes are labelled and objects named.
    pub has_debug_utils: Raw<bool>,
}

/// Before you make your device: turns on the features that Throng needs, and those that it can use and the device has.
/// The other flags, sType and pNext stay as you have set them.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_add_features(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    physical_device: VkPhysicalDevice,
    features: Out<VkPhysicalDeviceFeatures>,
    features12: Out<VkPhysicalDeviceVulkan12Features>,
    features13: Out<VkPhysicalDeviceVulkan13Features>,
) -> ThrongResult {
    type Core = VkPhysicalDeviceFeatures;
    type V12 = VkPhysicalDeviceVulkan12Features;
    type V13 = VkPhysicalDeviceVulkan13Features;
    call(|| {
        let mut core = *features.as_in().one("features")?;
        let mut v12 = *features12.as_in().one("features12")?;
        let mut v13 = *features13.as_in().one("features13")?;
        let instance = load_instance(get_instance_proc_addr, instance, physical_device)?;
        // SAFETY: the application has promised that the device is the instance's.
        if unsafe { instance.get_physical_device_properties(physical_device) }.api_version < vk::API_VERSION_1_2 {
            return Err(Error::new(ThrongResult::Unsupported, "the device does not have Vulkan 1.2"));
        }
        // SAFETY: it has Vulkan 1.2, and each range is that of its structure's flags.
        unsafe {
            let wanted = Features::wanted(&instance, physical_device);
            add_flags(&mut core, &wanted.core, 0..=offset_of!(Core, inherited_queries));
            let flags = offset_of!(V12, sampler_mirror_clamp_to_edge)..=offset_of!(V12, subgroup_broadcast_dynamic_id);
            add_flags(&mut v12, &wanted.v12, flags);
            add_flags(&mut v13, &wanted.v13, offset_of!(V13, robust_image_access)..=offset_of!(V13, maintenance4));
        }
        features.one("features")?.set(core)?;
        features12.one("features12")?.set(v12)?;
        features13.one("features13")?.set(v13)
    })
}

/// Makes a renderer on your device. If that lacks a feature or a limit, the message names each.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_renderer_create(
    desc: In<ThrongVkRendererDesc>,
    out_renderer: Out<ThrongRenderer>,
) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_renderer.one("out_renderer")?);
        let mut enabled = Features::default();
        enabled.core = desc.features.optional_slice(1, "features")?.first().copied().unwrap_or_default();
        enabled.v12 = desc.features12.optional_slice(1, "features12")?.first().copied().unwrap_or_default();
        enabled.v13 = desc.features13.optional_slice(1, "features13")?.first().copied().unwrap_or_default();
        if desc.device == VkDevice::null() {
            return Err(null("device"));
        }
        let instance = load_instance(desc.get_instance_proc_addr, desc.instance, desc.physical_device)?;
        // SAFETY: the application has promised that the device is the instance's.
        let device = unsafe { ash::Device::load(instance.fp_v1_0(), desc.device) };
        let mut host = HostDevice::new(&instance, desc.physical_device, &device, desc.queue_family, enabled);
        host.api_version = desc.api_version.or(host.api_version);
        host.pipeline_cache = desc.pipeline_cache;
        host.has_debug_utils = desc.has_debug_utils.get();
        host.allocator = match (desc.allocator.allocate, desc.allocator.deallocate) {
            (Some(_), Some(_)) => Some(Arc::new(desc.allocator)),
            (None, None) => None,
            _ => return Err(null("one of the allocator's two functions")),
        };
        // SAFETY: the header asks for the same promises.
        let gpu = unsafe { Gpu::from_host(&host) }?;
        out.set(Host::Embedded(Renderer::new(&gpu)?.into()).into_handle())
    })
}

fn null(name: &str) -> Error {
    Error::new(ThrongResult::NullPointer, format!("{name} is null"))
}

fn load_instance(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    physical_device: VkPhysicalDevice,
) -> Result<ash::Instance> {
    let get_instance_proc_addr = get_instance_proc_addr.ok_or_else(|| null("get_instance_proc_addr"))?;
    if instance == VkInstance::null() {
        Err(null("instance"))
    } else if physical_device == VkPhysicalDevice::null() {
        Err(null("physical_device"))
    } else {
        // SAFETY: the application has promised that these are its instance and Vulkan's function.
        Ok(unsafe { ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, instance) })
    }
}

/// Sets each flag of `features` that is set in `wanted`.
///
/// # Safety
/// A `VkBool32` of `T` starts at every fourth byte of `offsets`.
unsafe fn add_flags<T>(features: &mut T, wanted: &T, offsets: RangeInclusive<usize>) {
    let features = std::ptr::from_mut(features).cast::<vk::Bool32>();
    let wanted = std::ptr::from_ref(wanted).cast::<vk::Bool32>();
    for offset in offsets.step_by(size_of::<vk::Bool32>()) {
        // SAFETY: it is the caller's promise.
        unsafe { *features.byte_add(offset) |= *wanted.byte_add(offset) };
    }
}

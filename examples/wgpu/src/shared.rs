//! Makes a device that suits both wgpu and Throng, and lends wgpu's textures.

use throng::ash::vk;
use throng::embed::{Features, HostDevice, HostImage};
use wgpu::hal::api::Vulkan;

use crate::Result;

const NOT_VULKAN: &str = "wgpu is not on Vulkan";

pub fn open() -> Result<(wgpu::Device, wgpu::Queue, HostDevice)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let desc =
        wgpu::DeviceDescriptor { required_features: wgpu::Features::INDIRECT_FIRST_INSTANCE, ..Default::default() };
    // wgpu chains some of Vulkan 1.3's features one by one, so the structure of them all may not join the chain.
    let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let mut barriers = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
    let mut enabled = Features::required();
    // SAFETY: every device of Vulkan 1.3 has those two features, and no handle is destroyed here.
    unsafe {
        let raw = adapter.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?;
        if raw.physical_device_capabilities().properties().api_version < vk::API_VERSION_1_3 {
            return Err("the device is older than Vulkan 1.3".into());
        }
        let opened = raw.open_with_callback(
            desc.required_features,
            &desc.required_limits,
            &desc.memory_hints,
            Some(Box::new(|args| {
                enabled.core = args.device_features.get_core();
                *args.create_info = args.create_info.push_next(&mut rendering).push_next(&mut barriers);
            })),
        )?;
        let (shared, own) = (opened.device.shared_instance(), &opened.device);
        let mut lent = HostDevice::new(
            shared.raw_instance(),
            own.raw_physical_device(),
            own.raw_device(),
            own.queue_family_index(),
            enabled,
        );
        lent.api_version = shared.instance_api_version();
        lent.has_debug_utils = shared.extensions().contains(&throng::ash::ext::debug_utils::NAME);
        let (device, queue) = adapter.create_device_from_hal(opened, &desc)?;
        Ok((device, queue, lent))
    }
}

/// A texture that is in `layout`, and is left so.
pub fn lend(view: &wgpu::TextureView, format: vk::Format, layout: vk::ImageLayout) -> Result<HostImage> {
    let texture = view.texture();
    // SAFETY: the handles are only read.
    let (image, raw_view) = unsafe {
        let image = texture.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?.raw_handle();
        (image, view.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?.raw_handle())
    };
    Ok(HostImage::new(image, raw_view, format, [texture.width(), texture.height()], [layout; 2]))
}

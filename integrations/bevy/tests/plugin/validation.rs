//! Collects what the validation layer and everything else logs, and shows that the layer is there.
#![allow(unsafe_code, reason = "it adds an extension, and records a hazard on purpose")]

use std::io;
use std::sync::{Mutex, Once};

use bevy::log::{Level, tracing_subscriber};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::render::renderer::raw_vulkan_init::RawVulkanInitSettings;
use bevy_throng::throng::ash::{ext, vk};
use throng_wgpu::v29::wgpu::hal::api::Vulkan;

static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Capture;

impl io::Write for Capture {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        LOG.lock().unwrap().push(String::from_utf8_lossy(entry).into_owned());
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn capture_log() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(|| Capture).init()
    });
}

/// wgpu does this itself under `InstanceFlags::DEBUG`, but then puts source text in its shaders, which Debian 12's layer refuses.
pub fn send_messages_to_the_log(app: &mut App) {
    let mut settings = app.world_mut().get_resource_or_init::<RawVulkanInitSettings>();
    // SAFETY: the loader provides this extension.
    unsafe { settings.add_create_instance_callback(|args, _| args.extensions.push(ext::debug_utils::NAME)) };
}

/// The errors since the last call, with the warnings of the validation layer and of the plugin.
pub fn take_complaints() -> Vec<String> {
    let is_complaint =
        |entry: &String| ["ERROR", "VALIDATION", "PERFORMANCE", "bevy_throng"].iter().any(|it| entry.contains(it));
    std::mem::take(&mut *LOG.lock().unwrap()).into_iter().filter(is_complaint).collect()
}

#[track_caller]
pub fn assert_no_complaints() {
    let complaints = take_complaints();
    assert!(
        complaints.is_empty(),
        "{} in all, from:\n{}",
        complaints.len(),
        complaints[..complaints.len().min(6)].concat()
    );
}

/// Records two writes without a barrier, which are never submitted, and fails unless the layer objects.
pub fn assert_hazards_are_noticed(world: &World) {
    assert_no_complaints();
    let device = world.resource::<RenderDevice>().wgpu_device();
    let texture = device.create_texture(&TextureDescriptor {
        label: None,
        size: Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let whole =
        vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
    let mut encoder = device.create_command_encoder(&default());
    // SAFETY: the handles are alive, and the commands never run.
    unsafe {
        let (device, image) = (device.as_hal::<Vulkan>().unwrap(), texture.as_hal::<Vulkan>().unwrap().raw_handle());
        encoder.as_hal_mut::<Vulkan, _, _>(|raw| {
            let (commands, layout) = (raw.unwrap().raw_handle(), vk::ImageLayout::TRANSFER_DST_OPTIMAL);
            for _ in 0..2 {
                device.raw_device().cmd_clear_color_image(commands, image, layout, &default(), &[whole]);
            }
        });
    }
    drop(encoder.finish());
    let said = take_complaints().concat();
    assert!(said.contains("SYNC-HAZARD-WRITE-AFTER-WRITE"), "install VK_LAYER_KHRONOS_validation; the log has: {said}");
}

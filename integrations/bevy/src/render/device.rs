//! Has Bevy make a device that suits Throng, and puts a renderer on it.
#![allow(unsafe_code, reason = "Bevy vouches for the device")]

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::renderer::raw_vulkan_init::{AdditionalVulkanFeatures, RawVulkanInitSettings};
use bevy::render::renderer::{RenderAdapter, RenderDevice, RenderQueue};
use throng_wgpu::v29::{Renderer, enable_features, wgpu};

use super::frame::Frame;
use crate::error::ThrongError;

/// Says that Bevy had made its device before the plugin was added.
#[derive(Resource)]
pub(crate) struct AddedTooLate;

/// Marks a device that was made with [`enable_features`].
struct ThrongFeatures;

pub(crate) fn ask_for_features(app: &mut App) {
    let mut settings = app.world_mut().get_resource_or_init::<RawVulkanInitSettings>();
    // SAFETY: the callback removes nothing, and adds only features that the adapter has.
    unsafe {
        settings.add_create_device_callback(|args, adapter, features| {
            enable_features(args, adapter);
            features.insert::<ThrongFeatures>();
        });
    }
}

/// Bevy runs this again for the device that replaces a lost one.
pub(super) fn make_renderer(
    (adapter, device, queue): (Res<RenderAdapter>, Res<RenderDevice>, Res<RenderQueue>),
    features: Res<AdditionalVulkanFeatures>,
    too_late: Option<Res<AddedTooLate>>,
    mut frame: ResMut<Frame>,
) {
    *frame = Frame::default();
    let made = if adapter.get_info().backend == wgpu::Backend::Vulkan && !features.has::<ThrongFeatures>() {
        Err(if too_late.is_some() { ThrongError::PluginOrder } else { ThrongError::ManualDevice })
    } else {
        // SAFETY: Bevy made the three together, and on Vulkan the mark shows that it called `enable_features`.
        unsafe { Renderer::new(&adapter, device.wgpu_device(), &queue) }.map_err(ThrongError::Device)
    };
    match made {
        Ok(renderer) => frame.renderer = Some(SyncCell::new(renderer)),
        Err(error) => frame.errors.push(error),
    }
}

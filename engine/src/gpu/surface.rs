//! A window's surface, and what a swapchain for it has to be.

use std::rc::Rc;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::error::VulkanResultExt;
use super::instance::Instance;
use super::{Gpu, GpuError, GpuOptions, Misuse, ValidationLog};

const WHAT: &str = "the window's surface";

pub(crate) trait WindowHandles: HasDisplayHandle + HasWindowHandle {}

impl<W: HasDisplayHandle + HasWindowHandle> WindowHandles for W {}

pub(crate) struct Surface {
    raw: vk::SurfaceKHR,
    calls: khr::surface::Instance,
    instance: Arc<Instance>,
    /// The surface must go before the window does.
    window: Rc<dyn WindowHandles>,
}

/// The size of a swapchain for a window that the application takes to be of the `wanted` size. Most window systems decide
/// it. Wayland leaves it to the swapchain, which it says by a `currentExtent` of all ones.
fn extent_of(capabilities: &vk::SurfaceCapabilitiesKHR, wanted: [u32; 2]) -> vk::Extent2D {
    let vk::SurfaceCapabilitiesKHR { current_extent, min_image_extent: least, max_image_extent: most, .. } =
        *capabilities;
    if current_extent.width != u32::MAX {
        return current_extent;
    }
    vk::Extent2D {
        width: wanted[0].min(most.width).max(least.width),
        height: wanted[1].min(most.height).max(least.height),
    }
}

impl Surface {
    /// Makes the window's surface, and opens a device that can present to it.
    pub fn open(window: impl WindowHandles + 'static, options: &GpuOptions) -> Result<(Self, Gpu), GpuError> {
        Self::open_shared(Rc::new(window), options, ValidationLog::default())
    }

    /// The same for this surface's window, in place of a device that has been lost. This surface has no swapchain any more.
    pub(super) fn reopen(&self, lost: &Gpu) -> Result<(Self, Gpu), GpuError> {
        Self::open_shared(self.window.clone(), &lost.before_reopening()?, lost.validation_log())
    }

    fn open_shared(
        window: Rc<dyn WindowHandles>,
        options: &GpuOptions,
        log: ValidationLog,
    ) -> Result<(Self, Gpu), GpuError> {
        let display = window.display_handle().map_err(|_| Misuse::ClosedWindow)?;
        let extensions = ash_window::enumerate_required_extensions(display.as_raw()).of("this window system")?;
        let instance = Arc::new(Instance::new(options, extensions, log)?);
        let surface = Self::new(instance.clone(), window)?;
        let gpu =
            Gpu::open(instance, options, &[khr::swapchain::NAME], &|device, family| surface.suits(device, family))?;
        Ok((surface, gpu))
    }

    fn new(instance: Arc<Instance>, window: Rc<dyn WindowHandles>) -> Result<Self, GpuError> {
        let (Ok(display), Ok(handle)) = (window.display_handle(), window.window_handle()) else {
            return Err(Misuse::ClosedWindow.into());
        };
        let entry = instance.entry.as_ref().expect("Throng made the instance");
        // SAFETY: the instance has the window system's extensions, and the surface keeps the window alive.
        let raw = unsafe { ash_window::create_surface(entry, &instance.raw, display.as_raw(), handle.as_raw(), None) };
        Ok(Self { raw: raw.of(WHAT)?, calls: khr::surface::Instance::new(entry, &instance.raw), instance, window })
    }

    /// Whether a queue family can present to it.
    fn suits(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device and the family come from the same instance as the surface.
        unsafe { self.calls.get_physical_device_surface_support(device, family, self.raw) }.unwrap_or(false)
    }

    /// Another for the same window and device, after this one has been lost.
    pub(super) fn renewed(&self, gpu: &Gpu) -> Result<Self, GpuError> {
        let surface = Self::new(self.instance.clone(), self.window.clone())?;
        let suits = surface.suits(gpu.0.adapter.raw, gpu.0.adapter.queue_family);
        suits.then_some(surface).ok_or(vk::Result::ERROR_SURFACE_LOST_KHR).of(WHAT)
    }

    /// The format that its swapchains get: an sRGB one, if there is any.
    pub(super) fn format(&self, gpu: &Gpu) -> Result<vk::SurfaceFormatKHR, vk::Result> {
        // SAFETY: the device was chosen for this surface.
        let formats = unsafe { self.calls.get_physical_device_surface_formats(gpu.0.adapter.raw, self.raw) }?;
        let rank = |offer: &vk::SurfaceFormatKHR| {
            let srgb = matches!(offer.format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB);
            (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, !srgb)
        };
        formats.into_iter().min_by_key(rank).ok_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED)
    }

    pub(super) fn describe_swapchain(
        &self,
        gpu: &Gpu,
        wanted: [u32; 2],
        vsync: bool,
    ) -> Result<vk::SwapchainCreateInfoKHR<'static>, vk::Result> {
        let adapter = gpu.0.adapter.raw;
        // SAFETY: the device was chosen for this surface.
        let limits = unsafe { self.calls.get_physical_device_surface_capabilities(adapter, self.raw) }?;
        // SAFETY: the device was chosen for this surface.
        let modes = unsafe { self.calls.get_physical_device_surface_present_modes(adapter, self.raw) }?;
        let unpaced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let mode = unpaced.into_iter().find(|mode| !vsync && modes.contains(mode));
        let format = self.format(gpu)?;
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // Opaque is the lowest bit.
        let alphas = limits.supported_composite_alpha.as_raw();
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(self.raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent_of(&limits, wanted))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(if limits.supported_transforms.contains(upright) {
                upright
            } else {
                limits.current_transform
            })
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(mode.unwrap_or(vk::PresentModeKHR::FIFO))
            .clipped(true))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain owns it, and has been destroyed.
        unsafe { self.calls.destroy_surface(self.raw, None) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_system_decides_the_size_unless_it_leaves_that_to_the_application() {
        let extent = |width, height| vk::Extent2D { width, height };
        let limits =
            vk::SurfaceCapabilitiesKHR::default().min_image_extent(extent(1, 1)).max_image_extent(extent(4096, 4096));
        assert_eq!(extent_of(&limits.current_extent(extent(800, 600)), [640, 480]), extent(800, 600));
        assert_eq!(extent_of(&limits.current_extent(extent(0, 0)), [640, 480]), extent(0, 0));
        assert_eq!(extent_of(&limits.current_extent(extent(u32::MAX, u32::MAX)), [640, 5000]), extent(640, 4096));
    }
}

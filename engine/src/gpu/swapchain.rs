//! A window's surface, and the images that are presented to it.

use std::sync::{Arc, PoisonError};

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::error::VulkanResultExt;
use super::image::create_view;
use super::instance::Instance;
use super::queue::FRAMES_IN_FLIGHT;
use super::{Commands, Device, Gpu, GpuError, GpuOptions, Image, ImageDesc, Queue};

pub(crate) trait WindowHandles: HasDisplayHandle + HasWindowHandle {}

impl<W: HasDisplayHandle + HasWindowHandle> WindowHandles for W {}

pub(crate) struct Surface {
    raw: vk::SurfaceKHR,
    calls: khr::surface::Instance,
    _instance: Arc<Instance>,
    /// The surface must go before the window does.
    _window: Box<dyn WindowHandles>,
}

impl Surface {
    /// Makes the window's surface, and opens a device that can present to it.
    pub fn open(window: Box<dyn WindowHandles>, options: &GpuOptions) -> Result<(Self, Gpu), GpuError> {
        let (Ok(display), Ok(handle)) = (window.display_handle(), window.window_handle()) else {
            return Err(super::Misuse::ClosedWindow.into());
        };
        let extensions = ash_window::enumerate_required_extensions(display.as_raw()).of("this window system")?;
        let instance = Arc::new(Instance::new(options.validate, extensions)?);
        let entry = instance.entry.as_ref().expect("Throng made the instance");
        // SAFETY: the instance has the window system's extensions, and the surface keeps the window alive.
        let raw = unsafe { ash_window::create_surface(entry, &instance.raw, display.as_raw(), handle.as_raw(), None) };
        let calls = khr::surface::Instance::new(entry, &instance.raw);
        let surface =
            Self { raw: raw.of("the window's surface")?, calls, _instance: instance.clone(), _window: window };
        // SAFETY: the device and the family come from the same instance as the surface.
        let can_present = |device, family| unsafe {
            surface.calls.get_physical_device_surface_support(device, family, surface.raw).unwrap_or(false)
        };
        let gpu = Gpu::open(instance, options, &[khr::swapchain::NAME], &can_present)?;
        Ok((surface, gpu))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain owns it, and has been destroyed.
        unsafe { self.calls.destroy_surface(self.raw, None) }
    }
}

struct Presentable {
    image: vk::Image,
    view: vk::ImageView,
    /// One for each image: only acquiring the image again shows that its present has stopped waiting on this.
    drawn: vk::Semaphore,
}

pub(crate) struct Swapchain {
    raw: vk::SwapchainKHR,
    images: Vec<Presentable>,
    /// One for each of the queue's slots.
    acquired: Vec<vk::Semaphore>,
    format: vk::Format,
    size: [u32; 2],
    /// The size that it was made for; `None` if it must be made again.
    made_for: Option<[u32; 2]>,
    vsync: bool,
    calls: khr::swapchain::Device,
    device: Device,
    surface: Surface,
}

fn semaphore(device: &Device, name: &str) -> Result<vk::Semaphore, GpuError> {
    // SAFETY: a binary semaphore needs no feature.
    Ok(device.named(unsafe { device.raw().create_semaphore(&Default::default(), None) }.of(name)?, name))
}

fn at_any_stage(semaphore: vk::Semaphore) -> [vk::SemaphoreSubmitInfo<'static>; 1] {
    [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)]
}

impl Swapchain {
    pub fn new(device: &Device, surface: Surface) -> Self {
        let calls = khr::swapchain::Device::new(&device.gpu().0.instance.raw, device.raw());
        Self {
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            acquired: Vec::new(),
            format: vk::Format::UNDEFINED,
            size: [0, 0],
            made_for: None,
            vsync: true,
            calls,
            device: device.clone(),
            surface,
        }
    }

    pub fn vsync(&self) -> bool {
        self.vsync
    }

    pub fn set_vsync(&mut self, vsync: bool) {
        self.made_for.take_if(|_| self.vsync != vsync);
        self.vsync = vsync;
    }

    /// The next image for a window of `size`, with its number; `None` if there is nothing to draw to just now. The
    /// queue has begun the frame, and after `Some` it must go to [`present`](Self::present).
    pub fn acquire(&mut self, queue: &Queue, size: [u32; 2]) -> Result<Option<(u32, Image)>, GpuError> {
        if size.contains(&0) || (self.made_for != Some(size) && !self.remake(size)?) {
            return Ok(None);
        }
        let _span = tracing::trace_span!("acquire").entered();
        // SAFETY: the slot's last frame has finished, so nothing waits on its semaphore.
        match unsafe {
            self.calls.acquire_next_image(self.raw, u64::MAX, self.acquired[queue.slot()], vk::Fence::null())
        } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.made_for = None;
                Ok(None)
            }
            result => {
                let (number, _) = result.of("acquiring an image")?;
                let Presentable { image, view, .. } = self.images[number as usize];
                let desc = ImageDesc::attachment(self.size, self.format);
                Ok(Some((number, Image::borrowed(image, view, desc, 0, vk::ImageLayout::UNDEFINED))))
            }
        }
    }

    /// Submits the frame, which leaves image `number` in the layout for presenting, and presents it.
    pub fn present(&mut self, queue: &mut Queue, commands: Commands, frames: u64, number: u32) -> Result<(), GpuError> {
        let drawn = [self.images[number as usize].drawn];
        let submitted =
            queue.submit_between(commands, frames, &at_any_stage(self.acquired[queue.slot()]), &at_any_stage(drawn[0]));
        // After a failed submit the image is never presented, so only a new swapchain gets it back.
        submitted.inspect_err(|_| self.made_for = None)?;
        let _span = tracing::trace_span!("present").entered();
        let swapchains = [self.raw];
        let numbers = [number];
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&numbers);
        let queue = self.device.gpu().0.queue.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the image was acquired, and the queue is locked.
        match unsafe { self.calls.queue_present(*queue, &info) } {
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            result => drop(result.of("presenting")?),
        }
        Ok(())
    }

    fn describe(&self, wanted: [u32; 2]) -> Result<vk::SwapchainCreateInfoKHR<'static>, GpuError> {
        const WHAT: &str = "the window's surface";
        let adapter = self.device.gpu().0.adapter.raw;
        let Surface { raw, calls, .. } = &self.surface;
        // SAFETY: the device was chosen for this surface.
        let limits = unsafe { calls.get_physical_device_surface_capabilities(adapter, *raw) }.of(WHAT)?;
        // SAFETY: the device was chosen for this surface.
        let formats = unsafe { calls.get_physical_device_surface_formats(adapter, *raw) }.of(WHAT)?;
        // SAFETY: the device was chosen for this surface.
        let modes = unsafe { calls.get_physical_device_surface_present_modes(adapter, *raw) }.of(WHAT)?;
        let unpaced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let mode = unpaced.into_iter().find(|mode| !self.vsync && modes.contains(mode));
        let rank = |offer: &&vk::SurfaceFormatKHR| {
            let srgb = matches!(offer.format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB);
            (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, !srgb)
        };
        let format = formats.iter().min_by_key(rank).ok_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED).of("the window")?;
        let least = limits.min_image_extent;
        let most = limits.max_image_extent;
        let width = wanted[0].min(most.width).max(least.width);
        let height = wanted[1].min(most.height).max(least.height);
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // Opaque is the lowest bit.
        let alphas = limits.supported_composite_alpha.as_raw();
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(*raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width, height })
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

    /// Recreates the swapchain for a size. Returns false if the window has no area.
    fn remake(&mut self, wanted: [u32; 2]) -> Result<bool, GpuError> {
        self.release();
        let info = self.describe(wanted)?;
        self.format = info.image_format;
        self.size = [info.image_extent.width, info.image_extent.height];
        if self.size.contains(&0) {
            return Ok(false);
        }
        let device = &self.device;
        let name = "swapchain";
        // SAFETY: the surface has no other swapchain, and everything asked for is within its limits.
        let images = unsafe {
            self.raw = device.named(self.calls.create_swapchain(&info, None).of(name)?, name);
            self.calls.get_swapchain_images(self.raw).of(name)?
        };
        let range = ImageDesc::attachment(self.size, self.format).whole();
        for image in images {
            // The entry is stored before its objects are made, so that `release` frees them after a failure.
            let made = self.images.push_mut(Presentable {
                image: device.named(image, name),
                view: vk::ImageView::null(),
                drawn: vk::Semaphore::null(),
            });
            made.view = create_view(device, name, image, self.format, vk::ImageViewType::TYPE_2D, range)?;
            made.drawn = semaphore(device, "image drawn")?;
        }
        for _ in 0..FRAMES_IN_FLIGHT {
            self.acquired.push(semaphore(device, "image acquired")?);
        }
        self.made_for = Some(wanted);
        Ok(true)
    }

    fn release(&mut self) {
        let raw = self.device.raw();
        let queue = self.device.gpu().0.queue.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the queue is locked, and idle (or lost) before anything is destroyed.
        unsafe {
            let _ = raw.queue_wait_idle(*queue);
            for Presentable { view, drawn, .. } in self.images.drain(..) {
                raw.destroy_image_view(view, None);
                raw.destroy_semaphore(drawn, None);
            }
            self.calls.destroy_swapchain(std::mem::take(&mut self.raw), None);
            // One may be signalled, with nothing left to wait on it.
            self.acquired.drain(..).for_each(|semaphore| raw.destroy_semaphore(semaphore, None));
        }
        self.made_for = None;
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.release();
    }
}

//! The images that are presented to a window.

use ash::{khr, vk};

use super::error::VulkanResultExt;
use super::image::create_view;
use super::queue::{self, FRAMES_IN_FLIGHT, Semaphores};
use super::{Device, Gpu, GpuError, Image, ImageDesc, Queue, Surface};

/// How long to wait for an image. A compositor may keep them all for as long as the window is hidden.
const ACQUIRE_TIMEOUT_NS: u64 = 1_000_000_000;

/// What an unsteady window gives in place of success, in turn.
const UNSTEADY_ACQUIRES: [vk::Result; 4] =
    [vk::Result::TIMEOUT, vk::Result::NOT_READY, vk::Result::ERROR_OUT_OF_DATE_KHR, vk::Result::ERROR_SURFACE_LOST_KHR];
const UNSTEADY_PRESENTS: [vk::Result; 4] = [
    vk::Result::SUBOPTIMAL_KHR,
    vk::Result::ERROR_OUT_OF_DATE_KHR,
    vk::Result::ERROR_FULL_SCREEN_EXCLUSIVE_MODE_LOST_EXT,
    vk::Result::ERROR_SURFACE_LOST_KHR,
];

struct Presentable {
    image: vk::Image,
    view: vk::ImageView,
    /// One for each image: only acquiring the image again shows that its present has stopped waiting on this.
    drawn: vk::Semaphore,
}

/// An image that is ours until it is presented.
pub(crate) struct Acquired {
    pub image: Image,
    /// For the submission that draws it.
    pub semaphores: Semaphores,
    number: u32,
}

pub(crate) struct Swapchain {
    raw: vk::SwapchainKHR,
    images: Vec<Presentable>,
    /// One for each of the queue's slots.
    acquired: Vec<vk::Semaphore>,
    format: vk::Format,
    size: [u32; 2],
    /// The size that it was asked for; `None` if it must be made again.
    made_for: Option<[u32; 2]>,
    is_surface_lost: bool,
    /// Whether the last present was suboptimal. A new swapchain does not always cure that, so only the first makes one,
    /// unless the size is wrong.
    was_suboptimal: bool,
    vsync: bool,
    /// How many images have been asked for.
    attempts: usize,
    calls: khr::swapchain::Device,
    device: Device,
    surface: Surface,
}

fn semaphore(device: &Device, name: &str) -> Result<vk::Semaphore, GpuError> {
    // SAFETY: a binary semaphore needs no feature.
    Ok(device.named(unsafe { device.raw().create_semaphore(&Default::default(), None) }.of(name)?, name))
}

impl Swapchain {
    pub fn new(device: &Device, surface: Surface) -> Result<Self, GpuError> {
        Ok(Self {
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            acquired: Vec::new(),
            format: surface.format(device.gpu()).of("the window's format")?.format,
            size: [0, 0],
            made_for: None,
            is_surface_lost: false,
            was_suboptimal: false,
            vsync: true,
            attempts: 0,
            calls: khr::swapchain::Device::new(&device.gpu().0.instance.raw, device.raw()),
            device: device.clone(),
            surface,
        })
    }

    pub fn format(&self) -> vk::Format {
        self.format
    }

    pub fn vsync(&self) -> bool {
        self.vsync
    }

    pub fn set_vsync(&mut self, vsync: bool) {
        self.made_for.take_if(|_| self.vsync != vsync);
        self.vsync = vsync;
    }

    /// Lets go of the window, and opens a new device and surface for it.
    pub fn reopen(&mut self) -> Result<(Surface, Gpu), GpuError> {
        self.release();
        self.surface.reopen(self.device.gpu())
    }

    /// Readies it for a window of the `wanted` size, and returns the size of its images; `None` if it has none just now.
    pub fn fit(&mut self, wanted: [u32; 2]) -> Result<Option<[u32; 2]>, GpuError> {
        if wanted.contains(&0) {
            return Ok(None);
        }
        if self.made_for != Some(wanted) {
            match self.remake(wanted) {
                Err(GpuError::Vulkan { result, what }) => self.recover_from(result, &what)?,
                other => other?,
            }
        }
        Ok(self.made_for.map(|_| self.size))
    }

    /// The next image; `None` if there is none to be had just now. It has been [fitted](Self::fit), and the queue has begun the frame.
    pub fn acquire(&mut self, queue: &Queue) -> Result<Option<Acquired>, GpuError> {
        let _span = tracing::trace_span!("acquire").entered();
        self.attempts += 1;
        let wait = self.acquired[queue.slot()];
        // SAFETY: the slot's last frame has finished, so nothing waits on its semaphore.
        let acquire =
            || unsafe { self.calls.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, wait, vk::Fence::null()) };
        match self.pretended_result(UNSTEADY_ACQUIRES, 1).map_or_else(acquire, Err) {
            // A suboptimal image is still good, and presenting it will say the same.
            Ok((number, _)) => {
                let Presentable { image, view, drawn } = self.images[number as usize];
                let desc = ImageDesc::attachment(self.size, self.format);
                let image = Image::borrowed(image, view, desc, 0, vk::ImageLayout::UNDEFINED);
                Ok(Some(Acquired { image, semaphores: Semaphores { wait, signal: drawn }, number }))
            }
            Err(result) => self.recover_from(result, "acquiring an image").map(|()| None),
        }
    }

    /// Presents an image whose drawing has been submitted.
    pub fn present(&mut self, acquired: Acquired) -> Result<(), GpuError> {
        let _span = tracing::trace_span!("present").entered();
        let drawn = [acquired.semaphores.signal];
        let swapchains = [self.raw];
        let numbers = [acquired.number];
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&numbers);
        // SAFETY: the image was acquired, and the queue is locked.
        let result = match unsafe { self.calls.queue_present(*queue::lock(&self.device), &info) } {
            Ok(false) => self.pretended_result(UNSTEADY_PRESENTS, 0).unwrap_or(vk::Result::SUCCESS),
            Ok(true) => vk::Result::SUBOPTIMAL_KHR,
            Err(result) => result,
        };
        let was_suboptimal = std::mem::replace(&mut self.was_suboptimal, result == vk::Result::SUBOPTIMAL_KHR);
        let is_incurable = self.was_suboptimal && was_suboptimal && self.has_the_window_s_size();
        if is_incurable { Ok(()) } else { self.recover_from(result, "presenting") }
    }

    fn has_the_window_s_size(&self) -> bool {
        let info = self.surface.describe_swapchain(self.device.gpu(), self.size, self.vsync);
        info.is_ok_and(|info| [info.image_extent.width, info.image_extent.height] == self.size)
    }

    /// For an image that was acquired and will never be presented. Only a new swapchain gets it back.
    pub fn give_up_image(&mut self) {
        self.made_for = None;
    }

    /// Notes what the next frame has to make again after this result. It fails if that would not help.
    fn recover_from(&mut self, result: vk::Result, what: &str) -> Result<(), GpuError> {
        match result {
            vk::Result::SUCCESS | vk::Result::TIMEOUT | vk::Result::NOT_READY => return Ok(()),
            // A surface that is lost again as soon as it has been made will not come back.
            vk::Result::ERROR_SURFACE_LOST_KHR if !self.is_surface_lost => self.is_surface_lost = true,
            vk::Result::SUBOPTIMAL_KHR
            | vk::Result::ERROR_OUT_OF_DATE_KHR
            | vk::Result::ERROR_FULL_SCREEN_EXCLUSIVE_MODE_LOST_EXT => (),
            _ => {
                self.made_for = None;
                return Err(result).of(what);
            }
        }
        self.made_for = None;
        Ok(())
    }

    /// An unsteady window gives one of `results` at every third attempt, from the one numbered `first`.
    fn pretended_result(&self, results: [vk::Result; 4], first: usize) -> Option<vk::Result> {
        let is_due = self.device.gpu().0.options.pretend.unsteady_window && self.attempts % 3 == first;
        is_due.then(|| results[self.attempts / 3 % results.len()])
    }

    /// Makes it anew, unless the window has no area.
    fn remake(&mut self, wanted: [u32; 2]) -> Result<(), GpuError> {
        self.release();
        let device = &self.device;
        if self.is_surface_lost {
            self.surface = self.surface.renewed(device.gpu())?;
        }
        let name = "swapchain";
        let info = self.surface.describe_swapchain(device.gpu(), wanted, self.vsync).of(name)?;
        self.format = info.image_format;
        self.size = [info.image_extent.width, info.image_extent.height];
        if self.size.contains(&0) {
            return Ok(());
        }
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
        self.is_surface_lost = false;
        self.made_for = Some(wanted);
        Ok(())
    }

    fn release(&mut self) {
        queue::wait_until_idle(&self.device);
        let raw = self.device.raw();
        // SAFETY: the queue is idle, or lost.
        unsafe {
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

//! Drawing to a window.

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::headless::{any_camera, target_of};
use crate::gpu::{Access, Image, ImageDesc, Queue, Surface, Swapchain};
use crate::{Camera, Gpu, GpuError, GpuOptions, RenderError, Renderer, Scene, Settings, WarmUp};

/// A renderer that presents to a window of any windowing library, with two frames in flight.
pub struct Window {
    /// First, so that dropping waits for the device before anything else goes.
    queue: Queue,
    swapchain: Swapchain,
    /// A frame is drawn to this and submitted before the swapchain is asked for an image, so the device never waits for the
    /// display with work left to do.
    picture: Image,
    renderer: Renderer,
}

impl Window {
    /// Opens a device that can present to `window`, which it keeps: pass an `Arc` of it.
    pub fn new(
        window: impl HasDisplayHandle + HasWindowHandle + 'static,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        let (surface, gpu) = Surface::open(window, options)?;
        Self::on(surface, &gpu)
    }

    /// Goes on with a new device after [`GpuError::DeviceLost`], with the same window and settings. The next frame uploads its
    /// scene again. If it fails, as it may while the driver is restarting, it can be tried again.
    pub fn reopen(&mut self) -> Result<(), GpuError> {
        self.queue.wait_until_idle();
        self.renderer.release_memory();
        let (surface, gpu) = self.swapchain.reopen()?;
        let mut reopened = Self::on(surface, &gpu)?;
        reopened.renderer.settings = self.renderer.settings.clone();
        reopened.set_vsync(self.vsync());
        *self = reopened;
        Ok(())
    }

    fn on(surface: Surface, gpu: &Gpu) -> Result<Self, GpuError> {
        let renderer = Renderer::new(gpu)?;
        Ok(Self {
            queue: Queue::new(renderer.device())?,
            swapchain: Swapchain::new(renderer.device(), surface)?,
            picture: target_of(&renderer, [1; 2])?,
            renderer,
        })
    }

    /// For its device, its statistics and new scenes.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// The renderer's settings.
    pub fn settings(&self) -> &Settings {
        &self.renderer.settings
    }

    /// The renderer's settings, to change them for the next frame.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.renderer.settings
    }

    /// As [`Renderer::forget_history`].
    pub fn forget_history(&mut self) {
        self.renderer.forget_history();
    }

    /// Whether frames wait for the display, as they do by default. Some window systems always make them.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.swapchain.set_vsync(vsync);
    }

    /// What [`set_vsync`](Self::set_vsync) last set, whether or not the window system heeds it.
    pub fn vsync(&self) -> bool {
        self.swapchain.vsync()
    }

    /// As [`Headless::warm_up`](crate::Headless::warm_up), for a window of `size` pixels.
    pub fn warm_up(&mut self, scene: &Scene, settings: &Settings, size: [u32; 2]) -> Result<WarmUp, RenderError> {
        let presented = ImageDesc::attachment(size.map(|side| side.max(1)), self.swapchain.format());
        self.renderer.warm_up_with(scene, settings, |renderer, commands, scene| {
            let picture = target_of(renderer, presented.size)?;
            let target = Image::new(renderer.device(), "swapchain", presented)?;
            renderer.draw(commands, scene, &any_camera(), &picture, |renderer| {
                renderer.present(commands, &picture, &target)
            })
        })
    }

    /// Draws and presents a frame. `size` is the window's now, in pixels; most window systems overrule it with their own
    /// figure. Returns false if there was nothing to present to, as when the window is minimised or has just changed.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera, size: [u32; 2]) -> Result<bool, RenderError> {
        let Self { queue, swapchain, picture, renderer } = self;
        renderer.check(scene, Some(camera))?;
        let Some(size) = swapchain.fit(size)? else { return Ok(false) };
        if picture.desc.size != size {
            *picture = target_of(renderer, size)?;
        }
        let commands = queue.begin()?;
        renderer.retire_frames(queue.finished());

        let mut acquired = None;
        let outcome = renderer.draw(&commands, scene, camera, picture, |renderer| {
            queue.flush(&commands)?;
            acquired = swapchain.acquire(queue)?;
            let Some(acquired) = &acquired else { return Ok(()) };
            renderer.present(&commands, picture, &acquired.image)
        });
        if let Some(acquired) = &acquired {
            let then = Access::new(vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::NONE);
            commands.hand_over(&acquired.image, then.in_layout(vk::ImageLayout::PRESENT_SRC_KHR));
        }
        let semaphores = acquired.as_ref().map(|acquired| acquired.semaphores);
        if let Err(error) = queue.submit(commands, renderer.frames_recorded(), semaphores) {
            renderer.abandon(error.clone());
            picture.state.take();
            swapchain.give_up_image();
            return Err(error.into());
        }
        let is_presented = acquired.map(|acquired| swapchain.present(acquired)).transpose()?.is_some();
        outcome.map(|()| is_presented)
    }

    /// Lets go of the window and goes on without one, with the same settings and all that the device knows of the scene.
    pub fn into_headless(mut self, size: [u32; 2]) -> Result<crate::Headless, GpuError> {
        self.queue.wait_for_all()?;
        self.renderer.retire_frames(self.queue.finished());
        crate::Headless::around(self.renderer, size)
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Window").field("renderer", &self.renderer).finish_non_exhaustive()
    }
}

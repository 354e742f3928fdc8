//! Drawing to a window.

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::{Access, Queue, Surface, Swapchain};
use crate::{Camera, GpuError, GpuOptions, RenderError, Renderer, Scene, Settings};

/// A renderer that presents to a window of any windowing library, with two frames in flight.
pub struct Window {
    /// First, so that dropping waits for the device before anything else goes.
    queue: Queue,
    swapchain: Swapchain,
    renderer: Renderer,
}

impl Window {
    /// Opens a device that can present to `window`, which it keeps: pass an `Arc` of it.
    pub fn new(
        window: impl HasDisplayHandle + HasWindowHandle + 'static,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        let (surface, gpu) = Surface::open(Box::new(window), options)?;
        let renderer = Renderer::new(&gpu)?;
        Ok(Self {
            queue: Queue::new(renderer.device())?,
            swapchain: Swapchain::new(renderer.device(), surface),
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

    /// Draws and presents a frame. `size` is the window's now, in pixels. Returns false if
    /// there was nothing to draw to, as when the window is minimised or has just changed.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera, size: [u32; 2]) -> Result<bool, RenderError> {
        self.renderer.check(scene, Some(camera))?;
        let commands = self.queue.begin()?;
        self.renderer.retire_frames(self.queue.finished());
        let Some((number, image)) = self.swapchain.acquire(&self.queue, size)? else { return Ok(false) };
        let then = Access::new(vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::NONE);
        let outcome = self.renderer.draw(&commands, scene, camera, &image);
        commands.hand_over(&image, then.in_layout(vk::ImageLayout::PRESENT_SRC_KHR));
        let presented = self.swapchain.present(&mut self.queue, commands, self.renderer.frames_recorded(), number);
        presented.inspect_err(|error| self.renderer.abandon(error.clone()))?;
        outcome.map(|()| true)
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

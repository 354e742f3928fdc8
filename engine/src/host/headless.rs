//! Drawing without a window.

use ash::vk;
use throng_shaders::layout::{KIND_CHARACTER, KIND_SHIFT};

use super::Picture;
use crate::gpu::{Access, Commands, Image, ImageDesc, Misuse, Queue};
use crate::{
    Camera, CharacterId, FrameStats, Gpu, GpuError, PosedModel, RenderError, Renderer, Scene, Settings, WarmUp,
};

/// A renderer with an image of its own to draw to, and two frames in flight.
pub struct Headless {
    /// First, so that dropping waits for the device before anything else goes.
    queue: Queue,
    target: Image,
    /// Whether the target and the G-buffer hold a frame.
    drawn: bool,
    renderer: Renderer,
}

/// An image of the last frame that can be read back.
enum Source {
    Target,
    /// The G-buffer's word for each pixel that tells what covers it.
    Surfaces,
}

/// An image for the finished picture.
pub(super) fn target_of(renderer: &Renderer, size: [u32; 2]) -> Result<Image, GpuError> {
    Image::new(renderer.device(), "picture", ImageDesc::attachment(size, vk::Format::R8G8B8A8_SRGB))
}

/// For a warm-up, since no pipeline depends on the camera.
pub(super) fn any_camera() -> Camera {
    Camera::looking_at(glam::Vec3::Z, glam::Vec3::ZERO)
}

impl Headless {
    /// Draws pictures of `size` pixels. Unlike a window's, its first frame already has every model, and the same
    /// calls give the same pictures, as long as the memory budget degrades nobody.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, GpuError> {
        let mut renderer = Renderer::new(gpu)?;
        renderer.settings.upload_limit_mib = None;
        renderer.settings.max_ticks_per_frame = 600;
        renderer.settings.repeatable_particles = true;
        Self::around(renderer, size)
    }

    /// The renderer has no frame in flight.
    pub(super) fn around(renderer: Renderer, size: [u32; 2]) -> Result<Self, GpuError> {
        Ok(Self { queue: Queue::new(renderer.device())?, target: target_of(&renderer, size)?, drawn: false, renderer })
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

    /// The size of the pictures, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.target.desc.size
    }

    /// Changes the size of the pictures from the next frame on.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), GpuError> {
        self.target = target_of(&self.renderer, size)?;
        self.drawn = false;
        Ok(())
    }

    /// Starts to make the pipelines that `scene` needs under `settings`, on other threads, so that no frame has to wait for one.
    /// Call it while loading, and again after adding a model or the first of a kind of thing, such as a light. It takes about as
    /// long as copying the scene, which stays as it is.
    pub fn warm_up(&mut self, scene: &Scene, settings: &Settings) -> Result<WarmUp, RenderError> {
        let size = self.size();
        self.renderer.warm_up_with(scene, settings, |renderer, commands, scene| {
            let target = target_of(renderer, size)?;
            renderer.draw(commands, scene, &any_camera(), &target, |_| Ok(()))
        })
    }

    /// Goes on with a [new device](Gpu::reopen) after [`GpuError::DeviceLost`], with the same size and settings. The next frame
    /// uploads its scene again.
    pub fn reopen(&mut self) -> Result<(), GpuError> {
        self.queue.wait_until_idle();
        self.renderer.release_memory();
        self.drawn = false;
        let mut renderer = Renderer::new(&self.renderer.gpu().reopen()?)?;
        renderer.settings = self.renderer.settings.clone();
        *self = Self::around(renderer, self.size())?;
        Ok(())
    }

    /// Submits a frame. It waits only while two earlier ones are still running.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<(), RenderError> {
        self.draw_once(scene, camera)?;
        // Even the first picture is complete: prewarmed particles have hit what it shows.
        if self.renderer.awaits_depth(scene) {
            self.draw_once(scene, camera)?;
        }
        Ok(())
    }

    fn draw_once(&mut self, scene: &mut Scene, camera: &Camera) -> Result<(), RenderError> {
        self.renderer.check(scene, Some(camera))?;
        self.drawn = false;
        let then = Access::COPY_FROM.in_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        self.submit(|renderer, commands, target| {
            let drawn = renderer.draw(commands, scene, camera, target, |_| Ok(()));
            commands.hand_over(target, then);
            drawn
        })?;
        self.drawn = true;
        Ok(())
    }

    /// Submits a frame that runs the scene's ticks and answers its requests, but draws nothing.
    pub fn simulate(&mut self, scene: &mut Scene) -> Result<(), RenderError> {
        self.renderer.check(scene, None)?;
        self.submit(|renderer, commands, _| renderer.simulate_only(commands, scene))
    }

    /// Waits for every frame, and returns the last one's statistics.
    pub fn finish(&mut self) -> Result<&FrameStats, GpuError> {
        self.queue.wait_for_all()?;
        self.renderer.retire_frames(self.queue.finished());
        Ok(self.renderer.stats())
    }

    /// Waits for the last frame, and returns it.
    pub fn read_picture(&mut self) -> Result<Picture, RenderError> {
        self.read(Source::Target)
    }

    /// The same, but white where a character is the nearest surface and black elsewhere, at the size that was
    /// drawn before any [scaling](crate::Settings::render_scale).
    pub fn read_mask(&mut self) -> Result<Picture, RenderError> {
        let mut picture = self.read(Source::Surfaces)?;
        for pixel in picture.rgba.as_chunks_mut().0 {
            *pixel = if u32::from_ne_bytes(*pixel) >> KIND_SHIFT >= KIND_CHARACTER { [255; 4] } else { [0, 0, 0, 255] };
        }
        Ok(picture)
    }

    /// Runs the pose and skin kernels on one character at full detail, whether or not it is in view, and waits for the
    /// result. [`Scene::pose`] gives the same on the CPU.
    pub fn read_pose(&mut self, scene: &mut Scene, character: CharacterId) -> Result<PosedModel, RenderError> {
        let query = self.submit(|renderer, commands, _| renderer.query_pose(commands, scene, character))?;
        self.finish()?;
        Ok(query.read())
    }

    fn read(&mut self, source: Source) -> Result<Picture, RenderError> {
        if !self.drawn {
            return Err(Misuse::NothingDrawn.into());
        }
        let (size, strips) = self.submit(|renderer, commands, target| {
            Ok(renderer.record_alone(commands, |recorder, state| {
                let image = match source {
                    Source::Target => target,
                    Source::Surfaces => &state.views.last().ok_or(Misuse::NothingDrawn)?.gbuffer.surface,
                };
                Ok((image.desc.size, recorder.read_back_image(image)?))
            })?)
        })?;
        self.finish()?;
        Ok(Picture { size, rgba: strips.iter().map(|strip| strip.mapped()).collect::<Vec<_>>().concat() })
    }

    pub(crate) fn submit<T>(
        &mut self,
        record: impl FnOnce(&mut Renderer, &Commands, &Image) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let commands = self.queue.begin()?;
        self.renderer.retire_frames(self.queue.finished());
        let outcome = record(&mut self.renderer, &commands, &self.target);
        self.drawn &= !matches!(outcome, Err(RenderError::Gpu(_)));
        if let Err(error) = self.queue.submit(commands, self.renderer.frames_recorded(), None) {
            self.renderer.abandon(error.clone());
            self.target.state.take();
            self.drawn = false;
            return Err(error.into());
        }
        outcome
    }
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Headless").field("size", &self.target.desc.size).field("renderer", &self.renderer).finish()
    }
}

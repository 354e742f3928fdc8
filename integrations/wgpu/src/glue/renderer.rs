//! Records Throng's frames into wgpu's encoders, and learns when they have finished.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use throng::ash::vk;
use throng::embed::{Composition, DepthOrder, Recording, View};
use throng::glam::Vec3;
use throng::{Camera, FrameStats, Gpu, RenderError, Scene, Settings};

use super::device::host_device;
use super::loans::Loans;
use super::wgpu::{self, hal::api::Vulkan};
use crate::Error;

/// Throng's renderer on a device of wgpu's. Dropping it waits for the device.
///
/// A frame is [`simulate`](Self::simulate) for each scene, any views of those, and [`finish`](Self::finish).
#[derive(Debug)]
pub struct Renderer {
    /// It is declared first, so that it is dropped before the device.
    inner: throng::Renderer,
    /// The views that each frame in flight uses, with the frame's number. wgpu does not know that they are in use.
    kept: VecDeque<(u64, Vec<wgpu::TextureView>)>,
    /// Whether `simulate` has been called since `finish` was.
    has_begun: bool,
    /// How many frames the queue is known to have finished.
    finished: Arc<AtomicU64>,
    queue: wgpu::Queue,
    device: wgpu::Device,
    adapter: wgpu::Adapter,
}

/// What [`Renderer::record_views`] has recorded.
#[derive(Debug)]
#[must_use = "the commands must be submitted, even after an error"]
pub struct Recorded<T> {
    /// wgpu's changes of layout, and then Throng's commands. An encoder takes only one of the two kinds.
    pub commands: [wgpu::CommandBuffer; 2],
    /// What the closure returned, or why it was not called.
    pub outcome: Result<T, Error>,
}

impl Renderer {
    /// For a device that an engine has made. [`request_device`](super::request_device) is the safe way to have one.
    ///
    /// # Safety
    /// `device` and `queue` were made together from `adapter`. If that is on Vulkan,
    /// [`enable_features`](super::enable_features) was called for them.
    pub unsafe fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        // SAFETY: the description is read from the device. No clone of the result leaves this type, which keeps the device.
        let gpu = unsafe { Gpu::from_host(&host_device(adapter, device)?) }?;
        Ok(Self {
            inner: throng::Renderer::new(&gpu)?,
            kept: VecDeque::new(),
            has_begun: false,
            finished: Arc::default(),
            queue: queue.clone(),
            device: device.clone(),
            adapter: adapter.clone(),
        })
    }

    /// An empty scene, with this device's limits.
    pub fn new_scene(&self) -> Scene {
        self.inner.new_scene()
    }

    /// They take effect with the next frame.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.inner.settings
    }

    /// Of the last frame that was known to have finished at the last [`collect`](Self::collect).
    pub fn stats(&self) -> &FrameStats {
        self.inner.stats()
    }

    /// Delivers the events and answers of the frames that have finished, and frees their memory. It does not wait: wgpu learns
    /// of them when it submits or is polled. [`simulate`](Self::simulate) calls it.
    pub fn collect(&mut self) {
        let count = self.finished.load(Ordering::Acquire);
        // SAFETY: the queue has called back for the last submission of those frames.
        unsafe { self.inner.frames_finished(count) };
        while self.kept.pop_front_if(|(frame, _)| *frame < count).is_some() {}
    }

    /// Submits a scene's changes and its simulation, and begins a frame unless one has begun. `focus` is the view that matters
    /// most, with its picture's `size`.
    pub fn simulate(&mut self, scene: &mut Scene, focus: &View, size: [u32; 2]) -> Result<(), Error> {
        self.collect();
        self.has_begun = true;
        // SAFETY: the command buffer is recording, and is submitted at once. Dropping waits for it.
        let (commands, outcome) = self.encode(|inner, raw| unsafe { inner.record_simulation(raw, scene, focus, size) });
        self.queue.submit([commands]);
        outcome
    }

    /// Whether a frame has begun, and waits for [`finish`](Self::finish).
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Submits a view of a scene that this frame has simulated, drawn among what has been submitted to `color` and `depth`.
    /// [`Recording::compose`] says what they hold.
    pub fn compose(
        &mut self,
        scene: &Scene,
        view: &View,
        [color, depth]: [&wgpu::Texture; 2],
        order: DepthOrder,
    ) -> Result<(), Error> {
        let mut loans = self.loans();
        let composition = Composition::new(loans.color(color)?, loans.depth(depth)?, order);
        // SAFETY: the images are those of the loans, and the commands are submitted at once.
        let recorded = unsafe { self.record_views(scene, loans, |frame| frame.compose(view, &composition)) };
        self.queue.submit(recorded.commands);
        recorded.outcome
    }

    /// Shrinks the buffers of poses and lists to what a scene needs that this frame has simulated. Every view does that, so
    /// this is for a scene that has been emptied and is no longer drawn.
    pub fn fit_memory(&mut self, scene: &Scene) -> Result<(), Error> {
        let view = View::new(Camera::looking_at(Vec3::Z, Vec3::ZERO));
        // SAFETY: it uses no images, and the commands are submitted at once.
        let recorded = unsafe { self.record_views(scene, self.loans(), |frame| frame.skin(&view, [1; 2], &[], false)) };
        self.queue.submit(recorded.commands);
        recorded.outcome.map(drop)
    }

    /// An empty list of textures for [`record_views`](Self::record_views).
    pub fn loans(&self) -> Loans {
        Loans::new(&self.adapter)
    }

    /// Records any views of a scene that this frame has simulated. The images that `views` uses come from `loans`.
    ///
    /// # Safety
    /// Both command buffers are submitted to the renderer's queue, one right after the other, even after an error. That happens
    /// after those of earlier calls, and before any other method submits. If it cannot, drop the renderer.
    pub unsafe fn record_views<T>(
        &mut self,
        scene: &Scene,
        loans: Loans,
        views: impl FnOnce(&mut Recording) -> Result<T, RenderError>,
    ) -> Recorded<T> {
        // Raw commands must not touch a texture that wgpu would refuse, such as one of another device.
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let mut layouts = self.device.create_command_encoder(&Default::default());
        self.kept.push_back((self.inner.frames_recorded(), loans.hand_over(&mut layouts)));
        let layouts = layouts.finish();
        if let Some(refusal) = pollster::block_on(scope.pop()) {
            let commands = [(); 2].map(|()| self.device.create_command_encoder(&Default::default()).finish());
            return Recorded { commands, outcome: Err(Error::RefusedByWgpu(refusal.to_string())) };
        }
        // SAFETY: the command buffer is recording, and the caller submits it in order.
        let (commands, outcome) = self.encode(|inner, raw| unsafe { inner.record_views(raw, scene, views) });
        Recorded { commands: [layouts, commands], outcome }
    }

    /// Submits the end of the frame, if one has begun. Call it whatever has failed.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.has_begun = false;
        // SAFETY: the command buffer is recording, and is submitted at once. Dropping waits for it.
        let (commands, outcome) = self.encode(|inner, raw| unsafe { inner.record_finish(raw) });
        self.queue.submit([commands]);
        let (finished, count) = (Arc::clone(&self.finished), self.inner.frames_recorded());
        self.queue.on_submitted_work_done(move || _ = finished.fetch_max(count, Ordering::Release));
        outcome
    }

    fn encode<T>(
        &mut self,
        record: impl FnOnce(&mut throng::Renderer, vk::CommandBuffer) -> Result<T, RenderError>,
    ) -> (wgpu::CommandBuffer, Result<T, Error>) {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("throng") });
        // SAFETY: the command buffer is neither ended nor destroyed, and gets no commands of wgpu's.
        let outcome = unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|raw| raw.map(|raw| record(&mut self.inner, raw.raw_handle())))
        };
        // wgpu lends no command buffer once its device is lost.
        let outcome = outcome.unwrap_or_else(|| Err(throng::GpuError::DeviceLost.into()));
        (encoder.finish(), outcome.map_err(Error::from))
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // This fails only if the device is lost, and then nothing is running.
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        self.collect();
    }
}

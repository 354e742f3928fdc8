//! The entry points for an application that owns the command buffers: a whole frame in one call, or its three phases apart.
#![allow(unsafe_code, reason = "the application vouches for its own Vulkan handles")]

use ash::vk;

use super::recording::{CharacterBuffers, Recording};
use super::view::View;
use crate::gpu::{Commands, Misuse};
use crate::renderer::Focus;
use crate::{RenderError, Renderer, Scene, Settings, WarmUp};

impl Renderer {
    /// Records a whole frame of one scene into an application's command buffer: its simulation, the views that `views` asks
    /// for, and its finish. The first view is the simulation's [focus](Self::record_simulation). It never submits or waits.
    /// Afterwards, note [`frames_recorded`](Self::frames_recorded), and give that to [`frames_finished`](Self::frames_finished)
    /// once the command buffer has run.
    ///
    /// If it fails before it calls `views`, no image has been touched. A call that is refused for its arguments leaves the
    /// frame whole. Once the device has failed or lacked room, every later call fails too, and the next frame uploads the scene
    /// again.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of the renderer's device and queue family. It is recording, and outside
    ///   rendering here and at each call on the [`Recording`].
    /// - It is submitted exactly once, to the same queue as all that the renderer has recorded before and after that, even if
    ///   this returns an error. If that cannot be, drop the renderer and make a new one.
    /// - The renderer is not dropped until every frame that it recorded has finished, or the device is lost.
    pub unsafe fn record<T, E: From<RenderError>>(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        views: impl FnOnce(&mut Recording) -> Result<T, E>,
    ) -> Result<T, E> {
        let _span = tracing::trace_span!("draw", frame = self.frames_recorded()).entered();
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { self.borrow_commands(commands) }?;
        self.record_frame(&commands, scene, views)
    }

    /// Starts to make the pipelines that `scene` needs under `settings`, on other threads, so that no frame has to wait for one.
    /// Call it while loading, and again after adding a model or the first of a kind of thing, such as a light.
    ///
    /// `views` asks for the views that your frames will, and is called a few times before this returns. Nothing is recorded or
    /// allocated, and the scene stays as it is. Only the formats, sizes and samples of your images are used, so their handles may be
    /// null, as are the buffers that a [`Recording`] lends here.
    pub fn warm_up<E: From<RenderError>>(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        mut views: impl FnMut(&mut Recording) -> Result<(), E>,
    ) -> Result<WarmUp, E> {
        self.warm_up_with(scene, settings, |renderer, commands, scene| {
            renderer.record_frame(commands, scene, &mut views)
        })
    }

    fn record_frame<T, E: From<RenderError>>(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        views: impl FnOnce(&mut Recording) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.is_recording() {
            return Err(RenderError::from(Misuse::FrameStillOpen).into());
        }
        let outcome = self.simulate_actors(commands, scene).map_err(E::from).and_then(|()| {
            let mut recording = Recording::new(self, commands, scene);
            let outcome = views(&mut recording);
            recording.end_simulation(None).map_err(RenderError::from)?;
            outcome
        });
        self.finish(commands).map_err(RenderError::from)?;
        outcome
    }

    /// Records a scene's **simulate** phase: its changes are uploaded, and its graphs, steering, bodies, attachments, cloth and
    /// particles advance to its clock. The first call begins a frame. Further calls add other scenes to that frame, each once,
    /// until [`record_finish`](Self::record_finish) ends it.
    ///
    /// `focus` is the view that matters most, with its picture's `size`. The cloths nearest to it are simulated, and emitters on
    /// markers measure their range from it. Nothing is drawn for it.
    ///
    /// # Safety
    /// As for [`record`](Self::record). A frame's command buffers are submitted in the order in which its phases were recorded.
    pub unsafe fn record_simulation(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        focus: &View,
        size: [u32; 2],
    ) -> Result<(), RenderError> {
        // SAFETY: the caller has made the same promises.
        unsafe { self.simulate(commands, scene, focus, size, |_, _, _| Ok(())) }
    }

    /// The same, and in the middle of the phase `move_characters` may record commands of the application's that write
    /// characters. Bodies, attachments, cloth and particles follow what those write. Throng records the barriers on both sides.
    ///
    /// # Safety
    /// As for [`record_simulation`](Self::record_simulation) and [`Recording::characters`].
    pub unsafe fn record_simulation_with<T>(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        focus: &View,
        size: [u32; 2],
        move_characters: impl FnOnce(CharacterBuffers) -> T,
    ) -> Result<T, RenderError> {
        let lend = |renderer: &mut Self, commands: &Commands, scene: &Scene| {
            Ok(move_characters(renderer.lend_characters(commands, scene, CharacterBuffers::of)?))
        };
        // SAFETY: the caller has made the same promises.
        unsafe { self.simulate(commands, scene, focus, size, lend) }
    }

    /// Records the **view** phase of the views that `views` asks for. The scene has been simulated in this frame, and is drawn as
    /// it was then, whatever has been done to it since. It may be called any number of times, for any of the frame's scenes.
    ///
    /// # Safety
    /// As for [`record_simulation`](Self::record_simulation).
    pub unsafe fn record_views<T, E: From<RenderError>>(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &Scene,
        views: impl FnOnce(&mut Recording) -> Result<T, E>,
    ) -> Result<T, E> {
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { self.borrow_commands(commands) }?;
        self.check_simulated(scene).map_err(RenderError::from)?;
        views(&mut Recording::new(self, &commands, scene))
    }

    /// Records the **finish** phase of all the frame's scenes, and ends the frame: events and answers are copied for the host, and
    /// characters for the next frame's motion vectors. Call it whatever has failed, and then note
    /// [`frames_recorded`](Self::frames_recorded). It fails if the device did in any phase, and does nothing if no frame has begun.
    ///
    /// # Safety
    /// As for [`record_simulation`](Self::record_simulation).
    pub unsafe fn record_finish(&mut self, commands: vk::CommandBuffer) -> Result<(), RenderError> {
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { self.borrow_commands(commands) }?;
        Ok(self.finish(&commands)?)
    }

    /// Frees what only the first `count` frames used, delivers their events and answers, and makes the last of them the one
    /// that [`stats`](Self::stats) describes. Until this is called, each frame holds memory of its own.
    ///
    /// # Safety
    /// The device has finished the first `count` frames that this renderer recorded, and a fence or a semaphore has told the
    /// host so.
    pub unsafe fn frames_finished(&mut self, count: u64) {
        self.retire_frames(count.min(self.frames_recorded()));
    }

    /// Records both halves of the simulate phase, with `between` in the middle.
    ///
    /// # Safety
    /// As for [`record_simulation`](Self::record_simulation).
    unsafe fn simulate<T>(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        focus: &View,
        size: [u32; 2],
        between: impl FnOnce(&mut Self, &Commands, &Scene) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { self.borrow_commands(commands) }?;
        focus.check(size)?;
        self.simulate_actors(&commands, scene)?;
        let outcome = between(self, &commands, scene)?;
        self.simulate_physics(&commands, scene, Some(Focus { camera: focus.camera, size }))?;
        Ok(outcome)
    }

    /// # Safety
    /// `commands` is null, or a command buffer of the renderer's device that is recording.
    unsafe fn borrow_commands(&self, commands: vk::CommandBuffer) -> Result<Commands, RenderError> {
        if commands == vk::CommandBuffer::null() {
            return Err(Misuse::NullHandle { what: "the command buffer" }.into());
        }
        // SAFETY: it is not null, so the caller has promised the rest.
        Ok(unsafe { Commands::new(self.device(), commands) })
    }
}

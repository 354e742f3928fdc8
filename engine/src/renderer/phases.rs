//! Opens a frame, records its phases into whichever command buffers they are given, and closes it.
//!
//! A call that is refused for its arguments records nothing, and leaves the frame whole. After an error of the device, nothing is
//! known of what it holds: its state is dropped, the rest of the frame fails too, and the next frame uploads its scenes again.

use std::time::Instant;

use super::budget::Budget;
use super::device_state::DeviceState;
use super::frame_state::{FrameState, SceneInFrame};
use super::query::PoseQuery;
use super::readback::Readback;
use super::scene_state::{SceneId, SceneState};
use super::shared::Shared;
use super::view_request::{Focus, Output, ViewRequest};
use super::{FrameSlot, FrameStats, RenderError, Renderer, Settings};
use crate::gpu::recorder::{FrameResources, Recorder};
use crate::gpu::{Commands, Image, Misuse};
use crate::gpu_scene::apply_limits;
use crate::{Camera, CharacterId, GpuError, Scene, SceneError};

impl Renderer {
    /// Those of the open frame, and between frames those of the next.
    pub(crate) fn frame_settings(&self) -> &Settings {
        self.open.as_ref().map_or(&self.settings, |slot| &slot.frame.settings)
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the scene can be drawn from this camera.
    pub(crate) fn check(&self, scene: &mut Scene, camera: Option<&Camera>) -> Result<(), SceneError> {
        let settings = self.frame_settings();
        settings.check()?;
        scene.environment.check()?;
        camera.map_or(Ok(()), Camera::check)?;
        if scene.has_physics() {
            scene.packed_physics.follow(&scene.physics)?;
        }
        let budget = Budget::new(settings, &self.device, self.pose_growth);
        apply_limits(scene, budget.limits(), budget.hard_limits())
    }

    /// The scene's part in the open frame, or the reason why it has none.
    fn part_of(&self, scene: &Scene) -> Result<&SceneInFrame, GpuError> {
        let frame = &self.open.as_ref().ok_or(Misuse::NotSimulated)?.frame;
        frame.failure.clone().map_or(Ok(()), Err)?;
        let state = self.state.as_ref().and_then(|state| state.find(scene));
        Ok(state.and_then(|state| frame.scene(state.id)).ok_or(Misuse::NotSimulated)?)
    }

    /// Whether the scene is between the two halves of its simulate phase.
    pub(crate) fn is_simulating(&self, scene: &Scene) -> bool {
        self.part_of(scene).is_ok_and(|part| !part.is_simulated)
    }

    /// Whether views of the scene can be recorded.
    pub(crate) fn check_simulated(&self, scene: &Scene) -> Result<(), GpuError> {
        self.part_of(scene).map(drop)
    }

    /// Records the first half of a scene's simulate phase, and opens a frame for it if none is open.
    pub(crate) fn simulate_actors(&mut self, commands: &Commands, scene: &mut Scene) -> Result<(), RenderError> {
        if self.part_of(scene).is_ok() {
            return Err(Misuse::SimulatedTwice.into());
        }
        self.check(scene, None)?;
        if self.open.is_none() {
            self.open_frame(commands)?;
        }
        Ok(self.record_part(commands, |recorder, state, frame| state.simulate_actors(recorder, frame, scene))?)
    }

    /// Between the two halves, lets an application's commands write the characters, and gives `buffers_of` their buffers.
    pub(crate) fn lend_characters<T>(
        &mut self,
        commands: &Commands,
        scene: &Scene,
        buffers_of: impl FnOnce(&SceneState) -> T,
    ) -> Result<T, GpuError> {
        let part = self.part_of(scene)?;
        if part.is_simulated {
            return Err(Misuse::CharactersAfterSimulation.into());
        }
        let id = part.id;
        self.record_part(commands, |recorder, state, _| Ok(buffers_of(state.lend_characters(recorder, id))))
    }

    /// Records the second half of a scene's simulate phase. Without a focus, the scene keeps its last one.
    pub(crate) fn simulate_physics(
        &mut self,
        commands: &Commands,
        scene: &Scene,
        focus: Option<Focus>,
    ) -> Result<(), GpuError> {
        let id = self.part_of(scene)?.id;
        self.record_part(commands, |recorder, state, frame| state.simulate_physics(recorder, frame, id, scene, focus))
    }

    /// The id of the scene, if it can have this view.
    fn check_view(&self, scene: &Scene, request: &ViewRequest, output: &Output) -> Result<SceneId, GpuError> {
        let part = self.part_of(scene)?;
        if output.has_pixels() && part.drawn_views.contains(&request.id) {
            return Err(Misuse::ViewIdInUse { id: request.id }.into());
        }
        Ok(part.id)
    }

    /// Records a view of a scene that has been simulated in the open frame. Its camera has been checked.
    pub(crate) fn view(
        &mut self,
        commands: &Commands,
        scene: &Scene,
        request: &ViewRequest,
        output: &Output,
    ) -> Result<(), GpuError> {
        let id = self.check_view(scene, request, output)?;
        self.record_part(commands, |recorder, state, frame| state.view(recorder, frame, id, request, output))
    }

    /// Records the finish phase of all the open frame's scenes, and closes it. It fails if any part of the frame did.
    pub(crate) fn finish(&mut self, commands: &Commands) -> Result<(), GpuError> {
        if self.open.is_none() {
            return Ok(());
        }
        let pending_models = self.record_part(commands, |recorder, state, frame| state.finish(recorder, frame));
        if let (Ok(pending_models), Some(FrameSlot { frame, .. })) = (&pending_models, &mut self.open) {
            frame.stats = Some(FrameStats {
                frame: frame.number,
                host_ms: frame.host_time.as_secs_f64() * 1e3,
                pending_models: *pending_models as u32,
                device_memory_bytes: self.device.memory_bytes(),
                memory: self.device.memory_use(),
                spilled_bytes: self.device.spilled_bytes(),
                memory_budget_bytes: self.device.budget_or(frame.settings.device_memory_bytes()),
                ..FrameStats::default()
            });
        }
        self.close_frame();
        pending_models.map(drop)
    }

    /// Records a whole frame that draws `target`, and before its finish whatever `then` does with that. The camera has been
    /// checked.
    pub(crate) fn draw(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        camera: &Camera,
        target: &Image,
        then: impl FnOnce(&mut Self) -> Result<(), GpuError>,
    ) -> Result<(), RenderError> {
        let _span = tracing::trace_span!("draw", frame = self.recorded).entered();
        let request = ViewRequest { id: 0, camera: *camera, size: target.desc.size, jitter_px: glam::Vec2::ZERO };
        let output = Output::Picture { target, offset_px: None };
        let focus = request.focus(&output, &self.settings);
        self.open_frame(commands)?.has_one_view = true;
        let drawn = self.simulate_actors(commands, scene).and_then(|()| {
            self.simulate_physics(commands, scene, Some(focus))?;
            self.view(commands, scene, &request, &output)?;
            Ok(then(self)?)
        });
        self.finish(commands)?;
        drawn
    }

    /// Records a whole frame that has no view.
    pub(crate) fn simulate_only(&mut self, commands: &Commands, scene: &mut Scene) -> Result<(), RenderError> {
        let simulated =
            self.simulate_actors(commands, scene).and_then(|()| Ok(self.simulate_physics(commands, scene, None)?));
        self.finish(commands)?;
        simulated
    }

    /// Copies the open frame's finished picture to a window's image.
    #[cfg(feature = "window")]
    pub(crate) fn present(&mut self, commands: &Commands, picture: &Image, target: &Image) -> Result<(), GpuError> {
        self.record_part(commands, |recorder, _, _| super::frame::present(recorder, picture, target))
    }

    /// Records a whole frame that has no view, and poses and skins one character.
    pub(crate) fn query_pose(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        character: CharacterId,
    ) -> Result<PoseQuery, RenderError> {
        self.check(scene, None)?;
        let slot = scene.characters.slot(character)?;
        self.open_frame(commands)?.settings.upload_limit_mib = None;
        let query = self.simulate_actors(commands, scene).and_then(|()| {
            self.simulate_physics(commands, scene, None)?;
            Ok(self.record_part(commands, |recorder, state, _| {
                let scene_state = state.find(scene).expect("it has just been synced");
                recorder
                    .pass("pose query", |recorder| PoseQuery::record(recorder, scene_state, &state.shared, scene, slot))
            })?)
        });
        let finished = self.record_part(commands, |recorder, state, frame| state.finish(recorder, frame));
        self.close_frame();
        finished?;
        query
    }

    /// Records a whole frame of any commands, which simulates and draws nothing.
    pub(crate) fn record_alone<T>(
        &mut self,
        commands: &Commands,
        record: impl FnOnce(&mut Recorder, &mut DeviceState) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        self.open_frame(commands)?;
        let outcome = self.record_part(commands, |recorder, state, _| record(recorder, state));
        self.close_frame();
        outcome
    }

    /// Records the barriers that hand buffers of one of the open frame's scenes to an application.
    pub(crate) fn lend<T>(
        &mut self,
        commands: &Commands,
        scene: &Scene,
        lend: impl FnOnce(&mut Recorder, &SceneState, &Shared) -> T,
    ) -> Result<T, GpuError> {
        self.check_simulated(scene)?;
        self.record_part(commands, |recorder, state, _| {
            Ok(lend(recorder, state.find(scene).expect("it is a part of the frame"), &state.shared))
        })
    }

    fn open_frame(&mut self, commands: &Commands) -> Result<&mut FrameState, GpuError> {
        let number = self.device.begin_frame(self.settings.device_memory_bytes());
        // A frame that cannot even be opened counts as recorded, so that the count stays in step with the device's.
        let slot = self.new_slot(commands, number).inspect_err(|_| self.recorded = number + 1)?;
        self.cache.use_shaders(&self.settings.shaders);
        Ok(&mut self.open.insert(slot).frame)
    }

    fn new_slot(&mut self, commands: &Commands, number: u64) -> Result<FrameSlot, GpuError> {
        let (mut resources, mut readback) = match self.spare.pop() {
            Some(slot) => (slot.resources, slot.frame.readback),
            None => (FrameResources::new(&self.device)?, Readback::default()),
        };
        resources.restart(commands)?;
        readback.restart();
        let frame = FrameState::new(number, self.settings.clone(), self.pose_growth, readback);
        Ok(FrameSlot { resources, frame: FrameState { expected_triangles: self.stats.triangles, ..frame } })
    }

    /// Records a part of the open frame, unless an earlier one has failed.
    fn record_part<T>(
        &mut self,
        commands: &Commands,
        record: impl FnOnce(&mut Recorder, &mut DeviceState, &mut FrameState) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        let FrameSlot { resources, frame } = self.open.as_mut().expect("a frame is open");
        frame.failure.clone().map_or(Ok(()), Err)?;
        let started = Instant::now();
        // The state is put back only on success, so that a panic drops it as an error does. The frame's scenes go with it.
        if self.state.is_none() {
            frame.scenes.clear();
        }
        let state = self.state.take().map_or_else(|| DeviceState::new(&self.device), Ok);
        let outcome = state.and_then(|mut state| {
            let mut recorder = Recorder::new(&self.device, commands, resources, &mut self.cache);
            let outcome = record(&mut recorder, &mut state, frame)?;
            recorder.end();
            self.state = Some(state);
            Ok(outcome)
        });
        frame.host_time += started.elapsed();
        if matches!(outcome, Err(GpuError::OutOfMemory { .. })) {
            self.pose_growth.after_refusal();
        }
        outcome.inspect_err(|error| frame.fail(error.clone()))
    }

    fn close_frame(&mut self) {
        let slot = self.open.take().expect("a frame is open");
        self.recorded = slot.frame.number + 1;
        self.in_flight.push_back(slot);
    }
}

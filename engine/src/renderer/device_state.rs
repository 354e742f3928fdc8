//! All that a renderer holds on the device from frame to frame, and how each phase finds its part of that.

use super::frame;
use super::frame_state::{FrameState, SceneInFrame};
use super::scene_state::{SceneId, SceneState, ViewDemand};
use super::shared::Shared;
use super::view_cache::{LINGER_FRAMES, ViewCache};
use super::view_plan::ViewPlan;
use super::view_request::{Focus, Output, ViewRequest};
use super::view_setup::ViewSetup;
use super::view_state::ViewKey;
use crate::Scene;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Access, Device, GpuError};
use crate::passes::visibility::select::{PoseSharing, WorkSizes};

/// It can be made again from the scenes, at the cost of their particles and of what else only the device knew.
pub(crate) struct DeviceState {
    /// One for each scene that this renderer has drawn and the application still has, in the order of their last syncs.
    pub scenes: Vec<SceneState>,
    pub views: ViewCache,
    pub shared: Shared,
    scenes_made: u64,
}

/// The state of a scene that is a part of the open frame. No scene's state is dropped while a frame is open.
fn state_of(scenes: &mut [SceneState], id: SceneId) -> &mut SceneState {
    scenes.iter_mut().find(|state| state.id == id).expect("the frame's scenes have their states")
}

fn part_of(scenes: &mut [SceneInFrame], id: SceneId) -> &mut SceneInFrame {
    scenes.iter_mut().find(|part| part.id == id).expect("the scene has been synced in this frame")
}

impl DeviceState {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { scenes: Vec::new(), views: ViewCache::new(device)?, shared: Shared::new(device)?, scenes_made: 0 })
    }

    /// `None` if this renderer has not synced the scene, or another has since.
    pub fn find(&self, scene: &Scene) -> Option<&SceneState> {
        self.scenes.iter().find(|state| state.gpu.is_of(scene))
    }

    pub(super) fn forget_history(&mut self) {
        self.views.forget_history();
        for scene in &mut self.scenes {
            scene.gpu.previous = None;
        }
    }

    /// Adds a scene to the frame, and records the first half of its simulate phase.
    pub(super) fn simulate_actors(
        &mut self,
        recorder: &mut Recorder,
        frame: &mut FrameState,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        if frame.scenes.is_empty() {
            self.scenes.retain(|state| !state.gpu.is_orphaned());
        }
        let state = match self.scenes.iter().position(|state| state.gpu.is_of(scene)) {
            Some(index) => self.scenes.remove(index),
            None => {
                self.scenes_made += 1;
                SceneState::new(recorder, SceneId(self.scenes_made))?
            }
        };
        let state = self.scenes.push_mut(state);
        let synced = frame::simulate_actors(recorder, frame, state, &mut self.shared.models, scene)?;
        let id = state.id;
        // This sync may have moved the models of the frame's other scenes.
        for other in &frame.scenes {
            let models = &mut state_of(&mut self.scenes, other.id).gpu.models;
            if models.is_outdated(&self.shared.models) {
                recorder.pass("upload", |recorder| models.rebuild(recorder, &self.shared.models))?;
            }
        }
        frame.scenes.push(SceneInFrame::new(id, synced));
        Ok(())
    }

    /// Lets an application's commands write the transforms and the graphs' parameters.
    pub(super) fn lend_characters(&mut self, recorder: &mut Recorder, id: SceneId) -> &SceneState {
        let state = state_of(&mut self.scenes, id);
        state.cells.touch_all(recorder);
        recorder.lend([&*state.gpu.characters.transforms, &state.gpu.actors.graph_values], Access::ANY);
        state
    }

    /// Records the second half of a scene's simulate phase.
    pub(super) fn simulate_physics(
        &mut self,
        recorder: &mut Recorder,
        frame: &mut FrameState,
        id: SceneId,
        scene: &Scene,
        focus: Option<Focus>,
    ) -> Result<(), GpuError> {
        let state = state_of(&mut self.scenes, id);
        let collision_depth = match state.depth_view.and_then(|view| self.views.get(ViewKey { scene: id, id: view })) {
            Some(view) => view.collision_depth(true),
            None => self.views.without_pixels.collision_depth(false),
        };
        let part = part_of(&mut frame.scenes, id);
        part.is_simulated = true;
        state.set_focus(focus);
        frame::simulate_physics(
            recorder,
            &frame.settings,
            state,
            &self.shared.models,
            scene,
            &mut part.synced,
            collision_depth,
        )
    }

    /// Records one view of a scene that has been simulated in this frame.
    pub(super) fn view(
        &mut self,
        recorder: &mut Recorder,
        frame: &mut FrameState,
        id: SceneId,
        request: &ViewRequest,
        output: &Output,
    ) -> Result<(), GpuError> {
        let other_scenes = self.work_sizes_of_others(id, frame);
        let other_crowds_bytes = self.scenes.iter().filter(|state| state.id != id).map(SceneState::crowd_bytes).sum();
        let part = part_of(&mut frame.scenes, id);
        let sharing = match frame.last_viewed.replace(id) {
            _ if frame.has_one_view => PoseSharing::None,
            Some(last) if last == id => PoseSharing::Following,
            _ => PoseSharing::First,
        };
        part.has_shared_poses |= sharing == PoseSharing::Following;
        let state = if output.has_pixels() {
            part.drawn_views.push(request.id);
            let is_alive = |id| self.scenes.iter().any(|state| state.id == id);
            self.views.for_drawing(recorder.device, ViewKey { scene: id, id: request.id }, frame.number, is_alive)?
        } else {
            &mut self.views.without_pixels
        };

        let scene = state_of(&mut self.scenes, id);
        let mut plan = ViewPlan::new(&scene.gpu.summary, request, output, &frame.settings);
        let own_demand = ViewDemand { shadow_views: plan.constants.shadow_view_count, motion: plan.motion };
        let so_far = *part.demand.insert(own_demand.max(part.demand.unwrap_or_default()));
        // The views that are still to come are likely to be those of the last frame.
        let demand = if frame.has_one_view { so_far } else { so_far.max(scene.last_demand) };
        // The device decides a view's work. A triangle or a pixel costs a small part of what a heavy kernel's invocation does.
        let pixels = u64::from(plan.size[0]) * u64::from(plan.size[1]);
        recorder.invocations_per_pass =
            u64::from(scene.gpu.characters.slot_count) + (frame.expected_triangles + pixels) / 16;
        let growth = frame.pose_growth;
        let setup = ViewSetup {
            plan: &mut plan,
            scene,
            state,
            shared: &mut self.shared,
            growth,
            demand,
            other_scenes,
            other_crowds_bytes,
            sharing,
        };
        frame::view(recorder, setup, output, &mut frame.readback.views)
    }

    /// The most that any scene but this one has lately needed of the shared buffers.
    fn work_sizes_of_others(&self, id: SceneId, frame: &FrameState) -> WorkSizes {
        let is_viewed_now = |state: &SceneState| frame.scene(state.id).is_some_and(|part| part.demand.is_some());
        let is_recent = |state: &&SceneState| state.last_viewed + LINGER_FRAMES > frame.number || is_viewed_now(state);
        let others = self.scenes.iter().filter(|state| state.id != id).filter(is_recent);
        others.fold(WorkSizes::default(), |most, state| most.max(state.work_sizes))
    }

    /// Records the finish phase of each of the frame's scenes, and frees what is no longer used. Returns how many of their
    /// models are still being uploaded.
    pub(super) fn finish(&mut self, recorder: &mut Recorder, frame: &mut FrameState) -> Result<usize, GpuError> {
        let mut pending_models = 0;
        for part in std::mem::take(&mut frame.scenes) {
            let state = state_of(&mut self.scenes, part.id);
            if let Some(demand) = part.demand {
                state.end_viewed_frame(frame.number, demand, part.drawn_views.first().copied());
                state.has_shared_poses = part.has_shared_poses;
            }
            pending_models += state.gpu.models.pending();
            frame::finish(recorder, state, &self.shared.models, part, frame.readback.next_scene())?;
        }
        self.views.end_frame(frame.number);
        self.shared.models.end_frame(recorder)?;
        Ok(pending_models)
    }
}

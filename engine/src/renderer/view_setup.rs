//! Readies a view: sizes its images and the shared buffers, and uploads its constants. It also clears all that the view's kernels
//! add to, so that one barrier follows all of those copies.

use throng_shaders::layout::ViewTotals;

use super::DebugView;
use super::budget::{Budget, PoseGrowth};
use super::prepared_view::PreparedView;
use super::scene_state::{SceneState, ViewDemand};
use super::shared::Shared;
use super::view_plan::ViewPlan;
use super::view_request::Output;
use super::view_state::ViewState;
use crate::gpu::GpuError;
use crate::gpu::recorder::Recorder;
use crate::gpu_scene::PixelRequest;
use crate::passes::visibility::select::{PoseSharing, WorkSizes};

/// All that readying a view may change.
pub(super) struct ViewSetup<'a> {
    pub plan: &'a mut ViewPlan,
    pub scene: &'a mut SceneState,
    pub state: &'a mut ViewState,
    pub shared: &'a mut Shared,
    pub growth: PoseGrowth,
    /// The most that this and the scene's other views ask for. Views take turns with the shared buffers, and sizing those for
    /// all of them keeps each from making them again.
    pub demand: ViewDemand,
    /// The same for the views of other scenes.
    pub other_scenes: WorkSizes,
    /// What the characters of other scenes take of the memory budget.
    pub other_crowds_bytes: usize,
    pub sharing: PoseSharing,
}

impl<'a> ViewSetup<'a> {
    /// Returns the view with the picks that it is to answer.
    pub fn prepare(
        self,
        recorder: &mut Recorder,
        output: &Output,
    ) -> Result<(PreparedView<'a>, Vec<PixelRequest>), GpuError> {
        let Self { plan, scene, state, shared, growth, demand, other_scenes, other_crowds_bytes, sharing } = self;
        let paint = plan.settings.debug.view.and_then(DebugView::paint);
        shared.models.set_paint(recorder, paint)?;
        shared.models.fit_texture_table(recorder, plan.settings.anisotropy)?;

        let mut picks = Vec::new();
        let crowd = scene.gpu.crowd(&shared.models, &scene.focus);
        if output.has_pixels() {
            state.forget_stale_history(scene.viewed_frames);
            state.fit(recorder, plan, &scene.gpu, crowd)?;
            state.follow_last_frame(plan, scene.viewed_frames);
            scene.fit_particle_sort(recorder.device, &plan.settings)?;
            picks = std::mem::take(&mut scene.gpu.pixel_requests);
        } else {
            state.hi_z.resize(recorder, [1; 2], crowd.characters.capacity().max(other_scenes.slots))?;
            state.software_shadows.begin_view(recorder, &mut plan.constants, true)?;
        }
        if let Output::Composed { host } = output
            && host.lighting.is_used()
        {
            recorder
                .upload_pieces(&state.host_lighting, std::iter::once((0, host.lighting.constants.bytes_in_use())))?;
        }

        // Without a copy of the previous frame, this one stands in for it, and nothing has moved.
        if plan.motion && scene.gpu.previous.is_none() {
            scene.gpu.keep_as_previous(recorder)?;
        }
        if let Some(previous) = &scene.gpu.previous {
            for constants in plan.frozen.iter_mut().chain([&mut plan.constants]) {
                constants.previous_clock = previous.clock;
            }
        }
        state.upload_constants(recorder, plan.culling())?;

        // By now the view has its images, so the budget knows what they take.
        let budget = Budget::new(&plan.settings, recorder.device, growth).beside(other_crowds_bytes);
        scene.size_work(&shared.models, budget, demand);
        let shadow_views = plan.constants.shadow_view_count;
        shared.work.begin_view(recorder, &shared.models, scene.work_sizes, other_scenes, shadow_views, sharing)?;
        scene.cells.begin_view(recorder);
        // An application's depth counts as an occluder, and so does a terrain.
        let has_scenery = matches!(output, Output::Composed { .. }) || state.terrain.is_some();
        let has_occluders = has_scenery && plan.settings.occlusion_culling;
        recorder
            .upload(&shared.work.totals, &[ViewTotals { occluders: has_occluders.into(), ..ViewTotals::default() }])?;
        Ok((PreparedView::new(plan, scene, state, shared), picks))
    }
}

//! A view that is ready to be recorded. It gathers each pass's inputs from the scene, the view state and the shared buffers.

use glam::Vec2;
use throng_shaders::layout::View;

use super::scene_state::SceneState;
use super::shared::Shared;
use super::view_plan::ViewPlan;
use super::view_state::ViewState;
use crate::gpu::recorder::Recorder;
use crate::gpu::{GpuError, Image, TransientImage};
use crate::gpu_scene::{Crowd, GpuScene, PreviousFrame};
use crate::passes::output;
use crate::passes::post::marks::Marks;
use crate::passes::raster::hardware::CrowdGeometry;
use crate::passes::raster::opaque::OpaqueScene;
use crate::passes::raster::shadow_atlas::ShadowAtlas;
use crate::passes::shade::lighting::Lighting;
use crate::passes::shade::particles::Particles;
use crate::passes::visibility::cells::Cells;
use crate::passes::visibility::select::{Selection, ViewWork};

#[derive(Clone, Copy)]
pub(super) struct PreparedView<'a> {
    pub plan: &'a ViewPlan,
    pub state: &'a ViewState,
    pub scene: &'a GpuScene,
    pub cells: &'a Cells,
    pub work: &'a ViewWork,
    pub crowd: Crowd<'a>,
    pub geometry: CrowdGeometry<'a>,
    /// `None` unless this view has motion vectors.
    pub previous: Option<&'a PreviousFrame>,
    pub particles: Option<Particles<'a>>,
    sky: &'a Image,
}

impl<'a> PreparedView<'a> {
    pub fn new(plan: &'a ViewPlan, scene: &'a SceneState, state: &'a ViewState, shared: &'a Shared) -> Self {
        let crowd = scene.gpu.crowd(&shared.models, &state.constants);
        let geometry = CrowdGeometry {
            crowd,
            work: &shared.work,
            previous_transforms: scene.gpu.previous_transforms(),
            specialization: plan.geometry_specialization(&scene.gpu.summary),
            anisotropy: plan.settings.anisotropy,
        };
        Self {
            plan,
            state,
            scene: &scene.gpu,
            cells: &scene.cells,
            work: &shared.work,
            crowd,
            geometry,
            previous: scene.gpu.previous.as_ref().filter(|_| plan.motion),
            particles: scene.drawable_particles(),
            sky: scene.gpu.lights.sky().unwrap_or(&shared.no_sky),
        }
    }

    pub fn selection(&self) -> Selection<'a> {
        Selection {
            crowd: self.crowd,
            work: self.work,
            previous: self.previous.map(PreviousFrame::pose_inputs),
            outfits: self.scene.summary.has_outfits,
            occlusion_culling: self.plan.settings.occlusion_culling,
        }
    }

    /// `constants` are those that the view's buffer holds when it is drawn.
    pub fn opaque(&self, constants: &'a View) -> OpaqueScene<'a> {
        OpaqueScene {
            constants,
            characters: self.geometry,
            software: &self.state.software,
            software_shadows: &self.state.software_shadows,
            ground: self.scene.summary.environment.ground.as_ref(),
            terrain: self.scene.summary.terrain.as_ref(),
            terrain_pass: self.state.terrain.as_ref(),
            gbuffer: &self.state.gbuffer,
            cascades: &self.state.shadow_atlas,
            light_maps: self.light_atlas(),
        }
    }

    fn light_atlas(&self) -> Option<&'a ShadowAtlas> {
        self.state.light_shadows.as_ref().map(|shadows| &shadows.atlas)
    }

    pub fn build_hi_z(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let ViewState { hi_z, gbuffer, software, .. } = self.state;
        hi_z.build(recorder, self.crowd, self.work, &gbuffer.depth, &software.visibility_buffer)
    }

    /// Lists the characters and the casters that are not occluded. In a view without occluders, that is all that culling has left.
    pub fn list_late_set(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        self.state.hi_z.test(recorder, self.selection(), self.cells)
    }

    /// Without ambient occlusion, which only the deferred pass has.
    pub fn lighting(&self) -> Lighting<'a> {
        Lighting {
            view: self.crowd.view,
            gbuffer: &self.state.gbuffer,
            shadow_atlas: &self.state.shadow_atlas,
            light_atlas: self.light_atlas(),
            sky: self.sky,
            lights: &self.state.lights,
            ambient_occlusion: None,
            host_constants: &self.state.host_lighting,
            host: None,
            specialization: self.plan.lighting_specialization(&self.scene.summary),
        }
    }

    /// `None` if the scene has no marks. They are drawn on a picture of `picture_size`, which lacks `jitter_px` of the G-buffer's.
    pub fn marks(&self, picture_size: [u32; 2], jitter_px: Vec2) -> Option<Marks<'a>> {
        let ViewState { gbuffer, images, marks, .. } = self.state;
        let (buffers, lists) = self.scene.marks.as_ref().zip(marks.as_ref())?;
        Some(Marks { buffers, lists, crowd: self.crowd, gbuffer, images, picture_size, jitter_px })
    }

    /// An image for a tone-mapped picture on its way to `target`, if one `is_needed`.
    pub fn picture_image(
        &self,
        recorder: &Recorder,
        is_needed: bool,
        name: &str,
        size: [u32; 2],
        target: &Image,
    ) -> Result<Option<TransientImage<'a>>, GpuError> {
        is_needed.then(|| self.state.images.get(recorder.device, name, output::picture_desc(size, target))).transpose()
    }
}

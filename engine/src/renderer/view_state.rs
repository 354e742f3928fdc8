//! What lasts for one view: its render targets, its history, and the state of the passes that draw it. An effect that is off
//! holds nothing.

use ash::vk::Format;
use throng_shaders::layout::{HostLightingBlock, View};

use super::scene_state::SceneId;
use super::view_plan::ViewPlan;
use super::{Antialiasing, view_constants};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, TransientImages};
use crate::gpu_scene::{Crowd, GpuScene, MarkBuffers};
use crate::passes::keep_if;
use crate::passes::post::debug_lines::DebugLines;
use crate::passes::post::marks::MarkLists;
use crate::passes::post::taa::Taa;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::ground::TerrainPass;
use crate::passes::raster::light_shadows::LightShadows;
use crate::passes::raster::shadow_atlas::{self, ShadowAtlas};
use crate::passes::raster::software::SoftwareRasteriser;
use crate::passes::raster::software_shadows::SoftwareShadows;
use crate::passes::shade::clustered_lights::ClusteredLights;
use crate::passes::shade::oit::Oit;
use crate::passes::simulate::particles::CollisionDepth;
use crate::passes::visibility::hi_z::HiZ;

/// The G-buffer stays full for this many frames after a pick, so that following a pointer does not keep making it again.
const PICKING_LINGER_FRAMES: u32 = 120;

/// Which view of which scene.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ViewKey {
    pub scene: SceneId,
    /// The application's [`View::id`](crate::embed::View::id).
    pub id: u32,
}

/// What the next frame's motion vectors need of a view's last frame.
struct LastFrame {
    constants: View,
    /// The scene's count of viewed frames once that frame had ended.
    viewed_frames: u64,
}

pub(crate) struct ViewState {
    pub constants: Buffer<View>,
    /// Written only for a view that an application composes under its own light.
    pub host_lighting: Buffer<HostLightingBlock>,
    pub gbuffer: GBuffer,
    /// Of the sun's cascades.
    pub shadow_atlas: ShadowAtlas,
    pub light_shadows: Option<LightShadows>,
    pub software: SoftwareRasteriser,
    pub software_shadows: SoftwareShadows,
    pub hi_z: HiZ,
    pub lights: ClusteredLights,
    pub terrain: Option<TerrainPass>,
    pub oit: Option<Oit>,
    pub taa: Option<Taa>,
    pub marks: Option<MarkLists>,
    pub debug_lines: Option<DebugLines>,
    /// Those that passes ask for by name while they are recorded.
    pub images: TransientImages,
    /// `None` unless it had motion vectors.
    last_frame: Option<LastFrame>,
    picking_frames_left: u32,
}

impl ViewState {
    /// Its images are one pixel until it is [fitted](Self::fit).
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            constants: Buffer::new(device, "view", 1)?,
            host_lighting: Buffer::new(device, "the application's lighting", 1)?,
            gbuffer: GBuffer::new(device, [1; 2], false)?,
            shadow_atlas: ShadowAtlas::new(device, "shadow atlas", Format::D16_UNORM)?,
            light_shadows: None,
            software: SoftwareRasteriser::new(device)?,
            software_shadows: SoftwareShadows::new(device)?,
            hi_z: HiZ::new(device)?,
            lights: ClusteredLights::new(device)?,
            terrain: None,
            oit: None,
            taa: None,
            marks: None,
            debug_lines: None,
            images: TransientImages::default(),
            last_frame: None,
            picking_frames_left: 0,
        })
    }

    /// The next frame owes nothing to the last.
    pub(super) fn forget_history(&mut self) {
        self.last_frame = None;
        self.taa = None;
        self.light_shadows.iter_mut().for_each(LightShadows::forget_holders);
        self.marks.iter_mut().for_each(MarkLists::forget_history);
    }

    /// Makes what a view with pixels needs, and completes the plan's constants with what follows from that.
    pub(super) fn fit(
        &mut self,
        recorder: &mut Recorder,
        plan: &mut ViewPlan,
        scene: &GpuScene,
        crowd: Crowd,
    ) -> Result<(), GpuError> {
        let device = recorder.device;
        self.fit_gbuffer(device, plan, scene, crowd)?;
        self.hi_z.resize(recorder, plan.size, crowd.characters.capacity())?;

        let cascades = &mut plan.constants.shadow_views[..plan.constants.cascade_count as usize];
        shadow_atlas::pack(cascades, device.limits().max_image_dimension2_d);
        self.shadow_atlas.fit(device, cascades)?;
        keep_if(plan.has_light_maps(), &mut self.light_shadows, || LightShadows::new(device))?;
        if let Some(light_shadows) = &mut self.light_shadows {
            light_shadows.fit(recorder, &plan.constants, scene, &self.lights.shadowed)?;
        }
        self.software.fit(device, &mut plan.constants)?;
        self.software_shadows.begin_view(recorder, &mut plan.constants, false)?;
        match (&scene.summary.environment.ground, &scene.summary.terrain) {
            (Some(ground), Some(terrain)) => {
                TerrainPass::fit(&mut self.terrain, recorder, ground, terrain, plan.culling())?
            }
            _ => self.terrain = None,
        }

        let settings = &plan.settings;
        // In coarse steps, so that adding a light seldom makes new buffers.
        let most_lights = match scene.summary.light_count {
            0 => 0,
            count => count.next_power_of_two().max(32).min(settings.max_lights as usize),
        };
        self.lights.resize(&plan.constants, &scene.lights, most_lights)?;

        let has_blending =
            crowd.resident_models().any(|model| model.packed().pipeline_keys.iter().any(|key| key.blended));
        keep_if(has_blending && settings.debug.view.is_none(), &mut self.oit, || Oit::new(device))?;
        if let Some(oit) = &mut self.oit {
            oit.resize(device, plan.size, settings.blend_layers)?;
        }
        keep_if(settings.debug.bounds || settings.debug.skeletons, &mut self.debug_lines, || DebugLines::new(device))?;
        keep_if(settings.antialiasing == Antialiasing::Temporal, &mut self.taa, || Taa::new(device, plan.size))?;
        if let Some(taa) = &self.taa {
            plan.constants = view_constants::jittered(plan.constants, taa.jitter());
        }
        keep_if(scene.marks.is_some(), &mut self.marks, || MarkLists::new(device))?;
        if let Some((lists, marks)) = self.marks.as_mut().zip(scene.marks.as_ref()) {
            lists.fit(device, marks, crowd.characters.capacity(), plan.size, self.taa.is_some())?;
        }
        Ok(())
    }

    fn fit_gbuffer(
        &mut self,
        device: &Device,
        plan: &ViewPlan,
        scene: &GpuScene,
        crowd: Crowd,
    ) -> Result<(), GpuError> {
        let has_picks = !scene.pixel_requests.is_empty();
        self.picking_frames_left =
            if has_picks { PICKING_LINGER_FRAMES } else { self.picking_frames_left.saturating_sub(1) };
        let is_full = plan.motion
            || self.picking_frames_left > 0
            || crowd.models.features.needs_full_gbuffer
            || scene.marks.as_ref().is_some_and(MarkBuffers::needs_full_gbuffer);
        let is_resized = self.gbuffer.size() != plan.size;
        if is_resized {
            self.taa = None;
        }
        if is_resized || self.gbuffer.full.is_some() != is_full {
            self.gbuffer = GBuffer::new(device, plan.size, is_full)?;
        }
        Ok(())
    }

    /// Drops its history unless it was drawn in the scene's last viewed frame, which is the one that the scene has copies of.
    pub(super) fn forget_stale_history(&mut self, viewed_frames: u64) {
        if self.last_frame.as_ref().is_some_and(|last| last.viewed_frames != viewed_frames) {
            self.forget_history();
        }
    }

    /// Relates the plan's constants to the last frame's, and keeps them for the next.
    pub(super) fn follow_last_frame(&mut self, plan: &mut ViewPlan, viewed_frames: u64) {
        if let Some(last) = &self.last_frame {
            plan.constants = view_constants::following(plan.constants, &last.constants);
        }
        self.last_frame =
            plan.motion.then_some(LastFrame { constants: plan.constants, viewed_frames: viewed_frames + 1 });
    }

    pub(super) fn upload_constants(&self, recorder: &mut Recorder, constants: &View) -> Result<(), GpuError> {
        view_constants::upload(recorder, &self.constants, constants)
    }

    /// Its depth as its last frame left it, if it `is_drawn`, and otherwise only something to bind.
    pub(super) fn collision_depth(&self, is_drawn: bool) -> CollisionDepth<'_> {
        CollisionDepth { view: &self.constants, gbuffer: &self.gbuffer, is_drawn }
    }

    /// Ends a frame that has drawn it.
    pub(super) fn end_frame(&mut self) {
        self.taa.iter_mut().for_each(Taa::end_frame);
        self.marks.iter_mut().for_each(MarkLists::end_frame);
        self.images.free_unused();
    }
}

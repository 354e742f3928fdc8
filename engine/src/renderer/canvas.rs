//! What a view is drawn on and with. An effect that is off holds nothing.

use ash::vk;

use super::Antialiasing;
use super::plan::Plan;
use super::view;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Device, GpuError, Image, ImageDesc};
use crate::gpu_scene::{GpuScene, sky_desc};
use crate::passes::keep_if;
use crate::passes::post::debug_lines::DebugLines;
use crate::passes::post::overlay::OverlayPass;
use crate::passes::post::taa::Taa;
use crate::passes::post::{self, Bloom};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::ground::TerrainPass;
use crate::passes::raster::software::SoftwareRasteriser;
use crate::passes::shade::clustered_lights::ClusteredLights;
use crate::passes::shade::gtao::Gtao;
use crate::passes::shade::lighting::{HDR_FORMAT, shadow_maps_desc};
use crate::passes::shade::oit::Oit;
use crate::passes::visibility::hi_z::HiZ;

/// The G-buffer stays full for this many frames after a pick, so that following a pointer does not keep making it again.
const PICKING_LINGER_FRAMES: u32 = 120;

/// What the scene asks of a canvas beyond the plan.
pub(super) struct Needs<'a> {
    pub mirror: &'a GpuScene,
    pub particles: bool,
    pub picking: bool,
    /// The target's; `None` if the light goes into an application's scene.
    pub format: Option<vk::Format>,
    /// Whether the picture is only a part of the target.
    pub is_part: bool,
}

pub(crate) struct Canvas {
    pub gbuffer: GBuffer,
    pub shadow_maps: Image,
    pub far: SoftwareRasteriser,
    pub occlusion: HiZ,
    pub lights: ClusteredLights,
    pub terrain: Option<TerrainPass>,
    pub lines: Option<DebugLines>,
    pub overlay: Option<OverlayPass>,
    pub effects: Effects,
    /// These two are bound, and never read, in place of a texture and a sky.
    pub blank: Image,
    pub blank_sky: Image,
    picking_linger: u32,
}

/// Each is of the G-buffer's size.
#[derive(Default)]
pub(crate) struct Effects {
    pub ambient: Option<Gtao>,
    pub blending: Option<Oit>,
    pub temporal: Option<Taa>,
    pub bloom: Option<Bloom>,
    /// Before tone mapping, if anything comes between lighting and that.
    pub light: Option<Image>,
    /// Between tone mapping and FXAA.
    pub toned: Option<Image>,
    /// The finished picture, of its own size, if it is only a part of the target.
    pub part: Option<Image>,
}

impl Effects {
    fn fit(
        &mut self,
        device: &Device,
        Plan { settings, size, target_size, .. }: &Plan,
        needs: &Needs,
    ) -> Result<(), GpuError> {
        let (size, lit, fxaa) = (*size, settings.debug.view.is_none(), settings.antialiasing == Antialiasing::Fxaa);
        let blends =
            lit && needs.mirror.models.any(|model| model.pipeline_keys.iter().any(|pipeline_key| pipeline_key.blended));
        keep_if(settings.ambient_occlusion_m > 0.0, &mut self.ambient, || Gtao::new(device, size))?;
        keep_if(blends, &mut self.blending, || Oit::new(device, size))?;
        keep_if(settings.antialiasing == Antialiasing::Temporal, &mut self.temporal, || Taa::new(device, size))?;
        keep_if(settings.bloom > 0.0, &mut self.bloom, || Bloom::new(device, size))?;
        self.blending.iter_mut().try_for_each(|blending| blending.reserve(device, settings.blend_layers))?;

        let scales = size != *target_size && !fxaa;
        let adds_light = blends || (lit && needs.particles) || self.temporal.is_some() || self.bloom.is_some();
        Image::fit(
            &mut self.light,
            device,
            "light",
            (needs.format.is_some() && (adds_light || scales)).then(|| ImageDesc::attachment(size, HDR_FORMAT)),
        )?;
        let format = if needs.format.is_some_and(post::is_float) { HDR_FORMAT } else { vk::Format::R8G8B8A8_SRGB };
        Image::fit(
            &mut self.part,
            device,
            "part of the target",
            needs.is_part.then(|| ImageDesc::attachment(*target_size, format)),
        )?;
        Image::fit(&mut self.toned, device, "tone-mapped picture", fxaa.then(|| ImageDesc::attachment(size, format)))
    }
}

impl Canvas {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            gbuffer: GBuffer::new(device, [1; 2], false)?,
            shadow_maps: Image::new(device, "shadow maps", shadow_maps_desc(1))?,
            far: SoftwareRasteriser::new(device)?,
            occlusion: HiZ::new(device)?,
            lights: ClusteredLights::new(device)?,
            terrain: None,
            lines: None,
            overlay: None,
            effects: Effects::default(),
            blank: Image::new(device, "no texture", ImageDesc::texture([1; 2], vk::Format::R8G8B8A8_UNORM, 1))?,
            blank_sky: Image::new(device, "no sky", sky_desc(1, 1))?,
            picking_linger: 0,
        })
    }

    /// Makes what the frame needs, and adds to its view what follows from that.
    pub(super) fn fit(&mut self, recorder: &mut Recorder, plan: &mut Plan, needs: &Needs) -> Result<(), GpuError> {
        let (device, debug) = (recorder.device, plan.settings.debug);
        self.fit_gbuffer(device, plan, needs)?;
        self.effects.fit(device, plan, needs)?;
        if let Some(temporal) = &self.effects.temporal {
            plan.view = view::jittered(plan.view, temporal.next_sample());
        }
        let shadow_maps =
            shadow_maps_desc(if plan.view.cascade_count == 0 { 1 } else { plan.settings.shadow_map_size });
        if self.shadow_maps.desc != shadow_maps {
            self.shadow_maps = Image::new(device, "shadow maps", shadow_maps)?;
        }
        SoftwareRasteriser::limit(device, &mut plan.view);
        self.far.resize(&plan.view)?;
        self.occlusion.resize(plan.size)?;
        // In coarse steps, so that adding a light seldom makes new buffers.
        let most_lights = if plan.light_count > 0 { plan.light_count.next_power_of_two().max(32) } else { 0 };
        self.lights.resize(&plan.view, &needs.mirror.lights, most_lights.min(plan.settings.max_lights as usize))?;
        keep_if(debug.bounds || debug.skeletons, &mut self.lines, || DebugLines::new(device))?;

        self.terrain.take_if(|pass| plan.terrain().is_none_or(|(_, terrain)| !pass.is_of(terrain)));
        if let Some((ground, terrain)) = plan.terrain() {
            let pass = self.terrain.take().map_or_else(|| TerrainPass::new(recorder, terrain), Ok)?;
            self.terrain.insert(pass).aim(plan.culling(), ground, terrain);
        }
        Ok(())
    }

    fn fit_gbuffer(&mut self, device: &Device, plan: &Plan, needs: &Needs) -> Result<(), GpuError> {
        self.picking_linger = if needs.picking { PICKING_LINGER_FRAMES } else { self.picking_linger.saturating_sub(1) };
        let full =
            plan.motion || self.picking_linger > 0 || needs.mirror.models.any(|model| model.needs_full_gbuffer());
        if self.gbuffer.size() != plan.size {
            self.effects = Effects::default();
        }
        if (self.gbuffer.size(), self.gbuffer.rest.is_some()) != (plan.size, full) {
            self.gbuffer = GBuffer::new(device, plan.size, full)?;
        }
        Ok(())
    }
}

//! Shadow maps for spot and point lights. The host records a fixed number of shadow views, and the device decides which light
//! each serves and how much of its rectangle it uses. So the host's cost does not depend on the lights, and one that rides on a
//! joint is served as any other.
//!
//! A level's scenery is drawn into a cache, one map in each frame, while its light stays as it is. A map that is in the cache
//! starts each frame as a copy of that, and takes only the other casters.

use ash::vk::Format;
use glam::Vec2;
use throng_shaders::layout::{
    CASTERS_ALL, COVER_CLEAR, COVER_RESTORE, COVER_STORE, LightShadowParams, SHADOW_LIGHT, SHADOW_TILE_TEXELS,
    ShadowCandidate, ShadowView, ShadowedLights, View, ViewTotals,
};
use throng_shaders::{self as shaders, Shader};

use super::shadow_atlas::{self, ShadowAtlas};
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, DepthUse, Device, GpuError, RasterState, Sampling};
use crate::gpu_scene::{Crowd, GpuScene, SceneSummary};

/// The side of the largest atlas, which every device allows.
const ATLAS_SIDE: u32 = 4096;
/// Depth in perspective needs a float.
const DEPTH_FORMAT: Format = Format::D32_SFLOAT;

/// Adds to a view's list as many maps as the scene's lights ask for, up to `most`, and one for the cache if there is scenery.
/// They lie in an atlas of up to twice `largest_side`. None takes any caster until the device has given it to a light.
pub(crate) fn add_shadow_views(view: &mut View, scene: &SceneSummary, most: u32, largest_side: u32) {
    let map_count = scene.shadow_map_count.min(most as usize);
    if map_count == 0 {
        return;
    }
    let count = map_count + usize::from(scene.scenery_serial.is_some());
    let columns = (count as f32).sqrt().ceil() as u32;
    let side = (largest_side.saturating_mul(2).min(ATLAS_SIDE) / columns).min(largest_side);
    let unused = ShadowView {
        size_px: Vec2::splat((side - side % SHADOW_TILE_TEXELS) as f32),
        depth_limits: Vec2::new(f32::MIN, f32::MAX),
        flags: SHADOW_LIGHT | CASTERS_ALL,
        ..ShadowView::default()
    };
    let mut views = vec![unused; count];
    shadow_atlas::pack(&mut views, ATLAS_SIDE);
    views.into_iter().for_each(|shadow_view| view.push_shadow_view(shadow_view));
}

pub(crate) struct LightShadows {
    pub atlas: ShadowAtlas,
    /// Laid out as the atlas. It is one texel without scenery.
    cache: ShadowAtlas,
    candidates: Buffer<ShadowCandidate>,
    candidate_count: Buffer<u32>,
    /// One for each light's slot, to tell a light that has just come into view from one that has been waiting.
    frames_in_view: Buffer<u32>,
    /// The lights' entries of the list of shadow views, on their way into it.
    aimed: Buffer<ShadowView>,
    params: LightShadowParams,
    /// The serial number of the level whose scenery the cache holds.
    cached_scenery: Option<u64>,
}

impl LightShadows {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            atlas: ShadowAtlas::new(device, "lights' shadow atlas", DEPTH_FORMAT)?,
            cache: ShadowAtlas::new(device, "lights' shadows of scenery", DEPTH_FORMAT)?,
            candidates: Buffer::new(device, "lights that ask for shadows", 0)?,
            candidate_count: Buffer::new(device, "count of lights that ask for shadows", 1)?,
            frames_in_view: Buffer::new(device, "frames that lights have been in view", 0)?,
            aimed: Buffer::new(device, "lights' shadow views", 0)?,
            params: LightShadowParams::default(),
            cached_scenery: None,
        })
    }

    /// Makes room for a view that [has such maps](add_shadow_views). If they are not laid out as they were, no light keeps its own.
    pub fn fit(
        &mut self,
        recorder: &mut Recorder,
        view: &View,
        scene: &GpuScene,
        shadowed: &Buffer<ShadowedLights>,
    ) -> Result<(), GpuError> {
        let views = &view.shadow_views()[view.cascade_count as usize..];
        let has_cache = scene.summary.scenery_serial.is_some();
        let map_count = views.len() as u32 - u32::from(has_cache);
        recorder.resize(&mut self.frames_in_view, scene.lights.records.len())?;
        if map_count != self.params.map_count
            || self.atlas.image.desc.size[0] != views[0].page_px as u32
            || self.aimed.len() != views.len()
        {
            recorder.fill(&[shadowed, &self.frames_in_view], 0);
        }
        self.atlas.fit(recorder.device, views)?;
        self.cache.fit(recorder.device, if has_cache { views } else { &[] })?;
        self.candidates.resize(scene.summary.shadow_map_count.next_power_of_two())?;
        self.aimed.resize(views.len())?;

        // Scenery that is still being uploaded is not all there to be drawn.
        let scenery = scene.summary.scenery_serial.filter(|_| scene.models.pending() == 0);
        let is_cache_stale = std::mem::replace(&mut self.cached_scenery, scenery) != scenery || scenery.is_none();
        self.params = LightShadowParams {
            first_view: view.cascade_count,
            map_count,
            has_cache: has_cache.into(),
            is_cache_stale: is_cache_stale.into(),
        };
        recorder.fill(&[&self.candidate_count], 0);
        Ok(())
    }

    /// The next frame gives out the maps afresh, with no fading.
    pub fn forget_holders(&mut self) {
        self.params.map_count = 0;
    }

    /// Gives the maps to lights, and writes their entries of the view's list of shadow views.
    pub fn assign(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        scene: &GpuScene,
        shadowed: &Buffer<ShadowedLights>,
        totals: &Buffer<ViewTotals>,
    ) -> Result<(), GpuError> {
        let over_lights = |kernel| {
            Call::compute(kernel)
                .read("view", crowd.view)
                .read("records", &scene.lights.records)
                .read("joints", &scene.lights.joints)
                .read("headers", &crowd.characters.headers)
                .access("shadowed", shadowed)
                .access("candidate_count", &self.candidate_count)
                .access("frames_in_view", &self.frames_in_view)
                .write("candidates", &self.candidates)
        };
        over_lights(&shaders::RASTER_LIGHT_SHADOWS_LIST_COMP).dispatch(recorder, scene.lights.records.len() as u32)?;
        over_lights(&shaders::RASTER_LIGHT_SHADOWS_ASSIGN_COMP).push(&self.params).dispatch(recorder, 1)?;
        Call::compute(&shaders::RASTER_LIGHT_SHADOWS_AIM_COMP)
            .read("view", crowd.view)
            .write("shadowed", shadowed)
            .write("aimed", &self.aimed)
            .write("totals", totals)
            .push(&self.params)
            .dispatch(recorder, 1)?;
        let offset =
            std::mem::offset_of!(View, shadow_views) + self.params.first_view as usize * size_of::<ShadowView>();
        recorder.copy_bytes(&self.aimed, 0..self.aimed.len() * size_of::<ShadowView>(), crowd.view, offset);
        Ok(())
    }

    /// Starts each map empty, or with its scenery if that is in the cache. Only the parts in use are written, which may be few.
    pub fn begin(
        &self,
        recorder: &mut Recorder,
        view: &Buffer<View>,
        shadowed: &Buffer<ShadowedLights>,
    ) -> Result<(), GpuError> {
        let mut raster = Raster::continuing(&[], Some(self.atlas.image.layer(0)));
        let vertices = 6 * self.aimed.len() as u32;
        raster.draw(covering(&shaders::RASTER_LIGHT_SHADOWS_CLEAR_FRAG, view, shadowed).push(&COVER_CLEAR), vertices);
        if self.params.has_cache != 0 {
            raster.draw(copying(&self.cache, view, shadowed).push(&COVER_RESTORE), vertices);
        }
        raster.record(recorder)
    }

    /// Moves into the cache what this frame has drawn for it.
    pub fn end(
        &self,
        recorder: &mut Recorder,
        view: &Buffer<View>,
        shadowed: &Buffer<ShadowedLights>,
    ) -> Result<(), GpuError> {
        if self.params.has_cache == 0 {
            return Ok(());
        }
        let raster = Raster::continuing(&[], Some(self.cache.image.layer(0)));
        raster.with(copying(&self.atlas, view, shadowed).push(&COVER_STORE), 6).record(recorder)
    }
}

fn covering<'a>(fragment: &'static Shader, view: &'a Buffer<View>, shadowed: &'a Buffer<ShadowedLights>) -> Call<'a> {
    Call::draw(&shaders::RASTER_LIGHT_SHADOWS_COVER_VERT, fragment)
        .state(RasterState { depth: DepthUse::Replace, ..RasterState::default() })
        .read("view", view)
        .read("shadowed", shadowed)
}

fn copying<'a>(source: &'a ShadowAtlas, view: &'a Buffer<View>, shadowed: &'a Buffer<ShadowedLights>) -> Call<'a> {
    covering(&shaders::RASTER_LIGHT_SHADOWS_COPY_FRAG, view, shadowed).sample("source", &source.image, Sampling::EXACT)
}

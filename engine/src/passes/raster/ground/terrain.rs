//! Draws a terrain, in patches that the device culls and chooses the LOD of: one draw for the camera and for each shadow view.

use std::sync::Arc;

use ash::vk;
use glam::Vec3Swizzles;
use throng_shaders::layout::{DrawIndexedArgs, NONE, PATCH_VERTICES, Patch, TerrainParams, View, spec};
use throng_shaders::{self as shaders, Shader};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, GpuError, RasterState};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::hardware::CrowdGeometry;
use crate::{Ground, Terrain};

pub(crate) struct TerrainPass {
    /// What `patches` holds.
    source: Arc<[Patch]>,
    patches: Buffer<Patch>,
    indices: Buffer<u32>,
    /// The camera's, and then one for each shadow view.
    draws: Buffer<DrawIndexedArgs>,
    /// The patches of each draw.
    chosen: Buffer<u32>,
    /// With the origin in the world, and not yet relative to an eye.
    params: TerrainParams,
}

fn patch_indices() -> Vec<u32> {
    let side = PATCH_VERTICES;
    let corners = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
    corners.flat_map(|corner| [0, side, side + 1, 0, side + 1, 1].map(|to| corner + to)).collect()
}

impl TerrainPass {
    /// Readies `slot` to draw this terrain in `view`, and keeps what it has already uploaded of it.
    pub fn fit(
        slot: &mut Option<Self>,
        recorder: &mut Recorder,
        ground: &Ground,
        terrain: &Terrain,
        view: &View,
    ) -> Result<(), GpuError> {
        let kept = slot.take().filter(|pass| Arc::ptr_eq(&pass.source, &terrain.patches));
        let pass = slot.insert(kept.map_or_else(|| Self::new(recorder, terrain), Ok)?);
        let draw_count = 1 + view.shadow_views().len();
        pass.draws.resize(draw_count)?;
        pass.chosen.resize(draw_count * terrain.patches.len())?;
        pass.params = TerrainParams {
            color: ground.color,
            grid_m: ground.grid_m,
            origin: terrain.origin,
            size: terrain.size,
            spacing_m: terrain.spacing_m,
            patch_count: terrain.patches.len() as u32,
            shadow_view: NONE,
            pad: 0,
        };
        Ok(())
    }

    fn new(recorder: &mut Recorder, terrain: &Terrain) -> Result<Self, GpuError> {
        Ok(Self {
            source: terrain.patches.clone(),
            patches: recorder.buffer_of("terrain patches", &terrain.patches)?,
            indices: recorder.buffer_of("terrain indices", &patch_indices())?,
            draws: Buffer::new(recorder.device, "terrain draws", 0)?,
            chosen: Buffer::new(recorder.device, "chosen terrain patches", 0)?,
            params: TerrainParams::default(),
        })
    }

    /// Here and below, `constants` are what `geometry`'s view buffer holds.
    fn params(&self, constants: &View) -> TerrainParams {
        TerrainParams { origin: self.params.origin - constants.eye.xz(), ..self.params }
    }

    /// Lists the patches that each draw needs, and counts the camera's as occluders.
    pub fn choose(&self, recorder: &mut Recorder, geometry: CrowdGeometry, constants: &View) -> Result<(), GpuError> {
        let patch_count = self.params.patch_count;
        let empty_draw = |list: usize| DrawIndexedArgs {
            index_count: self.indices.len() as u32,
            first_instance: list as u32 * patch_count,
            ..DrawIndexedArgs::default()
        };
        recorder.upload(&self.draws, &(0..self.draws.len()).map(empty_draw).collect::<Vec<_>>())?;
        Call::compute(&shaders::RASTER_GROUND_CHOOSE_COMP)
            .read("view", geometry.crowd.view)
            .read("patches", &self.patches)
            .write("draws", &self.draws)
            .write("chosen", &self.chosen)
            .write("totals", &geometry.work.totals)
            .push(&self.params(constants))
            .dispatch(recorder, patch_count)
    }

    /// Adds the camera's draw.
    pub fn draw<'a>(
        &'a self,
        raster: &mut Raster<'a>,
        gbuffer: &GBuffer,
        geometry: CrowdGeometry<'a>,
        constants: &View,
    ) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_GROUND_TERRAIN_FRAG, &shaders::RASTER_GROUND_TERRAIN_FULL_FRAG]);
        let call = self
            .call(fragment, geometry)
            .specialize(geometry.specialization & spec::MOTION)
            .specialize(spec::when(self.params.grid_m > 0.0, spec::GRID))
            .push(&self.params(constants));
        raster.draw_indexed_indirect(call, &self.indices, &self.draws, 0..1);
    }

    /// Adds the draw of one shadow view.
    pub fn draw_casters<'a>(
        &'a self,
        raster: &mut Raster<'a>,
        geometry: CrowdGeometry<'a>,
        constants: &View,
        shadow_view: u32,
    ) {
        let params = TerrainParams { shadow_view, ..self.params(constants) };
        let call = self.call(&shaders::RASTER_GROUND_SHADOW_FRAG, geometry).push(&params);
        raster.draw_indexed_indirect(call, &self.indices, &self.draws, 1 + shadow_view..2 + shadow_view);
    }

    fn call<'a>(&'a self, fragment: &'static Shader, geometry: CrowdGeometry<'a>) -> Call<'a> {
        Call::draw(&shaders::RASTER_GROUND_TERRAIN_VERT, fragment)
            .state(RasterState { cull: vk::CullModeFlags::BACK, ..RasterState::default() })
            .read("view", geometry.crowd.view)
            .read("patches", &self.patches)
            .read("chosen", &self.chosen)
            .read("heights", &geometry.crowd.actors.heights)
    }
}

//! Draws a terrain, in patches that the device culls and chooses the detail of: one draw for each view.

use std::sync::Arc;

use ash::vk;
use glam::Vec3Swizzles;
use throng_shaders::layout::{CASCADES, DrawIndexedArgs, PATCH_VERTICES, Patch, TerrainParams, View, ViewTotals, spec};
use throng_shaders::{self as shaders, Shader};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, GpuError, RasterState};
use crate::gpu_scene::Crowd;
use crate::passes::raster::gbuffer::GBuffer;
use crate::{Ground, Terrain};

const VIEWS: usize = CASCADES as usize + 1;

pub(crate) struct TerrainPass {
    /// What `patches` holds.
    source: Arc<[Patch]>,
    patches: Buffer<Patch>,
    indices: Buffer<u32>,
    draws: Buffer<DrawIndexedArgs>,
    chosen: Buffer<u32>,
    params: TerrainParams,
}

fn patch_indices() -> Vec<u32> {
    let side = PATCH_VERTICES;
    let corners = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
    corners.flat_map(|corner| [0, side, side + 1, 0, side + 1, 1].map(|to| corner + to)).collect()
}

impl TerrainPass {
    pub fn new(recorder: &mut Recorder, terrain: &Terrain) -> Result<Self, GpuError> {
        Ok(Self {
            source: terrain.patches.clone(),
            patches: recorder.buffer_of("terrain patches", &terrain.patches)?,
            indices: recorder.buffer_of("terrain indices", &patch_indices())?,
            draws: Buffer::new(recorder.device, "terrain draws", VIEWS)?,
            chosen: Buffer::new(recorder.device, "chosen terrain patches", VIEWS * terrain.patches.len())?,
            params: TerrainParams::default(),
        })
    }

    pub fn is_of(&self, terrain: &Terrain) -> bool {
        Arc::ptr_eq(&self.source, &terrain.patches)
    }

    /// Sets how it is drawn from `view` on.
    pub fn aim(&mut self, view: &View, ground: &Ground, terrain: &Terrain) {
        self.params = TerrainParams {
            color: ground.color,
            grid_m: ground.grid_m,
            origin: terrain.origin - view.eye.xz(),
            size: terrain.size,
            spacing_m: terrain.spacing_m,
            patch_count: self.patches.len() as u32,
            ..TerrainParams::default()
        };
    }

    /// Lists the patches that each view needs, and counts the camera's as occluders.
    pub fn choose(
        &self,
        recorder: &mut Recorder,
        view: &Buffer<View>,
        totals: &Buffer<ViewTotals>,
    ) -> Result<(), GpuError> {
        let (index_count, count) = (self.indices.len() as u32, self.params.patch_count);
        let empty =
            |list: usize| DrawIndexedArgs { index_count, first_instance: list as u32 * count, ..Default::default() };
        recorder.upload(&self.draws, &std::array::from_fn::<_, VIEWS, _>(empty))?;
        Call::compute(&shaders::RASTER_GROUND_CHOOSE_COMP)
            .read("view", view)
            .read("patches", &self.patches)
            .write("draws", &self.draws)
            .write("chosen", &self.chosen)
            .write("totals", totals)
            .push(&self.params)
            .dispatch(recorder, count)
    }

    /// `specialization` may have `MOTION`.
    pub fn draw<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, crowd: Crowd<'a>, specialization: u32) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_GROUND_TERRAIN_FRAG, &shaders::RASTER_GROUND_TERRAIN_FULL_FRAG]);
        self.add(
            raster,
            crowd,
            (fragment, specialization | spec::when(self.params.grid_m > 0.0, spec::GRID)),
            CASCADES,
        );
    }

    pub fn draw_shadow<'a>(&'a self, raster: &mut Raster<'a>, crowd: Crowd<'a>, cascade: u32) {
        self.add(raster, crowd, (&shaders::RASTER_GROUND_SHADOW_FRAG, 0), cascade);
    }

    fn add<'a>(
        &'a self,
        raster: &mut Raster<'a>,
        crowd: Crowd<'a>,
        (fragment, specialization): (&'static Shader, u32),
        list: u32,
    ) {
        let call = Call::draw(&shaders::RASTER_GROUND_TERRAIN_VERT, fragment)
            .specialize(specialization)
            .state(RasterState { cull: vk::CullModeFlags::BACK, ..RasterState::default() })
            .read("view", crowd.view)
            .read("patches", &self.patches)
            .read("chosen", &self.chosen)
            .read("heights", &crowd.actors.heights)
            .push(&TerrainParams { cascade: list, ..self.params });
        raster.draw_indexed_indirect(call, &self.indices, &self.draws, list..list + 1);
    }
}

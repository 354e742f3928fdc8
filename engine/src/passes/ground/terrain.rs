//! Draws a terrain, in patches that the device culls and chooses the detail of: one draw for each view.

use std::sync::Arc;

use ash::vk;
use glam::Vec3Swizzles;
use throng_shaders::layout::{CASCADES, DrawIndexedArgs, PATCH_VERTICES, Patch, Tally, TerrainParams, View, switch};
use throng_shaders::{self as shaders, Shader};

use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, GpuError, RasterState};
use crate::mirror::Crowd;
use crate::passes::gbuffer::GBuffer;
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
    pub fn new(frame: &mut Frame, terrain: &Terrain) -> Result<Self, GpuError> {
        Ok(Self {
            source: terrain.patches.clone(),
            patches: frame.buffer_of("terrain patches", &terrain.patches)?,
            indices: frame.buffer_of("terrain indices", &patch_indices())?,
            draws: Buffer::new(frame.device, "terrain draws", VIEWS)?,
            chosen: Buffer::new(frame.device, "chosen terrain patches", VIEWS * terrain.patches.len())?,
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
    pub fn choose(&self, frame: &mut Frame, view: &Buffer<View>, tally: &Buffer<Tally>) -> Result<(), GpuError> {
        let (index_count, count) = (self.indices.len() as u32, self.params.patch_count);
        let empty =
            |list: usize| DrawIndexedArgs { index_count, first_instance: list as u32 * count, ..Default::default() };
        frame.upload(&self.draws, &std::array::from_fn::<_, VIEWS, _>(empty))?;
        Call::compute(&shaders::GROUND_CHOOSE_COMP)
            .read("view", view)
            .read("patches", &self.patches)
            .write("draws", &self.draws)
            .write("chosen", &self.chosen)
            .write("tally", tally)
            .push(&self.params)
            .dispatch(frame, count)
    }

    /// `switches` may have `MOTION`.
    pub fn draw<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, crowd: Crowd<'a>, switches: u32) {
        let fragment = gbuffer.writer([&shaders::GROUND_TERRAIN_FRAG, &shaders::GROUND_TERRAIN_FULL_FRAG]);
        self.add(raster, crowd, (fragment, switches | switch::when(self.params.grid_m > 0.0, switch::GRID)), CASCADES);
    }

    pub fn draw_shadow<'a>(&'a self, raster: &mut Raster<'a>, crowd: Crowd<'a>, cascade: u32) {
        self.add(raster, crowd, (&shaders::GROUND_SHADOW_FRAG, 0), cascade);
    }

    fn add<'a>(
        &'a self,
        raster: &mut Raster<'a>,
        crowd: Crowd<'a>,
        (fragment, switches): (&'static Shader, u32),
        list: u32,
    ) {
        let call = Call::draw(&shaders::GROUND_TERRAIN_VERT, fragment)
            .switches(switches)
            .state(RasterState { cull: vk::CullModeFlags::BACK, ..RasterState::default() })
            .read("view", crowd.view)
            .read("patches", &self.patches)
            .read("chosen", &self.chosen)
            .read("heights", &crowd.actors.heights)
            .push(&TerrainParams { cascade: list, ..self.params });
        raster.draw_indexed_indirect(call, &self.indices, &self.draws, list..list + 1);
    }
}

//! Order-independent transparency (OIT) by per-pixel linked lists: blended surfaces are lit as they are drawn, listed for each
//! pixel, and then sorted there.
//!
//! Sorting pixels is exact where sorting draws is not: between models, within a mesh, and where surfaces cross. It needs no
//! draw for each character, and nothing from the host.

use throng_shaders as shaders;
use throng_shaders::layout::{OitFragment, SET_EARLY, SET_LATE};

use super::lighting::Lighting;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Blend, Buffer, DepthUse, Device, GpuError, Image, RasterState};
use crate::passes::full_screen;
use crate::passes::raster::hardware::{CrowdGeometry, Pipeline};

pub(crate) struct Oit {
    /// The first fragment of each pixel's list.
    heads: Buffer<u32>,
    pub fragments: Buffer<OitFragment>,
}

impl Oit {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            heads: Buffer::new(device, "OIT list heads", 0)?,
            fragments: Buffer::new(device, "OIT fragments", 0)?,
        })
    }

    /// Makes room for so many layers a pixel on average, as far as the memory budget goes.
    pub fn resize(&mut self, device: &Device, [width, height]: [u32; 2], layers: u32) -> Result<(), GpuError> {
        let pixels = width as usize * height as usize;
        let most = device.max_pool_bytes() as usize / size_of::<OitFragment>();
        self.heads.resize(pixels)?;
        self.fragments.resize((layers as usize * pixels).min(most))?;
        Ok(())
    }

    /// Lays the blended surfaces over `light`, where they are in front of the G-buffer.
    pub fn record<'a>(
        &'a self,
        recorder: &mut Recorder,
        geometry: CrowdGeometry<'a>,
        lighting: Lighting<'a>,
        light: &'a Image,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.heads], 0);
        let gather = lighting
            .bind(Call::draw(&shaders::RASTER_HARDWARE_CHARACTER_VERT, &shaders::SHADE_OIT_GATHER_FRAG))
            .write("heads", &self.heads)
            .write("layers", &self.fragments)
            .write("totals", &geometry.work.totals);
        let mut raster = Raster::continuing(&[light.view()], Some(lighting.gbuffer.depth.view()));
        for set in [SET_EARLY, SET_LATE] {
            geometry.draw(&mut raster, set, &gather, &shaders::SHADE_OIT_GATHER_BINDLESS_FRAG, |class| {
                let Pipeline { specialization, state } = Pipeline::of(class);
                let state = RasterState { depth: DepthUse::Test, blend: Blend::Over, ..state };
                class.is_blended.then_some(Pipeline { specialization, state })
            });
        }
        raster.record(recorder)?;
        let sort = full_screen(&shaders::SHADE_OIT_SORT_FRAG)
            .state(RasterState::BLENDED)
            .read("view", lighting.view)
            .read("heads", &self.heads)
            .read("layers", &self.fragments);
        Raster::cover_over(recorder, light, sort)
    }
}

//! Blended surfaces: lit as they are drawn, listed for each pixel, and then sorted there.
//!
//! Sorting pixels is exact where sorting draws is not: between models, within a mesh, and where surfaces cross. It needs no
//! draw for each character, and nothing from the host.

use throng_shaders as shaders;
use throng_shaders::layout::{OitFragment, SET_EARLY, SET_LATE};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Blend, Buffer, DepthUse, Device, GpuError, Image, RasterState};
use crate::passes::raster::hardware::{Surfaces, specialization_of, state_of};
use crate::passes::screen;
use crate::passes::shade::lighting::Lighting;

pub(crate) struct Oit {
    heads: Buffer<u32>,
    pub layers: Buffer<OitFragment>,
}

impl Oit {
    pub fn new(device: &Device, [width, height]: [u32; 2]) -> Result<Self, GpuError> {
        let heads = Buffer::new(device, "first blended layers", width as usize * height as usize)?;
        Ok(Self { heads, layers: Buffer::new(device, "blended layers", 0)? })
    }

    /// Makes room for so many layers a pixel on average, as far as one buffer goes.
    pub fn reserve(&mut self, device: &Device, each: u32) -> Result<(), GpuError> {
        let most = device.max_buffer_bytes() as usize / size_of::<OitFragment>();
        self.layers.resize((each as usize * self.heads.len()).min(most)).map(drop)
    }

    /// Lays them over `light`, where they are in front of `depth`.
    pub fn record<'a>(
        &'a self,
        recorder: &mut Recorder,
        (surfaces, lighting): (&Surfaces<'a>, &Lighting<'a>),
        (light, depth): (&'a Image, &'a Image),
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.heads], 0);
        let gather = lighting
            .bind(Call::draw(&shaders::RASTER_HARDWARE_CHARACTER_VERT, &shaders::SHADE_OIT_GATHER_FRAG))
            .write("heads", &self.heads)
            .write("layers", &self.layers)
            .write("totals", &surfaces.work.totals);
        let mut raster = Raster::continuing(&[light.view()], Some(depth.view()));
        for set in [SET_EARLY, SET_LATE] {
            surfaces.draw(&mut raster, set, |model, pipeline_key| {
                let state = RasterState { depth: DepthUse::Test, blend: Blend::Over, ..state_of(pipeline_key) };
                pipeline_key
                    .blended
                    .then(|| (gather.clone().specialize(specialization_of(model, pipeline_key)).state(state), 0.0))
            });
        }
        raster.record(recorder)?;
        let sort = screen(&shaders::SHADE_OIT_SORT_FRAG)
            .state(RasterState { blend: Blend::Over, ..RasterState::default() })
            .read("view", lighting.view)
            .read("heads", &self.heads)
            .read("layers", &self.layers);
        Raster::continuing(&[light.view()], None).with(sort, 3).record(recorder)
    }
}

//! Screen-space ambient occlusion, at half the resolution.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::View;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, Sampling};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::screen;

pub(crate) struct Gtao {
    noisy: Image,
    pub result: Image,
}

impl Gtao {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let desc = ImageDesc::attachment(size.map(|side| side.div_ceil(2)), vk::Format::R16G16_SFLOAT);
        let image = |name| Image::new(device, name, desc);
        Ok(Self { noisy: image("noisy ambient occlusion")?, result: image("ambient occlusion")? })
    }

    pub fn record(&self, recorder: &mut Recorder, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        Raster::cover(
            recorder,
            &[&self.noisy],
            gbuffer.bind(screen(&shaders::SHADE_GTAO_HORIZONS_FRAG)).read("view", view),
        )?;
        let blur = screen(&shaders::SHADE_GTAO_BLUR_FRAG).sample("ambient_occlusion", &self.noisy, Sampling::EXACT);
        Raster::cover(recorder, &[&self.result], blur)
    }
}

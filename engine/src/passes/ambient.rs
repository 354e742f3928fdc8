//! Screen-space ambient occlusion, at half the resolution.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::View;

use super::gbuffer::GBuffer;
use super::screen;
use crate::frame::{Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, Sampling};

pub(crate) struct AmbientOcclusion {
    noisy: Image,
    pub result: Image,
}

impl AmbientOcclusion {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let desc = ImageDesc::attachment(size.map(|side| side.div_ceil(2)), vk::Format::R16G16_SFLOAT);
        let image = |name| Image::new(device, name, desc);
        Ok(Self { noisy: image("noisy ambient occlusion")?, result: image("ambient occlusion")? })
    }

    pub fn record(&self, frame: &mut Frame, view: &Buffer<View>, gbuffer: &GBuffer) -> Result<(), GpuError> {
        Raster::cover(frame, &[&self.noisy], gbuffer.bind(screen(&shaders::AMBIENT_HORIZONS_FRAG)).read("view", view))?;
        let blur = screen(&shaders::AMBIENT_BLUR_FRAG).sample("ambient_occlusion", &self.noisy, Sampling::EXACT);
        Raster::cover(frame, &[&self.result], blur)
    }
}

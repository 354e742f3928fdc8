//! Lights the G-buffer, and tone-maps light for the target.

use ash::vk;
use throng_shaders::layout::View;
use throng_shaders::{self as shaders, Shader};

use super::Variants;
use super::surface::GBuffer;
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Image, Pipeline, RasterDesc, Sampler};

/// Of light before tone mapping.
pub(crate) const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

pub(crate) struct Lighting {
    /// By format, and whether it tone-maps and has shadows.
    light: Variants<(vk::Format, bool, bool)>,
    tone: Variants<vk::Format>,
    exact: Sampler,
    shadow: Sampler,
}

/// Whether a shader must encode sRGB for it. An sRGB format does that itself, and a float format holds linear light.
fn needs_encoding(format: vk::Format) -> bool {
    use vk::Format as F;
    let srgb = matches!(format, F::R8G8B8A8_SRGB | F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32);
    !srgb && !matches!(format, F::R16G16B16A16_SFLOAT | F::R32G32B32A32_SFLOAT | F::B10G11R11_UFLOAT_PACK32)
}

fn screen_pipeline(
    device: &Device,
    shader: &Shader,
    format: vk::Format,
    switches: &[bool],
) -> Result<Pipeline, GpuError> {
    let formats = [format];
    let desc = RasterDesc { switches, ..RasterDesc::new(&shaders::LIGHTING_SCREEN_VERT, shader, &formats) };
    Pipeline::raster(device, shader.name, &desc)
}

fn cover(frame: &mut Frame, target: &Image, call: Call) -> Result<(), GpuError> {
    let mut raster = Raster::covering(target.view());
    raster.draw(call, 3);
    raster.record(frame)
}

impl Lighting {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let compare = Sampler::exact().compare_enable(true).compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        Ok(Self {
            light: Variants::new(),
            tone: Variants::new(),
            exact: Sampler::new(device, "G-buffer", Sampler::exact())?,
            shadow: Sampler::new(
                device,
                "shadow maps",
                compare.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR),
            )?,
        })
    }

    /// With `tone_map`, `target` gets the finished picture. Shadow maps of one texel stand for no shadows.
    pub fn light(
        &mut self,
        frame: &mut Frame,
        view: &Buffer<View>,
        (gbuffer, shadow_maps): (&GBuffer, &Image),
        target: &Image,
        tone_map: bool,
    ) -> Result<(), GpuError> {
        let (format, shadows) = (target.desc.format, shadow_maps.desc.size != [1; 2]);
        let switches = [needs_encoding(format), tone_map, shadows];
        let make = || screen_pipeline(frame.device, &shaders::LIGHTING_LIGHT_FRAG, format, &switches);
        let call = Call::new(self.light.ensure((format, tone_map, shadows), make)?)
            .read("view", view)
            .sample("albedo", &gbuffer.albedo, &self.exact)
            .sample("surface", &gbuffer.surface, &self.exact)
            .sample("depth", &gbuffer.depth, &self.exact)
            .sample("shadow_maps", shadow_maps, &self.shadow);
        cover(frame, target, call)
    }

    pub fn tone_map(
        &mut self,
        frame: &mut Frame,
        view: &Buffer<View>,
        light: &Image,
        target: &Image,
    ) -> Result<(), GpuError> {
        let format = target.desc.format;
        let make = || screen_pipeline(frame.device, &shaders::LIGHTING_TONE_FRAG, format, &[needs_encoding(format)]);
        let call = Call::new(self.tone.ensure(format, make)?).read("view", view).sample("light", light, &self.exact);
        cover(frame, target, call)
    }
}

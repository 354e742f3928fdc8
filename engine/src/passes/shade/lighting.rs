//! Lights the G-buffer.

use ash::vk;
use throng_shaders as shaders;
use throng_shaders::layout::{CASCADES, View, spec};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, GpuError, Image, ImageDesc, Sampling, Shape};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::screen;
use crate::passes::shade::clustered_lights::ClusteredLights;

/// Of light before tone mapping.
pub(crate) const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

pub(crate) fn shadow_maps_desc(size: u32) -> ImageDesc {
    let desc = ImageDesc::attachment([size; 2], vk::Format::D16_UNORM);
    ImageDesc { shape: Shape::Array(CASCADES), usage: desc.usage | vk::ImageUsageFlags::TRANSFER_DST, ..desc }
}

/// All that lights a surface. What `specialization` leave off is bound, and never read.
#[derive(Clone, Copy)]
pub(crate) struct Lighting<'a> {
    pub view: &'a Buffer<View>,
    pub shadow_maps: &'a Image,
    pub sky: &'a Image,
    pub lights: &'a ClusteredLights,
    pub ambient_occlusion: Option<&'a Image>,
    /// Any of `SHADOWS`, `SOFT_SHADOWS`, `SKY`, `LIGHTS` and `FOG`.
    pub specialization: u32,
}

impl<'a> Lighting<'a> {
    /// Binds what `shade/lighting/illuminate.glsl` declares, but for the view.
    pub fn bind(&self, call: Call<'a>) -> Call<'a> {
        call.specialize(self.specialization)
            .sample("shadow_maps", self.shadow_maps, Sampling::SHADOW)
            .sample("sky", self.sky, Sampling::TRILINEAR)
            .read("visible_lights", &self.lights.visible_lights)
            .read("bins", &self.lights.bins)
    }

    /// The same with the view, the G-buffer and ambient occlusion.
    pub fn bind_deferred(&self, call: Call<'a>, gbuffer: &'a GBuffer) -> Call<'a> {
        gbuffer
            .bind(self.bind(call))
            .read("view", self.view)
            .specialize(spec::when(self.ambient_occlusion.is_some(), spec::AMBIENT_OCCLUSION))
            .sample("ambient_occlusion", self.ambient_occlusion.unwrap_or(&gbuffer.albedo), Sampling::EXACT)
    }

    /// Lays the light over an application's scene.
    pub fn light_over(&self, recorder: &mut Recorder, gbuffer: &'a GBuffer, target: &Image) -> Result<(), GpuError> {
        let call = self.bind_deferred(screen(&shaders::SHADE_LIGHTING_LIGHT_FRAG), gbuffer).specialize(spec::COMPOSED);
        Raster::continuing(&[target.view()], None).with(call, 3).record(recorder)
    }

    /// `finish` has the switches that tone-map and encode, if `target` is to get the picture and not the light.
    pub fn light(
        &self,
        recorder: &mut Recorder,
        gbuffer: &'a GBuffer,
        target: &Image,
        finish: u32,
    ) -> Result<(), GpuError> {
        Raster::cover(
            recorder,
            &[target],
            self.bind_deferred(screen(&shaders::SHADE_LIGHTING_LIGHT_FRAG), gbuffer).specialize(finish),
        )
    }
}

//! What is known of each pixel's nearest opaque surface. `raster/gbuffer/format.glsl` has the layout.

use ash::vk::Format;
use throng_shaders::Shader;
use throng_shaders::layout::spec;

use crate::gpu::recorder::{Call, Raster};
use crate::gpu::{Device, GpuError, Image, ImageDesc, ImageView, Sampling};

/// 12 bytes a pixel, or 24 when it is full.
pub(crate) struct GBuffer {
    pub albedo: Image,
    pub surface: Image,
    pub depth: Image,
    /// Motion, and then the extra words. It is full only while something needs them.
    pub rest: Option<[Image; 2]>,
}

impl GBuffer {
    pub fn new(device: &Device, size: [u32; 2], full: bool) -> Result<Self, GpuError> {
        let image = |name, format| Image::new(device, name, ImageDesc::attachment(size, format));
        let rest =
            || Ok([image("G-buffer motion", Format::R16G16_SFLOAT)?, image("G-buffer extra", Format::R32G32_UINT)?]);
        Ok(Self {
            albedo: image("G-buffer albedo", Format::R8G8B8A8_SRGB)?,
            surface: image("G-buffer surface", Format::R32_UINT)?,
            depth: image("G-buffer depth", Format::D32_SFLOAT)?,
            rest: full.then(rest).transpose()?,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.depth.desc.size
    }

    /// Of a fragment shader that includes `raster/gbuffer/write.glsl`, the build that suits it.
    pub fn writer(&self, [lean, full]: [&'static Shader; 2]) -> &'static Shader {
        if self.rest.is_some() { full } else { lean }
    }

    fn colors(&self) -> Vec<ImageView<'_>> {
        [&self.albedo, &self.surface].into_iter().chain(self.rest.iter().flatten()).map(Image::view).collect()
    }

    pub fn clearing(&self) -> Raster<'_> {
        Raster::clearing(&self.colors(), Some(self.depth.view()))
    }

    pub fn continuing(&self) -> Raster<'_> {
        Raster::continuing(&self.colors(), Some(self.depth.view()))
    }

    /// Binds what `raster/gbuffer/read.glsl` declares. Images of like type stand in for those that it lacks.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        let [motion, extra] = self.rest.as_ref().map_or([&self.albedo, &self.surface], <[_; 2]>::each_ref);
        let images = [
            ("albedo", &self.albedo),
            ("surfaces", &self.surface),
            ("depth", &self.depth),
            ("motion", motion),
            ("extra", extra),
        ];
        let call = call.specialize(spec::when(self.rest.is_some(), spec::FULL_GBUFFER));
        images.into_iter().fold(call, |call, (name, image)| call.sample(name, image, Sampling::EXACT))
    }
}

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
    /// It is full only while something needs these.
    pub full: Option<FullTargets>,
}

pub(crate) struct FullTargets {
    pub motion: Image,
    /// Emission, the material's occlusion and the character's slot.
    extra: Image,
}

impl GBuffer {
    pub fn new(device: &Device, size: [u32; 2], is_full: bool) -> Result<Self, GpuError> {
        let image = |name, format| Image::new(device, name, ImageDesc::attachment(size, format));
        let full_targets = || -> Result<_, GpuError> {
            Ok(FullTargets {
                motion: image("G-buffer motion", Format::R16G16_SFLOAT)?,
                extra: image("G-buffer extra", Format::R32G32_UINT)?,
            })
        };
        Ok(Self {
            albedo: image("G-buffer albedo", Format::R8G8B8A8_SRGB)?,
            surface: image("G-buffer surface", Format::R32_UINT)?,
            depth: image("G-buffer depth", Format::D32_SFLOAT)?,
            full: is_full.then(full_targets).transpose()?,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.depth.desc.size
    }

    /// A fragment shader that includes `raster/gbuffer/write.glsl` is built twice. This is the build that suits the G-buffer.
    pub fn writer(&self, [lean, full]: [&'static Shader; 2]) -> &'static Shader {
        if self.full.is_some() { full } else { lean }
    }

    fn colors(&self) -> Vec<ImageView<'_>> {
        let mut colors = vec![self.albedo.view(), self.surface.view()];
        if let Some(full) = &self.full {
            colors.extend([full.motion.view(), full.extra.view()]);
        }
        colors
    }

    /// Draws that start it afresh.
    pub fn clearing(&self) -> Raster<'_> {
        Raster::clearing(&self.colors(), Some(self.depth.view()))
    }

    /// Draws over what it holds.
    pub fn continuing(&self) -> Raster<'_> {
        Raster::continuing(&self.colors(), Some(self.depth.view()))
    }

    /// Binds what `raster/gbuffer/read.glsl` declares. Images of like type stand in for those that it lacks.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        self.bind_surfaces(call).sample(
            "motion",
            self.full.as_ref().map_or(&self.albedo, |full| &full.motion),
            Sampling::EXACT,
        )
    }

    /// Binds what `raster/gbuffer/read_surface.glsl` declares, but for the view.
    pub fn bind_surfaces<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        call.specialize(spec::when(self.full.is_some(), spec::FULL_GBUFFER))
            .sample("albedo", &self.albedo, Sampling::EXACT)
            .sample("surfaces", &self.surface, Sampling::EXACT)
            .sample("depth", &self.depth, Sampling::EXACT)
            .sample("extra", self.full.as_ref().map_or(&self.surface, |full| &full.extra), Sampling::EXACT)
    }
}

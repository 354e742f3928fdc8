//! Deferred lighting: the sun with its cascaded shadow maps, the sky, clustered lights and fog.

use throng_shaders as shaders;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{HostLightingBlock, View};

use super::clustered_lights::ClusteredLights;
use super::host_lighting::HostLightInputs;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, GpuError, Image, Sampling};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::shadow_atlas::ShadowAtlas;
use crate::passes::{full_screen, output};

/// All that lights a surface. What `specialization` leaves off is bound, and never read.
#[derive(Clone, Copy)]
pub(crate) struct Lighting<'a> {
    pub view: &'a Buffer<View>,
    pub gbuffer: &'a GBuffer,
    pub shadow_atlas: &'a ShadowAtlas,
    pub light_atlas: Option<&'a ShadowAtlas>,
    pub sky: &'a Image,
    pub lights: &'a ClusteredLights,
    pub ambient_occlusion: Option<&'a Image>,
    pub host_constants: &'a Buffer<HostLightingBlock>,
    pub host: Option<&'a HostLightInputs<'a>>,
    /// Any of `SHADOWS`, `LIGHT_SHADOWS`, `SOFT_SHADOWS`, `SKY`, `LIGHTS` and `FOG`.
    pub specialization: Specialization,
}

impl<'a> Lighting<'a> {
    pub fn with_ambient_occlusion(self, ambient_occlusion: Option<&'a Image>) -> Self {
        Self { ambient_occlusion, ..self }
    }

    pub fn with_host(self, host: &'a HostLightInputs<'a>) -> Self {
        let mut specialization = self.specialization | host.specialization;
        specialization = specialization | spec::when(specialization.contains(spec::DISTANCE_FOG), spec::FOG);
        Self { host: Some(host), specialization, ..self }
    }

    /// Binds what `shade/lighting/illuminate.glsl` declares, but for the view.
    pub(super) fn bind(self, call: Call<'a>) -> Call<'a> {
        let host_cube = |index: usize| self.host.and_then(|host| host.cube_maps[index]).unwrap_or(self.sky);
        self.bind_lights(call)
            .sample("sky", self.sky, Sampling::TRILINEAR)
            .sample("host_specular", host_cube(0), Sampling::TRILINEAR)
            .sample("host_diffuse", host_cube(1), Sampling::TRILINEAR)
    }

    /// The part of that which is for the lights and their shadows.
    pub(super) fn bind_lights(self, call: Call<'a>) -> Call<'a> {
        let host_maps =
            |index: usize| self.host.and_then(|host| host.shadow_images[index]).unwrap_or(&self.shadow_atlas.image);
        call.specialize(self.specialization)
            .sample("shadow_atlas", &self.shadow_atlas.image, Sampling::SHADOW)
            .sample("light_atlas", &self.light_atlas.unwrap_or(self.shadow_atlas).image, Sampling::SHADOW)
            .read("shadowed", &self.lights.shadowed)
            .read("host", self.host_constants)
            .sample("first_host_maps", host_maps(0), Sampling::SHADOW)
            .sample("second_host_maps", host_maps(1), Sampling::SHADOW)
            .read("visible_lights", &self.lights.visible_lights)
            .read("bins", &self.lights.bins)
    }

    /// Binds the view and ambient occlusion, which a pass over the G-buffer needs too.
    pub(super) fn bind_deferred(self, call: Call<'a>) -> Call<'a> {
        call.read("view", self.view)
            .specialize(spec::when(self.ambient_occlusion.is_some(), spec::AMBIENT_OCCLUSION))
            .sample("ambient_occlusion", self.ambient_occlusion.unwrap_or(&self.gbuffer.albedo), Sampling::EXACT)
    }

    fn call(self) -> Call<'a> {
        self.bind_deferred(self.bind(self.gbuffer.bind_surfaces(full_screen(&shaders::SHADE_LIGHTING_LIGHT_FRAG))))
    }

    /// Writes every pixel's HDR light.
    pub fn light(self, recorder: &mut Recorder, target: &Image) -> Result<(), GpuError> {
        Raster::cover(recorder, &[target], self.call())
    }

    /// Writes the finished picture, which saves a pass and an image if nothing comes between lighting and tone mapping.
    pub fn light_and_tone_map(
        self,
        recorder: &mut Recorder,
        tone_mapper: Specialization,
        target: &Image,
    ) -> Result<(), GpuError> {
        Raster::cover(recorder, &[target], self.call().specialize(tone_mapper | output::encoding(target)))
    }

    /// Lays the light of Throng's own pixels over an application's scene.
    pub fn light_over(self, recorder: &mut Recorder, target: &Image) -> Result<(), GpuError> {
        Raster::cover_over(recorder, target, self.call().specialize(spec::COMPOSED))
    }
}

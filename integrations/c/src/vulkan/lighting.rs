//! Depth 2: your ambient light and fog

use throng::embed::{Ambient, CubeMaps, DistanceFog, FogFalloff, HostCubeMap};
use throng::glam::{Mat3, Vec3};

use super::types::*;
use crate::boundary::prelude::*;

/// A cube map of yours that can be sampled. It lives until the frame has finished.
#[repr(C)]
pub struct ThrongVkCubeMap {
    pub image: VkImage,
    /// A cube view of all its mipmaps.
    pub view: VkImageView,
    pub format: VkFormat,
    /// Default 1.
    pub mip_levels: u32,
    /// It is in this, and is left in it. Default VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL.
    pub layout: VkImageLayout,
}

/// Light from all round, before the exposure: the sum of `radiance`, `harmonics` and the cube maps.
#[repr(C)]
pub struct ThrongVkAmbientDesc {
    pub struct_size: usize,
    /// The same from every direction.
    pub radiance: ThrongVec3,
    /// The radiance from each direction, projected on the orthonormal real harmonics that are positive multiples of 1,
    /// y, z, x, xy, yz, 3z^2 - 1, xz and x^2 - y^2. Do not convolve them with the cosine.
    pub harmonics: [ThrongVec3; 9],
    /// Optional. Its mipmaps are prefiltered for evenly spaced perceptual roughnesses from 0 to 1.
    pub specular: ThrongVkCubeMap,
    /// The cosine-weighted mean radiance around each normal. Default: the last mipmap of `specular`.
    pub diffuse: ThrongVkCubeMap,
    /// Multiplies both. Default 1.
    pub cube_intensity: f32,
    /// Turns a direction of the world into one of the cubes, by columns. It may mirror. Default: the identity.
    pub cube_from_world: [f32; 9],
}

/// How fog thickens with the distance d.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongFalloff {
    /// From none at `start_m` to all at `end_m`.
    Linear,
    /// 1 - exp(-density * d).
    Exponential,
    /// 1 - exp(-(density * d)^2).
    ExponentialSquared,
    /// Exponential for each channel, with `extinction` for what it hides and `inscattering` for what it adds.
    Atmospheric,
}

/// Fog by distance, as your own shaders have it.
#[repr(C)]
pub struct ThrongFogDesc {
    pub struct_size: usize,
    /// As it appears: it is not multiplied by the exposure.
    pub color: ThrongVec3,
    /// Default 1.
    pub opacity: f32,
    pub falloff: Raw<ThrongFalloff>,
    pub start_m: f32,
    pub end_m: f32,
    pub density: f32,
    pub extinction: ThrongVec3,
    pub inscattering: ThrongVec3,
    /// The share of the sun's light that is added to its colour, straight towards the sun.
    pub sun_glow: ThrongVec3,
    /// The glow falls with the cosine of the angle from the sun, to this power. Default 8.
    pub sun_glow_exponent: f32,
}

impl ThrongVkCubeMap {
    fn given(&self) -> Option<HostCubeMap> {
        let is_default = self.layout == VkImageLayout::UNDEFINED;
        let layout = if is_default { VkImageLayout::SHADER_READ_ONLY_OPTIMAL } else { self.layout };
        let is_given = self.image != VkImage::null() || self.view != VkImageView::null();
        is_given.then(|| HostCubeMap::new(self.image, self.view, self.format, self.mip_levels.or(1), layout))
    }
}

impl ThrongVkAmbientDesc {
    pub(super) fn get(&self) -> Result<Ambient> {
        let mut ambient = Ambient::uniform(self.radiance.into());
        for (sum, &harmonic) in ambient.harmonics.iter_mut().zip(&self.harmonics) {
            *sum += Vec3::from(harmonic);
        }
        if self.specular.given().is_none() && self.diffuse.given().is_some() {
            return Err(Error::new(
                ThrongResult::NullPointer,
                "ambient->diffuse is given, but ambient->specular is null",
            ));
        }
        ambient.cube_maps = self.specular.given().map(|specular| {
            let mut maps = CubeMaps::new(specular);
            maps.diffuse = self.diffuse.given();
            maps.intensity = self.cube_intensity.or(maps.intensity);
            if self.cube_from_world != [0.0; 9] {
                maps.cube_from_world = Mat3::from_cols_array(&self.cube_from_world);
            }
            maps
        });
        Ok(ambient)
    }
}

impl ThrongFogDesc {
    pub(super) fn get(&self) -> Result<DistanceFog> {
        let Self { start_m, end_m, density, .. } = *self;
        let (extinction, inscattering) = (self.extinction.into(), self.inscattering.into());
        let falloff = self.falloff.choose(
            "fog->falloff",
            [
                (ThrongFalloff::Linear, FogFalloff::Linear { start_m, end_m }),
                (ThrongFalloff::Exponential, FogFalloff::Exponential { density }),
                (ThrongFalloff::ExponentialSquared, FogFalloff::ExponentialSquared { density }),
                (ThrongFalloff::Atmospheric, FogFalloff::Atmospheric { extinction, inscattering }),
            ],
        )?;
        let mut fog = DistanceFog::new(self.color.into(), falloff);
        fog.opacity = self.opacity.or(fog.opacity);
        fog.sun_glow = self.sun_glow.into();
        fog.sun_glow_exponent = self.sun_glow_exponent.or(fog.sun_glow_exponent);
        Ok(fog)
    }
}

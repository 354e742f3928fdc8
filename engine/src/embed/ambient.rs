//! An application's ambient light.

use std::f32::consts::PI;

use glam::{Mat3, Vec3};
use throng_shaders::layout::HostLightingBlock;

use super::image::HostCubeMap;
use crate::SceneError;
use crate::scene::error::{not_negative, require};

/// The constant factor of each real spherical harmonic, as the square root of this over π.
const BASIS_SQUARES: [f32; 9] =
    [1.0 / 4.0, 3.0 / 4.0, 3.0 / 4.0, 3.0 / 4.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];

/// The light that comes from all around: the sum of spherical harmonics and cube maps. It is radiance before the exposure, so
/// under a uniform 1 a white matt surface shows 1.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Ambient {
    /// The radiance from each direction in the world, projected on the orthonormal real harmonics of the first three bands. In
    /// order, those are positive multiples of 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y². Do not convolve them with the cosine.
    pub harmonics: [Vec3; 9],
    /// Default `None`.
    pub cube_maps: Option<CubeMaps>,
}

/// An environment map that an application has prefiltered.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CubeMaps {
    /// Its mipmaps are for evenly spaced perceptual roughnesses, from 0 in the first to 1 in the last.
    pub specular: HostCubeMap,
    /// The cosine-weighted mean radiance around each normal. By default the last mipmap of `specular` stands for it.
    pub diffuse: Option<HostCubeMap>,
    /// It multiplies both. Default 1.
    pub intensity: f32,
    /// From a direction in the world to the one that is looked up. Default the identity.
    pub cube_from_world: Mat3,
}

impl CubeMaps {
    /// With the defaults for the other fields.
    pub fn new(specular: HostCubeMap) -> Self {
        Self { specular, diffuse: None, intensity: 1.0, cube_from_world: Mat3::IDENTITY }
    }
}

impl Ambient {
    /// The same light from every direction.
    pub fn uniform(radiance: Vec3) -> Self {
        let mut ambient = Self::default();
        ambient.harmonics[0] = radiance / (BASIS_SQUARES[0] / PI).sqrt();
        ambient
    }

    pub(super) fn write(&self, block: &mut HostLightingBlock) -> Result<(), SceneError> {
        for ((scaled, coefficient), square) in block.harmonics.iter_mut().zip(self.harmonics).zip(BASIS_SQUARES) {
            require(coefficient.abs().cmple(Vec3::splat(1e12)).all(), "harmonics", "from -1e12 to 1e12", coefficient)?;
            *scaled = (coefficient * (square / PI).sqrt()).extend(0.0);
        }
        let Some(CubeMaps { specular, diffuse, intensity, cube_from_world }) = self.cube_maps else { return Ok(()) };
        not_negative("the cube maps' intensity", intensity)?;
        require(
            cube_from_world.determinant().is_normal(),
            "cube_from_world",
            "finite and invertible",
            cube_from_world,
        )?;
        block.cube_from_world = [0, 1, 2].map(|column| cube_from_world.col(column).extend(0.0));
        block.cube_intensity = intensity;
        block.roughest_lod = specular.mip_levels.saturating_sub(1) as f32;
        block.diffuse_lod = if diffuse.is_some() { 0.0 } else { block.roughest_lod };
        Ok(())
    }
}

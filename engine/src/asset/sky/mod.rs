//! The environment map: the visible background, and the image-based light that comes from it.

mod air;
mod atmosphere;
mod clouds;
mod cube;
mod dome;
mod error;
mod hdr;
mod noise;
mod panorama;
mod prefilter;
mod smoothstep;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

pub use self::atmosphere::Atmosphere;
use self::clouds::Clouds;
use self::cube::Cube;
use self::dome::Dome;
pub use self::error::{HdrError, SkyError};
use crate::rgb9e5::pack_rgb9e5;

const PROCEDURAL_SIDE: usize = 512;

/// The brightest texel is scaled to just under this, which leaves 29 stops at full precision beneath it.
const PEAK_TEXEL: f32 = 32768.0;

/// The radiance from every direction, sharp for the background and blurred for lighting. It is in the units of the
/// sun's irradiance per steradian, and +Y is up. Clones share their data, and only clones are equal.
#[derive(Clone)]
pub struct Sky(Arc<Texels>);

struct Texels {
    size: u32,
    scale: f32,
    levels: Vec<Vec<u32>>,
}

impl Sky {
    /// A sky of scattered sunlight and fair-weather clouds over plain ground, without the sun's disc.
    ///
    /// It is brighter than real air would make it, to keep shadows open, and dims less at dusk, as to an eye that
    /// adapts. It takes 0.3 to 0.4 s on two cores and holds 8 MB, so do not make one every frame.
    pub fn procedural(atmosphere: &Atmosphere) -> Result<Self, SkyError> {
        atmosphere.check()?;
        let dome = Dome::new(atmosphere);
        let clouds = Clouds::new(atmosphere.cloud_cover, &dome);
        Ok(Self::from_cube(Cube::from_fn(PROCEDURAL_SIDE, |texel| {
            let direction = texel.direction();
            clouds.over(dome.radiance(direction), direction) * atmosphere.sun_lux
        })))
    }

    /// Reads an equirectangular Radiance `.hdr` file of at most 16384 x 8192 texels, laid out as for
    /// [`Sky::from_panorama`]. The header's `EXPOSURE` is ignored.
    ///
    /// It costs what [`Sky::from_panorama`] does, and 12 bytes for each of the file's texels meanwhile.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SkyError> {
        let path = path.as_ref();
        let picture = hdr::read(path).map_err(|cause| SkyError::File { path: path.to_owned(), cause })?;
        Ok(Self::from_cube(panorama::to_cube(picture.width, picture.height, |at| picture.radiance(at))))
    }

    /// A sky from an equirectangular picture of linear radiance. Rows run from the top (+Y); the middle column looks
    /// along -Z, and columns advance towards +X.
    ///
    /// On two cores it takes about 0.2 s and holds 2 MB up to 1024 columns, and about 2 s and 34 MB from 4096.
    pub fn from_panorama(width: u32, height: u32, radiance: &[Vec3]) -> Result<Self, SkyError> {
        panorama::check(width, height, radiance)?;
        Ok(Self::from_cube(panorama::to_cube(width as usize, height as usize, |at| radiance[at])))
    }

    fn from_cube(top: Cube) -> Self {
        let (size, scale) = (top.side as u32, scale_for(top.peak()));
        let pack = |cube: &Cube| cube.texels.par_iter().map(|&radiance| pack_rgb9e5(radiance / scale)).collect();
        let mut levels = vec![pack(&top)];
        let mut sharp = top;
        while sharp.side > prefilter::SHARP_SIDE {
            sharp = sharp.halved();
            levels.push(pack(&sharp));
        }
        levels.extend(prefilter::blurred_levels(&sharp).iter().map(pack));
        Self(Arc::new(Texels { size, scale, levels }))
    }

    /// The side of the top level's faces: 256, 512 or 1024.
    pub(crate) fn size(&self) -> u32 {
        self.0.size
    }

    /// The mip levels from [`Sky::size`] down to 8, each of six faces in Vulkan's order and orientation, as
    /// `VK_FORMAT_E5B9G9R9_UFLOAT_PACK32`.
    ///
    /// Those of side 256 and more are sharp. That of side `256 >> l` is blurred by the GGX lobe of perceptual roughness
    /// `(l / 5)^1.5`, so the last is the cosine-weighted mean radiance.
    pub(crate) fn levels(&self) -> &[Vec<u32>] {
        &self.0.levels
    }

    /// The power of two that turns texels into radiance.
    pub(crate) fn scale(&self) -> f32 {
        self.0.scale
    }
}

fn scale_for(peak: f32) -> f32 {
    if peak > 0.0 { 2f32.powi((peak / PEAK_TEXEL).log2().ceil().max(-120.0) as i32) } else { 1.0 }
}

impl PartialEq for Sky {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Sky {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sky").field("size", &self.size()).finish_non_exhaustive()
    }
}

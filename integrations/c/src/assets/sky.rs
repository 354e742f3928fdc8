//! Skies

use throng::{Atmosphere, Sky};

use crate::boundary::prelude::*;

/// A panorama, or else a sky that is computed for a sun. Give exactly one of `path` and `sun_direction`.
#[repr(C)]
pub struct ThrongSkyDesc {
    pub struct_size: usize,
    /// An equirectangular Radiance .hdr file.
    pub path: In<c_char>,
    /// The way that sunlight travels. Give the environment the same.
    pub sun_direction: ThrongVec3,
    /// Above the atmosphere. Default 3.4, which suits an exposure of 1.
    pub sun_lux: f32,
    /// From 0 to 1. Default 0.2.
    pub haze: f32,
    /// From 0 to 1. Default 0.35.
    pub cloud_cover: f32,
}

impl Object for Sky {
    const KIND: &'static str = "sky";
}

/// It can take a second, so do not make one in every frame. It locks nothing.
#[unsafe(no_mangle)]
pub extern "C" fn throng_sky_create(desc: In<ThrongSkyDesc>, out_sky: Out<ThrongSky>) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_sky.one("out_sky")?);
        let sky = match (desc.path.optional_path("path")?, desc.sun_direction.given()) {
            (Some(path), None) => Sky::load(path).map_err(Error::asset)?,
            (None, Some(sun_direction)) => {
                let mut air = Atmosphere::new(sun_direction);
                air.sun_lux = desc.sun_lux.or(air.sun_lux);
                air.haze = desc.haze.or(air.haze);
                air.cloud_cover = desc.cloud_cover.or(air.cloud_cover);
                Sky::procedural(&air).map_err(Error::invalid)?
            }
            _ => return Err(Error::invalid("give exactly one of path and sun_direction")),
        };
        out.set(ThrongSky { id: registry::add(sky) })
    })
}

/// Gives up the handle. The scenes that have the sky keep it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_sky_destroy(sky: ThrongSky) -> ThrongResult {
    call(|| registry::remove::<Sky>(sky.id))
}

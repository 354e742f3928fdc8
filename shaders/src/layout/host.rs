//! What an application adds to the lighting of a view that it composes: its shadow maps, its ambient light and its fog.

use glam::{Vec2, Vec3, Vec4};

use super::LightRecord;

super::define::shared! {
    constants {
        /// The most shadow maps that one view receives.
        MAX_HOST_SHADOW_MAPS: u32 = 64;
        /// The most lights, beside the sun, that come with shadow maps.
        MAX_HOST_LIGHTS: u32 = 16;
    }

    /// A rectangle of one of an application's two images of shadow maps.
    struct HostShadowMap {
        /// The rows of the matrix from the world, relative to the eye, to clip space.
        rows: [Vec4; 4],
        /// The rectangle's top left corner, in texels.
        origin_px: Vec2,
        size_px: Vec2,
        image_px: Vec2,
        layer: f32,
        /// Which of the two images, 0 or 1.
        image: u32,
        /// The most that a texel covers where w is 1.
        texel_m: f32,
        /// The least that a receiver is moved along its normal.
        normal_offset_texels: f32,
        /// How far a receiver is moved towards the light.
        light_offset_m: f32,
        pad0: u32,
        /// The camera's depths from which and to which it serves.
        depths_m: Vec2,
        pad1: u32,
        pad2: u32,
    }

    /// A light with a run of [`HostLightingBlock::maps`].
    struct HostLight {
        record: LightRecord,
        first_map: u32,
        end_map: u32,
        pad0: u32,
        pad1: u32,
    }

    /// One view's. Its ambient light and its lights are yet to be multiplied by the exposure.
    struct HostLightingBlock {
        /// The coefficients of ambient radiance, each times its basis function's constant factor.
        harmonics: [Vec4; 9],
        /// The columns of the matrix that takes a direction in the world to the cube maps.
        cube_from_world: [Vec4; 3],
        cube_intensity: f32,
        /// The specular cube map's mipmap for a roughness of 1.
        roughest_lod: f32,
        /// The mipmap of the other cube map that holds the diffuse light.
        diffuse_lod: f32,
        /// 1 if the greater depth of a map is the nearer.
        is_reversed: u32,
        fog_color: Vec3,
        fog_opacity: f32,
        /// Per metre, of the light from a surface.
        fog_extinction: Vec3,
        /// The power that distance times density is raised to: 1 or 2.
        fog_power: f32,
        /// Per metre, of the fog's own colour.
        fog_inscattering: Vec3,
        sun_glow_exponent: f32,
        sun_glow: Vec3,
        light_count: u32,
        /// Linear fog lets through `x` times the distance, plus `y`.
        fog_line: Vec2,
        /// The sun's cascades are the first maps.
        sun_map_count: u32,
        map_count: u32,
        lights: [HostLight; MAX_HOST_LIGHTS as usize],
        maps: [HostShadowMap; MAX_HOST_SHADOW_MAPS as usize],
    }
}

impl HostLightingBlock {
    /// Its bytes up to the last map that is in use, which are all that shaders read.
    pub fn bytes_in_use(&self) -> &[u8] {
        let maps = &self.maps[..self.map_count as usize];
        &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, maps) + size_of_val(maps)]
    }
}

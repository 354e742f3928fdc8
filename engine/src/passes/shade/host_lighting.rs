//! What an application adds to the lighting of a view that it composes: its shadow maps, its ambient light and its fog.

use throng_shaders::layout::HostLightingBlock;
use throng_shaders::layout::spec::{self, Specialization};

use crate::gpu::Image;

pub(crate) struct HostLightInputs<'a> {
    pub constants: &'a HostLightingBlock,
    /// Any of `HOST_SHADOWS`, `HOST_AMBIENT`, `HOST_CUBE_MAPS` and `DISTANCE_FOG`.
    pub specialization: Specialization,
    pub shadow_images: [Option<&'a Image>; 2],
    /// The specular one, and the diffuse one.
    pub cube_maps: [Option<&'a Image>; 2],
    /// It replaces the environment's.
    pub exposure: Option<f32>,
}

impl HostLightInputs<'_> {
    /// Whether its maps take the place of Throng's cascades.
    pub fn has_sun_shadows(&self) -> bool {
        self.constants.sun_map_count > 0
    }

    /// Whether shaders read its constants.
    pub fn is_used(&self) -> bool {
        self.specialization != spec::NONE
    }
}

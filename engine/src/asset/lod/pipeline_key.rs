//! The state that cannot change within one draw: the pipeline, and the textures that are bound.

use glam::Affine2;
use serde::{Deserialize, Serialize};

use super::Encoding;
use crate::model::{AlphaMode, Material, Texture, Topology};

/// Materials that differ only in factors share a pipeline key.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct PipelineKey {
    pub topology: Topology,
    /// The base colour texture. Without `maps`, its coordinate set and its transform are already applied to the
    /// vertices' first set.
    pub texture: Option<Texture>,
    pub maps: Option<Maps>,
    /// The alpha test's cutoff. For a blended surface it is used only in making baked LODs.
    pub alpha_cutoff: Option<f32>,
    /// For a surface that is masked by its texture, the least alpha of a texel that passes the test.
    pub texel_cutoff: Option<u8>,
    /// The base colour texture's alpha is a wardrobe's mask.
    pub has_tint_mask: bool,
    pub blended: bool,
    /// The surface is blended, but may be opaque in places. Those places go into the G-buffer.
    pub has_core: bool,
    pub double_sided: bool,
    /// A clip changes the surface's handedness, so winding does not tell its front from its back. It is double-sided too.
    pub flips: bool,
}

/// A material's other textures, as far as they have any effect.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Maps {
    pub metallic_roughness: Option<Texture>,
    pub normal: Option<Texture>,
    pub occlusion: Option<Texture>,
    pub emission: Option<Texture>,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
}

/// Baked LODs leave out a blended surface where its alpha is below this.
const CLEAR_ALPHA: f32 = 0.25;

impl Maps {
    /// `None` if the material has no texture but its base colour's, or is unlit.
    fn of(material: &Material, topology: Topology) -> Option<Self> {
        let maps = Self {
            metallic_roughness: material.metallic_roughness_texture,
            normal: material.normal_texture.filter(|_| topology == Topology::Triangles),
            occlusion: material.occlusion_texture,
            emission: material.emissive_texture.filter(|_| material.emissive.max_element() > 0.0),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
        };
        let has_any = [maps.metallic_roughness, maps.normal, maps.occlusion, maps.emission].iter().any(Option::is_some);
        (has_any && !material.unlit).then_some(maps)
    }
}

impl PipelineKey {
    /// The least alpha that counts as opaque: that which rounds to 255.
    pub const OPAQUE: f32 = 254.5 / 255.0;

    /// The key of the baked LODs: opaque, one-sided and untextured.
    pub const PLAIN: Self = Self {
        topology: Topology::Triangles,
        texture: None,
        maps: None,
        alpha_cutoff: None,
        texel_cutoff: None,
        has_tint_mask: false,
        blended: false,
        has_core: false,
        double_sided: false,
        flips: false,
    };

    /// `least_alpha` is the least anywhere on the mesh. A surface whose alpha has no effect anywhere is opaque,
    /// whatever its mode.
    pub(super) fn new(material: &Material, topology: Topology, least_alpha: f32, flips: bool) -> Self {
        let alpha_cutoff = match material.alpha_mode {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend => Some((material.base_color.w / 2.0).max(CLEAR_ALPHA)),
        };
        let (blended, maps) =
            (material.alpha_mode == AlphaMode::Blend && least_alpha < Self::OPAQUE, Maps::of(material, topology));
        let plain = |texture| Texture { uv_set: 0, uv_transform: Affine2::IDENTITY, ..texture };
        Self {
            topology,
            texture: material.base_color_texture.map(|texture| if maps.is_some() { texture } else { plain(texture) }),
            maps,
            alpha_cutoff: alpha_cutoff.filter(|&cutoff| least_alpha < cutoff),
            texel_cutoff: None,
            has_tint_mask: material.masked_region.is_some(),
            blended,
            has_core: blended && material.base_color.w >= Self::OPAQUE,
            double_sided: material.double_sided || flips,
            flips,
        }
    }

    /// The five textures with their encodings, in the order in which the shaders bind them.
    pub fn textures(&self) -> [(Option<Texture>, Encoding); 5] {
        let map = |which: fn(Maps) -> Option<Texture>| self.maps.and_then(which);
        let base_encoding = match self.texel_cutoff {
            Some(cutoff) => Encoding::Masked(cutoff),
            None if self.blended || self.alpha_cutoff.is_some() => Encoding::Covering,
            None if self.has_tint_mask => Encoding::ColorAndMask,
            None => Encoding::Color,
        };
        [
            (self.texture, base_encoding),
            (map(|maps| maps.metallic_roughness), Encoding::Data),
            (map(|maps| maps.normal), Encoding::Normal),
            (map(|maps| maps.occlusion), Encoding::Data),
            (map(|maps| maps.emission), Encoding::Color),
        ]
    }

    pub fn has_normal_map(&self) -> bool {
        self.maps.is_some_and(|maps| maps.normal.is_some())
    }
}

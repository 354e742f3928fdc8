//! Depth 3: materials

use throng::model::{AlphaMode, Filter, ImageId, Material, Texture, Wrap};

use super::types::*;

/// What the base colour's alpha means.
#[repr(u32)]
pub enum ThrongAlpha {
    /// Nothing. It may be a wardrobe's tint mask.
    Opaque,
    /// The surface is there where it is at least `alpha_cutoff`.
    Mask,
    /// How much it hides of what lies behind.
    Blend,
}

/// One of a model's images, and how it lies on a mesh.
#[repr(C)]
pub struct ThrongVkTexture {
    /// If it is false, there is none.
    pub is_used: bool,
    pub has_mipmaps: bool,
    /// For throng_model_get_image().
    pub image: u32,
    /// 0 for ThrongVertex.uv, and 1 for second_uv.
    pub uv_set: u32,
    /// Applied to those first: a mat3x2, by columns.
    pub uv_transform: [f32; 6],
    pub magnify: VkFilter,
    pub minify: VkFilter,
    /// Between mipmaps.
    pub mipmap: VkFilter,
    /// In U and in V.
    pub wrap: [VkSamplerAddressMode; 2],
}

/// A glTF material without its factors, which the vertices have.
#[repr(C)]
pub struct ThrongVkMaterial {
    pub base_color: ThrongVkTexture,
    pub metallic_roughness: ThrongVkTexture,
    pub normal: ThrongVkTexture,
    pub occlusion: ThrongVkTexture,
    pub emissive: ThrongVkTexture,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: ThrongAlpha,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
}

impl ThrongVkTexture {
    fn of(given: Option<Texture>) -> Self {
        let Texture { image, sampler, uv_set, uv_transform, .. } = given.unwrap_or(Texture::new(ImageId::new(0)));
        let filter = |filter| if filter == Filter::Nearest { VkFilter::NEAREST } else { VkFilter::LINEAR };
        Self {
            is_used: given.is_some(),
            has_mipmaps: sampler.mipmap.is_some(),
            image: image.index() as u32,
            uv_set: uv_set as u32,
            uv_transform: uv_transform.to_cols_array(),
            magnify: filter(sampler.magnify),
            minify: filter(sampler.minify),
            mipmap: filter(sampler.mipmap.unwrap_or(Filter::Nearest)),
            wrap: sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => VkSamplerAddressMode::REPEAT,
                Wrap::Mirror => VkSamplerAddressMode::MIRRORED_REPEAT,
                Wrap::Clamp => VkSamplerAddressMode::CLAMP_TO_EDGE,
            }),
        }
    }
}

impl ThrongVkMaterial {
    pub(super) fn of(material: &Material) -> Self {
        let (alpha, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Mask(cutoff) => (ThrongAlpha::Mask, cutoff),
            AlphaMode::Blend => (ThrongAlpha::Blend, 0.0),
            _ => (ThrongAlpha::Opaque, 0.0),
        };
        Self {
            base_color: ThrongVkTexture::of(material.base_color_texture),
            metallic_roughness: ThrongVkTexture::of(material.metallic_roughness_texture),
            normal: ThrongVkTexture::of(material.normal_texture),
            occlusion: ThrongVkTexture::of(material.occlusion_texture),
            emissive: ThrongVkTexture::of(material.emissive_texture),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            alpha,
            alpha_cutoff,
            double_sided: material.double_sided,
        }
    }
}

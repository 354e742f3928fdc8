//! Materials, as glTF's metallic-roughness model defines them.

use glam::{Affine2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{ImageId, MaterialId};

/// A surface. Each texture multiplies its factor.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// Linear RGBA.
    pub base_color: Vec4,
    /// sRGB colour, and linear alpha.
    pub base_color_texture: Option<Texture>,
    /// From 0, a dielectric, to 1, a metal.
    pub metallic: f32,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// Roughness in green and metallic in blue, both linear.
    pub metallic_roughness_texture: Option<Texture>,
    /// Normals in tangent space.
    pub normal_texture: Option<Texture>,
    /// Multiplies the X and Y of `normal_texture`.
    pub normal_scale: f32,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of `occlusion_texture` applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// Linear RGB, which may exceed 1.
    pub emissive: Vec3,
    /// sRGB.
    pub emissive_texture: Option<Texture>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without light.
    pub unlit: bool,
    /// How much of a character's tint it takes, from 0 (skin, say) to 1.
    pub tint_weight: f32,
    /// If a wardrobe has masked it: the material whose tint replaces its own where its base colour texture's alpha is 1.
    pub(crate) masked_region: Option<MaterialId>,
}

impl Default for Material {
    /// Opaque, white and matt, and open to the tint.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.8,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            tint_weight: 1.0,
            masked_region: None,
        }
    }
}

impl Material {
    pub(crate) fn textures(&self) -> impl Iterator<Item = Texture> {
        let Self { base_color_texture, metallic_roughness_texture, normal_texture, .. } = *self;
        [base_color_texture, metallic_roughness_texture, normal_texture, self.occlusion_texture, self.emissive_texture]
            .into_iter()
            .flatten()
    }

    pub(crate) fn textures_mut(&mut self) -> [&mut Option<Texture>; 5] {
        [
            &mut self.base_color_texture,
            &mut self.normal_texture,
            &mut self.metallic_roughness_texture,
            &mut self.emissive_texture,
            &mut self.occlusion_texture,
        ]
    }
}

/// What the base colour's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface is there where alpha is at least this.
    Mask(f32),
    /// How much of what lies behind it hides.
    Blend,
}

/// An image, and how it lies on a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Texture {
    /// The pixels.
    pub image: ImageId,
    /// How they are looked up.
    pub sampler: Sampler,
    /// Which of [`Mesh::uvs`](super::Mesh::uvs) it uses: 0 or 1.
    pub uv_set: usize,
    /// Applied to the coordinates first.
    pub uv_transform: Affine2,
}

impl Texture {
    /// The image, filtered and repeating, on the first set of coordinates.
    pub fn new(image: ImageId) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, uv_transform: Affine2::IDENTITY }
    }
}

/// How an image is looked up. The default is trilinear and repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Sampler {
    /// When a texel is larger than a pixel.
    pub magnify: Filter,
    /// When a texel is smaller than a pixel.
    pub minify: Filter,
    /// Between mipmaps; `None` reads only the full image.
    pub mipmap: Option<Filter>,
    /// Outside 0 to 1, in U and in V.
    pub wrap: [Wrap; 2],
}

impl Default for Sampler {
    fn default() -> Self {
        Self { magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear), wrap: [Wrap::Repeat; 2] }
    }
}

/// How neighbouring texels are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Filter {
    /// The nearest one is taken.
    Nearest,
    /// They are blended.
    Linear,
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

/// Pixels of 8-bit RGBA with straight alpha, row by row from the top.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Image {
    /// For messages and debuggers.
    pub name: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

impl Image {
    /// An image of `width` x `height` x 4 bytes.
    pub fn new(name: impl Into<String>, width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { name: name.into(), width, height, rgba }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({:?}, {}x{})", self.name, self.width, self.height)
    }
}

//! `KHR_materials_pbrSpecularGlossiness`, converted to metallic and roughness.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use gltf::json::texture::Info;
use serde::Deserialize;

use super::document::extension;
use super::textures::Textures;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::asset::import::images::Decoded;
use crate::model::{Image, ImageId, Material, Texture};
use crate::srgb::{linear_from_srgb, srgb_from_linear};

/// What every dielectric reflects head-on in the metallic-roughness model.
const DIELECTRIC: f32 = 0.04;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
    specular_factor: Option<[f32; 3]>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<Info>,
}

/// A cache from the diffuse and specular inputs, each a factor's bits and an image, to the two images that were baked from
/// them. Materials that share an atlas so share the results.
pub(super) type Baked = HashMap<[([u32; 4], Option<ImageId>); 2], [ImageId; 2]>;

/// The half of such a material that a [`Material`] has no place for.
pub(super) struct Specular {
    /// The specular colour, and glossiness in `w`.
    factor: Vec4,
    texture: Option<Texture>,
    /// Whether the file names a texture, even if that is missing or damaged.
    names_texture: bool,
}

impl Specular {
    /// If the material has the extension, makes the diffuse colour its base colour and returns the rest.
    pub fn read(json: &gltf::json::Material, textures: &mut Textures, material: &mut Material) -> Result<Option<Self>> {
        let Some(it) = extension::<Extension>(&json.extensions, "KHR_materials_pbrSpecularGlossiness")? else {
            return Ok(None);
        };
        material.base_color = it.diffuse_factor.map_or(Vec4::ONE, Vec4::from_array);
        material.base_color_texture = textures.info(&it.diffuse_texture)?;
        let factor = it.specular_factor.map_or(Vec3::ONE, Vec3::from_array).extend(it.glossiness_factor.unwrap_or(1.0));
        let texture = textures.info(&it.specular_glossiness_texture)?;
        let names_texture = it.specular_glossiness_texture.is_some();
        Ok(Some(Self { factor: factor.clamp(Vec4::ZERO, Vec4::ONE), texture, names_texture }))
    }

    pub fn convert(
        self,
        context: &Context,
        material: &mut Material,
        images: &mut Decoded,
        baked: &mut Baked,
    ) -> Result<()> {
        let decoded = |texture: Option<Texture>| texture.and_then(|it| Some((it, images.get(it.image)?)));
        let (diffuse, mut specular) = (decoded(material.base_color_texture), decoded(self.texture));
        let place = |(it, _): (Texture, _)| (it.uv_set, it.uv_transform);
        if diffuse.zip(specular).is_some_and(|(diffuse, specular)| place(diffuse) != place(specular)) {
            context.warn("a specular-glossiness texture whose coordinates differ from the diffuse one's is left out");
            specular = None;
        }
        // Factors that were to be scaled down by a texture would make a mirror without it.
        let is_lost = self.names_texture && specular.is_none();
        let factor = if is_lost { self.factor * Vec3::splat(DIELECTRIC).extend(0.5) } else { self.factor };
        material.metallic_roughness_texture = None;
        material.roughness = 1.0 - factor.w;
        // Without metal the conversion is linear in the diffuse colour, so its texture can stay as it is.
        let is_plain = specular.is_none() && brightness(factor.truncate()) <= DIELECTRIC;
        let Some((like, _)) = diffuse.or(specular).filter(|_| !is_plain) else {
            (material.base_color, material.metallic) = solve(material.base_color, factor.truncate());
            return Ok(());
        };
        let inputs = [(material.base_color, diffuse), (factor, specular)];
        let key = inputs.map(|(factor, it)| (factor.to_array().map(f32::to_bits), it.map(|it| it.0.image)));
        let ids = match baked.get(&key) {
            Some(&ids) => ids,
            None => {
                bake(context, inputs.map(|(factor, it)| (factor, it.map(|it| it.1))))?.map(|image| images.add(image))
            }
        };
        baked.insert(key, ids);
        [material.base_color_texture, material.metallic_roughness_texture] =
            ids.map(|image| Some(Texture { image, ..like }));
        material.base_color = Vec4::ONE;
        material.metallic = 1.0;
        material.roughness = 1.0;
        Ok(())
    }
}

/// Converts texel by texel. Takes the diffuse and the specular factor and image, and returns the base colour image and
/// the metallic-roughness one.
fn bake(context: &Context, inputs: [(Vec4, Option<&Image>); 2]) -> Result<[Image; 2]> {
    let images = inputs.iter().filter_map(|input| input.1);
    let (width, height) = images.fold((1, 1), |(width, height), it| (it.width.max(width), it.height.max(height)));
    context.budget.add_image(width, height)?;
    context.budget.add_image(width, height)?;
    let linear: [f32; 256] = std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0));
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    let srgb: Vec<u8> = (0..4096).map(|step| byte(srgb_from_linear(step as f32 / 4095.0))).collect();
    let [mut colors, mut surfaces] = [(); 2].map(|()| Vec::with_capacity(width as usize * height as usize * 4));
    let nearest = |at: u32, of: u32, size: u32| (u64::from(at) * u64::from(size) / u64::from(of)) as usize;
    for y in 0..height {
        context.checkpoint()?;
        for x in 0..width {
            let texel = |image: &Image| {
                let index = nearest(y, height, image.height) * image.width as usize + nearest(x, width, image.width);
                let [r, g, b, a] = image.rgba.as_chunks().0[index].map(usize::from);
                Vec4::new(linear[r], linear[g], linear[b], a as f32 / 255.0)
            };
            let [diffuse, specular] = inputs.map(|(factor, image)| factor * image.map_or(Vec4::ONE, texel));
            let (color, metallic) = solve(diffuse, specular.truncate());
            let [r, g, b] = color.truncate().to_array().map(|value| srgb[(value * 4095.0 + 0.5) as usize]);
            colors.extend([r, g, b, byte(color.w)]);
            surfaces.extend([255, byte(1.0 - specular.w), byte(metallic), 255]);
        }
    }
    Ok([("converted base colour", colors), ("converted metallic-roughness", surfaces)]
        .map(|(name, rgba)| Image::new(name, width, height, rgba)))
}

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

/// The base colour and metallic factor that reflect as `diffuse` and `specular` do.
///
/// Equating the two models gives `diffuse * (1 - max(specular)) = base * (1 - DIELECTRIC) * (1 - metallic)` and
/// `specular = mix(DIELECTRIC, base, metallic)`. Eliminating the base colour's brightness leaves a quadratic.
fn solve(diffuse: Vec4, specular: Vec3) -> (Vec4, f32) {
    let scattered = diffuse.truncate() * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let b = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(specular);
    let metallic =
        if c < 0.0 { (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).min(1.0) } else { 0.0 };
    // The first equation holds `base * (1 - metallic)` and the second `base * metallic`.
    let reflected = if metallic > 0.0 { specular - DIELECTRIC * (1.0 - metallic) } else { Vec3::ZERO };
    ((scattered + reflected).clamp(Vec3::ZERO, Vec3::ONE).extend(diffuse.w), metallic)
}

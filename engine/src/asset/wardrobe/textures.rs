//! Alternative textures, which become copies of parts, and masks, which go into the alpha of base colour textures.

use std::collections::HashMap;

use glam::Vec4;

use super::error::{Place, WardrobeDefect, WardrobeError};
use super::items::OtherTexture;
use super::{Palette, WardrobeDesc};
use crate::model::{
    AlphaMode, Image, ImageId, Material, MaterialId, Mesh, Model, ModelBuilder, Part, PartId, Texture, Wardrobe,
};
use crate::text::quoted;

type Result<T> = std::result::Result<T, WardrobeError>;

/// Adds parts, materials and images to a model.
pub(super) struct Retexturer<'a> {
    model: &'a Model,
    desc: &'a WardrobeDesc,
    builder: ModelBuilder,
    /// What has been added for each picture, by its name.
    images: HashMap<&'a str, ImageId>,
    materials: HashMap<(Option<MaterialId>, ImageId), MaterialId>,
    parts: HashMap<(PartId, ImageId), PartId>,
}

impl<'a> Retexturer<'a> {
    pub fn new(model: &'a Model, desc: &'a WardrobeDesc) -> Self {
        Self {
            model,
            desc,
            builder: model.into(),
            images: HashMap::new(),
            materials: HashMap::new(),
            parts: HashMap::new(),
        }
    }

    fn picture(&self, place: &Place, name: &str) -> Result<(&'a str, &'a Image)> {
        let pictures = &self.desc.pictures;
        let unknown = || place.unknown("picture", name, pictures.keys().map(String::as_str));
        let (name, image) = pictures.get_key_value(name).ok_or_else(unknown)?;
        let is_whole =
            !image.rgba.is_empty() && image.rgba.len() as u64 / 4 == u64::from(image.width) * u64::from(image.height);
        place.require(is_whole, || format!("the size of picture {} does not fit its bytes", quoted(name)))?;
        Ok((name, image))
    }

    /// Replaces those of `parts` that `texture` is for by copies which have it.
    pub fn replace_by_copies(&mut self, place: &Place, texture: &OtherTexture, parts: &mut [PartId]) -> Result<()> {
        let (name, picture) = self.picture(place, &texture.file)?;
        let image = *self.images.entry(name).or_insert_with(|| self.builder.add_image(picture.clone()));
        let model = self.model;
        let mesh_of = |part: PartId| &model.meshes()[model.parts()[part.index()].mesh.index()];
        let material_of = |part| mesh_of(part).material.map_or("", |id| model.materials()[id.index()].name.as_str());
        place.require(!parts.is_empty(), || "a choice with a texture must name its `parts`".into())?;
        if let Some(name) =
            texture.material.as_ref().filter(|&name| parts.iter().all(|&part| material_of(part) != name))
        {
            return Err(place.unknown("material of its parts", name, parts.iter().map(|&part| material_of(part))));
        }
        for part in
            parts.iter_mut().filter(|part| texture.material.as_ref().is_none_or(|name| material_of(**part) == name))
        {
            let mesh = mesh_of(*part);
            let has_uvs = mesh.uvs.iter().any(|set| !set.is_empty());
            place.require(has_uvs, || format!("mesh {} has no texture coordinates", quoted(&mesh.name)))?;
            *part = self.copy_of(*part, mesh, image);
            place.at_most("parts", part.index() + 1, Wardrobe::MAX_PARTS)?;
        }
        Ok(())
    }

    fn copy_of(&mut self, part: PartId, mesh: &Mesh, image: ImageId) -> PartId {
        let Self { model, builder, materials, parts, .. } = self;
        let material = *materials.entry((mesh.material, image)).or_insert_with(|| {
            let mut material = mesh.material.map_or_else(Material::default, |id| model.materials()[id.index()].clone());
            if material.base_color_texture.is_none() {
                // Its colour stood in for a texture.
                material.base_color = Vec4::ONE.with_w(material.base_color.w);
            }
            material.base_color_texture =
                Some(Texture { image, ..material.base_color_texture.unwrap_or(Texture::new(image)) });
            builder.add_material(material)
        });
        let next = PartId::new(model.parts().len() + parts.len());
        *parts.entry((part, image)).or_insert_with(|| {
            let mesh = builder.add_mesh(Mesh { material: Some(material), ..mesh.clone() });
            builder.add_part(Part { mesh, ..model.parts()[part.index()].clone() });
            next
        })
    }

    /// The materials that take a palette's colour. For a masked palette that is a new one, which stands for the masked region.
    pub fn materials_of(&mut self, place: &Place, palette: &Palette) -> Result<Vec<MaterialId>> {
        let mut named = Vec::new();
        for (place, name) in place.list("materials", &palette.materials) {
            named.extend(place.find_all("material", name, self.builder.materials_mut().iter().map(|it| &it.name))?);
        }
        place.at("materials").require(!named.is_empty(), || "a palette needs a material".into())?;
        named.sort_unstable();
        named.dedup();
        let Some(mask) = &palette.mask else { return Ok(named.into_iter().map(MaterialId::new).collect()) };
        let place = place.at("mask");
        let (_, mask) = self.picture(&place, mask)?;
        let region =
            self.builder.add_material(Material { name: format!("{} (masked)", palette.name), ..Material::default() });
        named.into_iter().try_for_each(|index| self.add_mask(&place, index, mask, region))?;
        Ok(vec![region])
    }

    fn add_mask(&mut self, place: &Place, index: usize, mask: &Image, region: MaterialId) -> Result<()> {
        let Material { name, alpha_mode, masked_region, base_color_texture, .. } =
            self.builder.materials_mut()[index].clone();
        let name = quoted(&name);
        place.require(alpha_mode == AlphaMode::Opaque, || {
            format!("material {name} needs its alpha, so it cannot have a mask")
        })?;
        place.require(masked_region.is_none(), || {
            format!("material {name} has a mask already, and may have only one")
        })?;
        let mut meshes = self.model.meshes().iter().filter(|mesh| mesh.material == Some(MaterialId::new(index)));
        let has_uvs = meshes.all(|mesh| mesh.uvs.iter().any(|set| !set.is_empty()));
        place.require(has_uvs, || format!("a mesh of material {name} has no texture coordinates"))?;
        let image = self.builder.add_image(with_mask(base_color_texture.map(|it| self.builder.image(it.image)), mask));
        let material = &mut self.builder.materials_mut()[index];
        material.base_color_texture = Some(Texture { image, ..base_color_texture.unwrap_or(Texture::new(image)) });
        material.masked_region = Some(region);
        Ok(())
    }

    /// The model with all that has been added, and a builder that starts from it.
    pub fn finish(self) -> Result<(ModelBuilder, Model)> {
        let model = self.builder.build().map_err(|error| self.desc.place().error(WardrobeDefect::Model(error)))?;
        Ok(((&model).into(), model))
    }
}

/// `base`, or white, with the brightness of `mask` as its alpha, at the larger of their sizes.
fn with_mask(base: Option<&Image>, mask: &Image) -> Image {
    let sizes = base.into_iter().chain([mask]).map(|image| glam::uvec2(image.width, image.height));
    let size = sizes.fold(glam::UVec2::ZERO, glam::UVec2::max);
    let texel = |image: &Image, x: u32, y: u32| {
        let scaled = |at: u32, own: u32, whole: u32| (u64::from(at) * u64::from(own) / u64::from(whole)) as usize;
        image.rgba.as_chunks::<4>().0
            [scaled(y, image.height, size.y) * image.width as usize + scaled(x, image.width, size.x)]
    };
    let merged = |(x, y)| {
        let [red, green, blue, _] = base.map_or([u8::MAX; 4], |base| texel(base, x, y));
        let [mask_color @ .., opacity] = texel(mask, x, y).map(u32::from);
        [red, green, blue, (mask_color.into_iter().fold(0, u32::max) * opacity / 255) as u8]
    };
    let rgba = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))).flat_map(merged).collect();
    Image::new(mask.name.clone(), size.x, size.y, rgba)
}

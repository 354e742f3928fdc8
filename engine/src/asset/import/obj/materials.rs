//! Converts MTL's Phong materials to metallic-roughness ones.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3};

use super::library::{Definition, Library, Map};
use super::parse::Obj;
use crate::Progress;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, Within};
use crate::asset::import::files::file_name;
use crate::asset::import::images::{Encoded, LEFT_OUT, Merger, OpacityMap, convert_height_maps};
use crate::model::{AlphaMode, ImageId, Material, ModelBuilder, Texture, Wrap};
use crate::text::quoted;

/// Adds the materials that `obj` uses, in its order. `stem` is the file's name without its extension.
pub(super) fn read(
    context: &Context,
    stem: &str,
    obj: &Obj,
    double_sided: bool,
    progress: &Progress,
    builder: &mut ModelBuilder,
) -> Result<Vec<Material>> {
    let (library, is_complete) = library(context, stem, obj)?;
    let mut maps = Maps { context, images: Encoded::default(), by_path: HashMap::new() };
    let (mut materials, mut opacity_maps) = (Vec::new(), Vec::new());
    for name in &obj.materials.names {
        let definition = library.get(name);
        if definition.is_none() && is_complete && !name.is_empty() {
            context.warn(format!("material {} is in no MTL file; it gets default values", quoted(name)));
        }
        let element = format!("material {}", quoted(name));
        let material = definition.map(|it| maps.material(it, &element)).transpose().within(|| &element)?;
        opacity_maps.push(definition.map_or(Ok(None), |it| maps.opacity_map(it)).within(|| &element)?);
        builder.label("material", materials.len(), element);
        materials.push(Material { name: name.clone(), double_sided, ..material.unwrap_or_default() });
    }
    let mut images = maps.images.decode(context, progress)?;
    convert_height_maps(context, &mut materials, &mut images)?;
    let mut merger = Merger::default();
    for (material, opacity_map) in materials.iter_mut().zip(opacity_maps) {
        if let Some(opacity_map) = opacity_map {
            merger.apply(context, &mut images, material, opacity_map)?;
        }
    }
    images.finish(&mut materials, builder);
    Ok(materials)
}

/// Reads the model's MTL files. Also returns whether every one was found.
fn library(context: &Context, stem: &str, obj: &Obj) -> Result<(Library, bool)> {
    let (mut library, mut is_complete) = (Library::default(), true);
    for list in &obj.libraries.names {
        is_complete &= library.add_files(context, list)?;
    }
    // People rename the two files together, and leave the old name inside. Some exporters write none.
    let is_unnamed = obj.libraries.names.is_empty() && obj.materials.names.iter().any(|name| !name.is_empty());
    let namesake = format!("{stem}.mtl");
    if (is_unnamed || !is_complete)
        && let Some(bytes) = context.side_file_if_any(&namesake)?
    {
        let reason = if is_unnamed { "since there is no mtllib statement" } else { "in place of the missing MTL file" };
        context.warn(format!("{} is read {reason}", quoted(&namesake)));
        library.add(context, &namesake, &bytes)?;
    }
    library.report_faults(context, &obj.materials.names)?;
    Ok((library, is_complete))
}

struct Maps<'a> {
    context: &'a Context<'a>,
    images: Encoded,
    by_path: HashMap<String, Option<ImageId>>,
}

impl Maps<'_> {
    fn material(&mut self, it: &Definition, element: &str) -> Result<Material> {
        it.unread_maps.iter().for_each(|keyword| self.context.warn(format!("{keyword} textures are not read")));
        let base_color_texture = self.texture(&it.diffuse_map)?;
        let emissive_texture = self.texture(&it.emissive_map)?;
        // Exporters write black for a colour that a map replaces.
        let tint = |color: Option<Vec3>, map: Option<Texture>| {
            map.map_or(color, |_| color.filter(|&color| color != Vec3::ZERO).or(Some(Vec3::ONE)))
        };
        let color = tint(it.diffuse, base_color_texture).or(it.ambient).unwrap_or(Vec3::ONE);
        let mut opacity = it.opacity.or(it.transparency.map(|it| 1.0 - it)).unwrap_or(1.0);
        // Exporters disagree on which way round the two statements count, and none means to hide a surface.
        if opacity <= 0.0 {
            let keyword = if it.opacity.is_some() { "d" } else { "Tr" };
            self.context.warn(format!("{element}: its {keyword} would make it invisible; it is opaque"));
            opacity = 1.0;
        }
        Ok(Material {
            base_color: color.extend(opacity),
            base_color_texture,
            metallic: it.metallic.unwrap_or(0.0),
            roughness: it.roughness.or(roughness(it)).unwrap_or(Material::default().roughness),
            normal_texture: self.texture(&it.bump_map)?,
            normal_scale: it.bump_map.as_ref().map_or(1.0, |map| map.bump_scale),
            emissive: tint(it.emissive, emissive_texture).unwrap_or_default(),
            emissive_texture,
            alpha_mode: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..Material::default()
        })
    }

    fn opacity_map(&mut self, it: &Definition) -> Result<Option<OpacityMap>> {
        let texture = self.texture(&it.opacity_map)?;
        Ok(texture.zip(it.opacity_map.as_ref()).map(|(texture, map)| OpacityMap {
            texture,
            channel: map.channel,
            base: map.base,
            gain: map.gain,
        }))
    }

    fn texture(&mut self, map: &Option<Map>) -> Result<Option<Texture>> {
        let Some(map) = map else { return Ok(None) };
        let Some(image) = self.image(map)? else { return Ok(None) };
        let mut texture = Texture::new(image);
        // The options are meant with V up.
        let offset = Vec2::new(map.offset.x, 1.0 - map.scale.y - map.offset.y);
        texture.uv_transform = Affine2::from_scale_angle_translation(map.scale, 0.0, offset);
        texture.sampler.wrap = [if map.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
        Ok(Some(texture))
    }

    /// Looks beside the MTL file, and then beside the model.
    fn image(&mut self, Map { folder, file, .. }: &Map) -> Result<Option<ImageId>> {
        let (context, path) = (self.context, format!("{folder}{file}"));
        if let Some(&id) = self.by_path.get(&path) {
            return Ok(id);
        }
        let mut beside_library = None;
        for name in [file, file_name(file)] {
            if beside_library.is_none() && !folder.is_empty() {
                beside_library = context.side_file_if_any(&format!("{folder}{name}"))?;
            }
        }
        let element = format!("file {}", quoted(file));
        let bytes = beside_library.map_or_else(|| context.movable_file(file), Ok);
        let id = bytes.and_then(|bytes| self.images.add(context, element.clone(), file, bytes).within(|| element));
        let id = context.optional(id, LEFT_OUT)?;
        self.by_path.insert(path, id);
        Ok(id)
    }
}

/// A Phong exponent `n` spreads a highlight as a microfacet slope of `sqrt(2 / (n + 2))` does, and perceptual roughness
/// is that slope's root. No highlight at all is fully rough.
fn roughness(it: &Definition) -> Option<f32> {
    if it.specular == Some(Vec3::ZERO) {
        Some(1.0)
    } else {
        it.shininess.map(|n| (2.0 / (n.max(0.0) + 2.0)).powf(0.25))
    }
}

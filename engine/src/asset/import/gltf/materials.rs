//! Materials, in the file's order.

mod toon;

use glam::{Vec3, Vec4};
use gltf::json::material;
use gltf::json::validation::Checked::{Invalid, Valid};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::buffers::File;
use super::document::{extension, extras, named};
use super::specular::{Baked, Specular};
use super::textures::Textures;
use super::vrm::Vrm;
use crate::Progress;
use crate::asset::import::error::{Result, Within};
use crate::model::{AlphaMode, Material, ModelBuilder};

pub(super) struct Materials {
    pub list: Vec<Material>,
    /// For each material, the `TEXCOORD_n` that its meshes keep as their two sets.
    pub uv_sets: Vec<[u32; 2]>,
    /// For each material, whether its meshes leave out `COLOR_0`.
    pub ignores_vertex_colors: Vec<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
struct MaterialExtras {
    tint_weight: f32,
}

pub(super) fn read(file: &File, vrm: &Vrm, progress: &Progress, builder: &mut ModelBuilder) -> Result<Materials> {
    let (context, all) = (file.context, &file.root.materials);
    let element = |index: usize| named("material", index, &all[index].name);
    context.budget.add_data(all.len(), 2 * size_of::<Material>())?;
    let mut textures = Textures::new(file);
    let mut read = |json| -> Result<_> {
        context.checkpoint()?;
        let mut material = material(json, &mut textures)?;
        let specular = Specular::read(json, &mut textures, &mut material)?;
        Ok((material, specular))
    };
    let read = all.iter().enumerate().map(|(index, json)| read(json).within(|| element(index)));
    let (mut list, speculars): (Vec<_>, Vec<_>) = read.collect::<Result<_>>()?;
    let mut images = textures.images.decode(context, progress)?;
    let mut uv_sets = Vec::with_capacity(list.len());
    let mut baked = Baked::new();
    for (index, (material, specular)) in list.iter_mut().zip(speculars).enumerate() {
        if all[index].alpha_mode == Invalid {
            context.warn(format!("{}: its alphaMode is not one that glTF defines; it is opaque", element(index)));
        }
        if let Some(specular) = specular {
            specular.convert(context, material, &mut images, &mut baked).within(|| element(index))?;
        }
        uv_sets.push(keep_two_uv_sets(material, || {
            context.warn(format!("{}: a texture on a third set of coordinates is left out", element(index)));
        }));
    }
    images.finish(&mut list, builder);
    Ok(Materials { list, uv_sets, ignores_vertex_colors: toon::ignore_vertex_colors(file.root, vrm)? })
}

fn material(json: &gltf::json::Material, textures: &mut Textures) -> Result<Material> {
    let pbr = &json.pbr_metallic_roughness;
    let strength = extension::<EmissiveStrength>(&json.extensions, "KHR_materials_emissive_strength")?;
    let mut material = Material {
        name: json.name.clone().unwrap_or_default(),
        base_color: Vec4::from_array(pbr.base_color_factor.0),
        base_color_texture: textures.info(&pbr.base_color_texture)?,
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        metallic_roughness_texture: textures.info(&pbr.metallic_roughness_texture)?,
        emissive: Vec3::from_array(json.emissive_factor.0)
            * strength.and_then(|it| it.emissive_strength).unwrap_or(1.0),
        emissive_texture: textures.info(&json.emissive_texture)?,
        alpha_mode: match json.alpha_mode {
            Valid(material::AlphaMode::Mask) => AlphaMode::Mask(json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            Valid(material::AlphaMode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: json.double_sided,
        unlit: extension::<IgnoredAny>(&json.extensions, "KHR_materials_unlit")?.is_some(),
        tint_weight: extras::<MaterialExtras>(&json.extras).map_or(1.0, |it| it.tint_weight),
        ..Material::default()
    };
    if let Some(normal) = &json.normal_texture {
        material.normal_texture = textures.placed(normal.index.value(), normal.tex_coord, &normal.extensions)?;
        material.normal_scale = normal.scale;
    }
    if let Some(occlusion) = &json.occlusion_texture {
        material.occlusion_texture =
            textures.placed(occlusion.index.value(), occlusion.tex_coord, &occlusion.extensions)?;
        material.occlusion_strength = occlusion.strength.0;
    }
    Ok(material)
}

/// Renumbers the material's sets of coordinates into 0 and 1, and returns which of the file's those are.
fn keep_two_uv_sets(material: &mut Material, warn: impl Fn()) -> [u32; 2] {
    let mut sets = [0, 1].map(|set| material.textures().any(|texture| texture.uv_set == set).then_some(set));
    for slot in material.textures_mut() {
        let Some(texture) = slot else { continue };
        let position = |wanted| sets.iter().position(|&set| set == wanted);
        if let Some(place) = position(Some(texture.uv_set)).or(position(None)) {
            sets[place] = Some(std::mem::replace(&mut texture.uv_set, place));
        } else {
            warn();
            *slot = None;
        }
    }
    [0, 1].map(|place| sets[place].unwrap_or(place) as u32)
}

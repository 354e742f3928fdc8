//! Converts Lambert, Phong and the vendors' physical materials to metallic-roughness ones.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use ufbx::{MaterialMap, ShaderType};

use super::convert::{vec3, vec4};
use super::textures::Textures;
use super::visibility::DrawnNode;
use crate::Progress;
use crate::asset::import::context::Context;
use crate::asset::import::edges::EdgeBalance;
use crate::asset::import::error::{Result, Within};
use crate::asset::import::images::{Merger, OpacityMap, RoughnessMaps, RoughnessPacker, convert_height_maps};
use crate::model::{AlphaMode, Image, Material, MaterialId, ModelBuilder, Texture};
use crate::text::label;

/// The materials that are drawn with, in the file's order.
pub(super) struct Materials {
    pub list: Vec<Material>,
    /// For each, the names of the sets of texture coordinates that it uses.
    pub uv_sets: Vec<Vec<String>>,
    /// By the index among the scene's materials. `None` is for faces without any.
    ids: HashMap<Option<u32>, MaterialId>,
}

impl Materials {
    pub fn id_of(&self, material: Option<&ufbx::Material>) -> Option<MaterialId> {
        self.ids.get(&material.map(|it| it.element.typed_id)).copied()
    }
}

/// The maps that must be merged into others once they are decoded.
#[derive(Default)]
struct LooseMaps {
    opacity: Option<Texture>,
    roughness: RoughnessMaps,
}

pub(super) fn read(
    context: &Context,
    stem: &str,
    scene: &ufbx::Scene,
    nodes: &[DrawnNode],
    progress: &Progress,
    builder: &mut ModelBuilder,
) -> Result<Materials> {
    let mut textures = Textures::new(context, stem);
    let mut materials = Materials { list: Vec::new(), uv_sets: Vec::new(), ids: HashMap::new() };
    let mut loose = Vec::new();
    // Faces without a material get one only to hold their two sides.
    for (index, double_sided) in
        sides(context, nodes)?.into_iter().filter(|&(index, is_open)| index.is_some() || is_open)
    {
        let (mut material, mut maps, mut uv_sets) = (Material::default(), LooseMaps::default(), Vec::new());
        if let Some(index) = index {
            let source = &scene.materials[index as usize];
            let element = label("material", index as usize, &source.element.name);
            context.budget.add_data(source.element.name.len(), 1)?;
            (material, maps) = convert(source, &mut |map| textures.of(map, &mut uv_sets)).within(|| &element)?;
            builder.label("material", materials.list.len(), element);
        }
        materials.ids.insert(index, MaterialId::new(materials.list.len()));
        materials.list.push(Material { double_sided, ..material });
        materials.uv_sets.push(uv_sets);
        loose.push(maps);
    }
    for texture in &scene.textures {
        [&texture.relative_filename, &texture.absolute_filename].into_iter().for_each(|path| context.name_file(path));
    }

    let mut images = textures.images.decode(context, progress)?;
    convert_height_maps(context, &mut materials.list, &mut images)?;
    let (mut merger, mut packer, mut modes) = (Merger::default(), RoughnessPacker::default(), HashMap::new());
    for (material, maps) in materials.list.iter_mut().zip(loose) {
        packer.apply(context, &mut images, material, maps.roughness)?;
        let Some(texture) = maps.opacity.filter(|map| images.get(map.image).is_some()) else { continue };
        merger.apply(context, &mut images, material, OpacityMap { texture, channel: None, base: 0.0, gain: 1.0 })?;
        if let Some((id, image)) = material.base_color_texture.and_then(|it| Some((it.image, images.get(it.image)?))) {
            material.alpha_mode = *modes.entry(id).or_insert_with(|| alpha_mode(image));
        }
    }
    images.finish(&mut materials.list, builder);
    Ok(materials)
}

/// For each material in use, whether a mesh that has it is open, so that the backs of its faces can be seen.
fn sides(context: &Context, nodes: &[DrawnNode]) -> Result<BTreeMap<Option<u32>, bool>> {
    let (mut by_mesh, mut by_material) = (HashMap::new(), BTreeMap::new());
    for drawn in nodes {
        context.checkpoint()?;
        context.budget.add_data(drawn.mesh.material_parts.len(), size_of::<u32>())?;
        let is_open = *by_mesh.entry(drawn.mesh.element.typed_id).or_insert_with(|| !is_closed(drawn.mesh));
        for (_, material) in drawn.parts() {
            *by_material.entry(material.map(|it| it.element.typed_id)).or_default() |= is_open;
        }
    }
    Ok(by_material)
}

fn is_closed(mesh: &ufbx::Mesh) -> bool {
    let mut edges = EdgeBalance::default();
    for face in &mesh.faces {
        let points = &mesh.vertex_indices.as_ref()[face.index_begin as usize..][..face.num_indices as usize];
        edges.add_face(
            points.iter().filter_map(|&point| mesh.vertices.get(point as usize)).map(|&position| vec3(position)),
        );
    }
    edges.is_closed()
}

/// FBX does not say what its transparency maps are for. Most are the outlines of hair, lashes and leaves, which need a cut-out, and
/// Mixamo puts one on bodies that are wholly opaque. Only a map that is mostly translucent is blended.
fn alpha_mode(image: &Image) -> AlphaMode {
    let count = |alphas: std::ops::RangeInclusive<u8>| {
        image.rgba.as_chunks::<4>().0.iter().filter(|it| alphas.contains(&it[3])).count()
    };
    if count(26..=229) > count(230..=255) {
        AlphaMode::Blend
    } else if count(0..=127) > 0 {
        AlphaMode::Mask(0.5)
    } else {
        AlphaMode::Opaque
    }
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let value = vec4(map.value_vec4).truncate();
    Some(if map.value_components == 1 { Vec3::splat(value.x) } else { value })
        .filter(|color| map.has_value && color.is_finite())
}

fn factor(map: &MaterialMap) -> Option<f32> {
    color(map).map(|color| color.x)
}

fn opacity(source: &ufbx::Material) -> f32 {
    let mean = |color: Vec3| color.element_sum() / 3.0;
    let opacity = match source.shader_type {
        ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::BlenderPhong => {
            // Exporters use the two transparencies in different ways, but agree on this summary of them.
            let summary = source.element.props.find_prop("Opacity").map(|property| property.value_vec4.x as f32);
            let transparency = factor(&source.fbx.transparency_factor).zip(color(&source.fbx.transparency_color));
            summary.or(transparency.map(|(factor, color)| 1.0 - factor * mean(color)))
        }
        _ => color(&source.pbr.opacity).map(mean),
    };
    // None of them means to hide a surface.
    opacity.filter(|opacity| (1e-3..0.999).contains(opacity)).unwrap_or(1.0)
}

type TextureOf<'a> = &'a mut dyn FnMut(&MaterialMap) -> Result<Option<Texture>>;

/// The texture of the first of `maps` that has one.
fn first_texture(maps: &[&MaterialMap], texture_of: TextureOf) -> Result<Option<Texture>> {
    maps.iter().find(|map| map.texture.is_some() && map.texture_enabled).map_or(Ok(None), |map| texture_of(map))
}

/// In FBX a texture replaces its colour or factor, where in a [`Material`] it is multiplied by it.
fn convert(source: &ufbx::Material, texture_of: TextureOf) -> Result<(Material, LooseMaps)> {
    let ufbx::Material { fbx, pbr, .. } = source;
    let base_color_texture = first_texture(&[&pbr.base_color, &fbx.diffuse_color], texture_of)?;
    let normal_texture = first_texture(&[&pbr.normal_map, &fbx.normal_map, &fbx.bump], texture_of)?;
    let emissive_texture = first_texture(&[&pbr.emission_color, &fbx.emission_color], texture_of)?;
    let maps = LooseMaps {
        opacity: first_texture(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor], texture_of)?,
        roughness: RoughnessMaps {
            roughness: first_texture(&[&pbr.roughness, &pbr.glossiness], texture_of)?,
            // Blender puts roughness where Phong has shininess.
            is_glossiness: pbr.roughness.texture.is_none()
                || matches!(source.shader_type, ShaderType::FbxPhong | ShaderType::Unknown),
            metalness: texture_of(&pbr.metalness)?,
        },
    };
    let own_color = color(&pbr.base_color).or(color(&fbx.diffuse_color)).unwrap_or(Vec3::ONE)
        * factor(&pbr.base_factor).unwrap_or(1.0);
    let emission = emissive_texture.map_or(color(&pbr.emission_color).unwrap_or_default(), |_| Vec3::ONE);
    let opacity = maps.opacity.map_or(opacity(source), |_| 1.0);
    let material = Material {
        name: source.element.name.to_string(),
        base_color: base_color_texture.map_or(own_color, |_| Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE).extend(opacity),
        base_color_texture,
        metallic: factor(&pbr.metalness).unwrap_or(0.0),
        roughness: factor(&pbr.roughness)
            .or(factor(&pbr.glossiness).map(|gloss| 1.0 - gloss))
            .unwrap_or(Material::default().roughness),
        normal_texture,
        occlusion_texture: texture_of(&pbr.ambient_occlusion)?,
        emissive: emission * factor(&pbr.emission_factor).unwrap_or(1.0),
        emissive_texture,
        alpha_mode: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        ..Material::default()
    };
    Ok((material, maps))
}

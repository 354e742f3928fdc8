//! The exact level: every part in one list of vertices, on one palette.

use std::collections::HashMap;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

use super::mirroring::Mirroring;
use super::posing::Frame;
use super::texels::mean_and_least;
use super::weld::{Welder, bits};
use super::{Geometry, Level, MorphOffset, PaletteEntry, PaletteInfluence, Style, Vertex};
use crate::model::{AlphaMode, Binding, ImageId, JointId, Material, Mesh, Model, Part, Texture, Topology};
use crate::{Cancelled, Progress};

/// How many vertices are merged between looks at the cancel switch.
const VERTICES_PER_REPORT: usize = 1 << 16;

/// A blended surface clearer than this is left out, unless the model has nothing else to show.
const CLEAR_ALPHA: f32 = 0.25;

/// The geometry with its first level and no bounds.
pub(super) fn merge(model: &Model, progress: &Progress) -> Result<Geometry, Cancelled> {
    let total: usize = model.parts().iter().map(|part| model.meshes()[part.mesh.index()].positions.len()).sum();
    let blended =
        |mesh: &Mesh| mesh.material.is_some_and(|id| model.materials()[id.index()].alpha_mode == AlphaMode::Blend);
    let least_alpha = if model.meshes().iter().all(blended) { f32::MIN_POSITIVE } else { CLEAR_ALPHA };
    let (mut merger, mirroring) = (Merger { least_alpha, ..Merger::default() }, Mirroring::new(model));
    let (mut styles, mut indices) = (Vec::new(), Vec::<Vec<u32>>::new());
    let (mut exact_vertices, mut done) = (Vec::new(), 0);
    for part in model.parts() {
        let mesh = &model.meshes()[part.mesh.index()];
        let material = mesh.material.map_or_else(Material::default, |id| model.materials()[id.index()].clone());
        let material = merger.fold_textures(model, material);
        let mut places = Vec::with_capacity(mesh.positions.len());
        for vertex in 0..mesh.positions.len() {
            if done % VERTICES_PER_REPORT == 0 {
                progress.report(done as f32 / total as f32)?;
            }
            places.push(merger.add_vertex(model, part, &material, vertex));
            done += 1;
        }
        let style = merger.style(model, mesh, &material, mirroring.is_unsteady(model, part.binding));
        let slot = styles.iter().position(|known| *known == style).unwrap_or_else(|| {
            styles.push(style);
            indices.push(Vec::new());
            styles.len() - 1
        });
        indices[slot].extend(mesh.indices.iter().map(|&index| places[index as usize]));
        exact_vertices.push(places);
    }
    let (mut level, places) = merger.welder.finish(&styles, indices);
    exact_vertices.iter_mut().flatten().for_each(|index| *index = places[*index as usize]);
    face_outwards(&mut level, &styles, &Frame::new(model, &merger.palette, None, 0.0));
    progress.report(1.0)?;
    Ok(Geometry { palette: merger.palette, styles, levels: vec![level], exact_vertices, bounds: Vec::new() })
}

/// Turns over the triangles that `rest` mirrors.
fn face_outwards(level: &mut Level, styles: &[Style], rest: &Frame) {
    let mirrored = |vertex: &Vertex| rest.blend(level.influences_of(vertex)).as_daffine3().matrix3.determinant() < 0.0;
    let mirrored: Vec<bool> = level.vertices.iter().map(mirrored).collect();
    for (_, list) in styles.iter().zip(&mut level.indices).filter(|(style, _)| style.topology == Topology::Triangles) {
        for triangle in list.chunks_exact_mut(3) {
            if triangle.iter().filter(|&&corner| mirrored[corner as usize]).count() >= 2 {
                triangle.swap(1, 2);
            }
        }
    }
}

#[derive(Default)]
struct Merger {
    least_alpha: f32,
    welder: Welder,
    palette: Vec<PaletteEntry>,
    entries: HashMap<(JointId, [u32; 12]), u32>,
    /// The palette entry of each joint of each skin that has come up.
    skin_entries: Vec<Vec<Option<u32>>>,
    images: HashMap<ImageId, (Vec4, Vec4)>,
    influences: Vec<PaletteInfluence>,
    morphs: Vec<MorphOffset>,
}

impl Merger {
    fn mean_and_least(&mut self, model: &Model, texture: Option<Texture>) -> (Vec4, Vec4) {
        let Some(Texture { image, .. }) = texture else { return (Vec4::ONE, Vec4::ONE) };
        *self.images.entry(image).or_insert_with(|| mean_and_least(&model.images()[image.index()]))
    }

    fn fold_textures(&mut self, model: &Model, material: Material) -> Material {
        let (mean, _) = self.mean_and_least(model, material.metallic_roughness_texture);
        let material =
            Material { roughness: material.roughness * mean.y, metallic: material.metallic * mean.z, ..material };
        // The G-buffer holds one colour, so a surface that is nearly all glow shows that, unlit.
        let glow = material.emissive * self.mean_and_least(model, material.emissive_texture).0.truncate();
        let base = material.base_color * self.mean_and_least(model, material.base_color_texture).0;
        if material.unlit
            || material.alpha_mode != AlphaMode::Opaque
            || glow.max_element() <= 4.0 * base.truncate().max_element()
        {
            return material;
        }
        let base_color = (material.emissive / material.emissive.max_element().max(1.0)).extend(1.0);
        Material { base_color, base_color_texture: material.emissive_texture, unlit: true, ..material }
    }

    fn style(&mut self, model: &Model, mesh: &Mesh, material: &Material, flips: bool) -> Style {
        let alpha_cutoff = match material.alpha_mode {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend => Some((material.base_color.w / 2.0).max(self.least_alpha)),
        };
        let alpha_cutoff = alpha_cutoff.filter(|&cutoff| {
            let of_vertices = mesh.colors.iter().map(|color| color.w).fold(1.0, f32::min);
            material.base_color.w * of_vertices * self.mean_and_least(model, material.base_color_texture).1.w < cutoff
        });
        let plain = |texture| Texture { uv_set: 0, uv_transform: Affine2::IDENTITY, ..texture };
        let texture = material.base_color_texture.map(plain);
        Style { topology: mesh.topology, texture, alpha_cutoff, double_sided: material.double_sided || flips, flips }
    }

    fn entry(&mut self, joint: JointId, joint_from_bind: Affine3A) -> u32 {
        *self.entries.entry((joint, joint_from_bind.to_cols_array().map(bits))).or_insert_with(|| {
            self.palette.push(PaletteEntry { joint, joint_from_bind });
            self.palette.len() as u32 - 1
        })
    }

    fn gather_influences(&mut self, model: &Model, part: &Part, vertex: usize) {
        self.influences.clear();
        let id = match part.binding {
            Binding::Skinned(id) => id.index(),
            Binding::Rigid(joint) => {
                let entry = self.entry(joint, Affine3A::IDENTITY);
                return self.influences.push(PaletteInfluence { entry, weight: 1.0 });
            }
        };
        let skin = &model.skins()[id];
        self.skin_entries.resize(model.skins().len(), Vec::new());
        self.skin_entries[id].resize(skin.joints.len(), None);
        for pull in model.meshes()[part.mesh.index()].influences_of(vertex).iter().filter(|pull| pull.weight > 0.0) {
            let joint = usize::from(pull.joint);
            let known = self.skin_entries[id][joint];
            let entry = known.unwrap_or_else(|| self.entry(skin.joints[joint], skin.joint_from_bind[joint]));
            self.skin_entries[id][joint] = Some(entry);
            match self.influences.iter_mut().find(|known| known.entry == entry) {
                Some(known) => known.weight += pull.weight,
                None => self.influences.push(PaletteInfluence { entry, weight: pull.weight }),
            }
        }
        self.influences.sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.entry.cmp(&b.entry)));
    }

    fn add_vertex(&mut self, model: &Model, part: &Part, material: &Material, index: usize) -> u32 {
        let mesh = &model.meshes()[part.mesh.index()];
        let of = |list: &[Vec3]| list.get(index).copied().unwrap_or_default();
        self.gather_influences(model, part, index);
        self.morphs.clear();
        for (target, &morph) in mesh.morph_targets.iter().zip(&part.morphs) {
            let normal = if mesh.normals.is_empty() { Vec3::ZERO } else { of(&target.normals) };
            let position = of(&target.positions);
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                self.morphs.push(MorphOffset { morph, position, normal });
            }
        }
        let uv = material.base_color_texture.map_or(Vec2::ZERO, |texture| {
            texture.uv_transform.transform_point2(mesh.uvs[texture.uv_set].get(index).copied().unwrap_or_default())
        });
        let vertex = Vertex {
            position: mesh.positions[index],
            normal: of(&mesh.normals),
            uv,
            color: material.base_color * mesh.colors.get(index).copied().unwrap_or(Vec4::ONE),
            metallic: material.metallic,
            roughness: material.roughness,
            tint_weight: material.tint_weight,
            unlit: material.unlit,
            influences: 0..0,
            morphs: 0..0,
        };
        self.welder.add(vertex, &self.influences, &self.morphs)
    }
}

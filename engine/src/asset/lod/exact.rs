//! LOD 0, the exact one: merges every part into one list of welded vertices on one skinning palette.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::cutout::Thresholds;
use super::mirroring::Mirroring;
use super::posing::PalettePose;
use super::texels::least_alpha;
use super::weld::{Welder, bits};
use super::{Geometry, Lod, MorphOffset, Owner, PaletteEntry, PaletteInfluence, PipelineKey, Vertex};
use crate::model::{AlphaMode, Binding, ImageId, JointId, Material, Mesh, Model, Part, Topology};
use crate::{Cancelled, Progress};

/// How many vertices are merged between two checks for cancellation.
const VERTICES_PER_REPORT: usize = 1 << 16;

/// The geometry with its first LOD and no bounds.
pub(super) fn merge(model: &Model, progress: &Progress) -> Result<Geometry, Cancelled> {
    let total: usize = model.parts().iter().map(|part| model.meshes()[part.mesh.index()].positions.len()).sum();
    let (mut merger, mirroring) = (Merger::default(), Mirroring::new(model));
    let (mut pipeline_keys, mut indices) = (Vec::new(), Vec::<Vec<u32>>::new());
    let (mut exact_vertices, mut done) = (Vec::new(), 0);
    for (part_index, part) in model.parts().iter().enumerate() {
        let mesh = &model.meshes()[part.mesh.index()];
        let material = mesh.material.map_or_else(Material::default, |id| model.materials()[id.index()].clone());
        let least_alpha = merger.least_alpha(model, mesh, &material);
        let mut pipeline_key = PipelineKey::new(
            &material,
            mesh.topology,
            least_alpha,
            mirroring.may_change_handedness(model, part.binding),
        );
        if pipeline_key.alpha_cutoff.is_some() {
            pipeline_key.texel_cutoff = merger.thresholds.of(&material, mesh);
        }
        let mut remap = Vec::with_capacity(mesh.positions.len());
        for vertex in 0..mesh.positions.len() {
            if done % VERTICES_PER_REPORT == 0 {
                progress.report(done as f32 / total as f32)?;
            }
            remap.push(merger.add_vertex(model, part_index, &material, &pipeline_key, vertex));
            done += 1;
        }
        let slot = pipeline_keys.iter().position(|known| *known == pipeline_key).unwrap_or_else(|| {
            pipeline_keys.push(pipeline_key);
            indices.push(Vec::new());
            pipeline_keys.len() - 1
        });
        indices[slot].extend(mesh.indices.iter().map(|&index| remap[index as usize]));
        exact_vertices.push(remap);
    }
    let (mut lod, remap) = merger.welder.finish(&pipeline_keys, indices);
    exact_vertices.iter_mut().flatten().for_each(|index| *index = remap[*index as usize]);
    face_outwards(&mut lod, &pipeline_keys, &PalettePose::new(model, &merger.palette, None, 0.0));
    progress.report(1.0)?;
    Ok(Geometry { palette: merger.palette, pipeline_keys, lods: vec![lod], exact_vertices, bounds: Vec::new() })
}

/// Reverses the winding of the triangles that the rest pose mirrors.
fn face_outwards(lod: &mut Lod, pipeline_keys: &[PipelineKey], rest: &PalettePose) {
    let mirrored = |vertex: &Vertex| rest.blend(lod.influences_of(vertex)).as_daffine3().matrix3.determinant() < 0.0;
    let mirrored: Vec<bool> = lod.vertices.iter().map(mirrored).collect();
    for (_, list) in pipeline_keys
        .iter()
        .zip(&mut lod.indices)
        .filter(|(pipeline_key, _)| pipeline_key.topology == Topology::Triangles)
    {
        for triangle in list.chunks_exact_mut(3) {
            if triangle.iter().filter(|&&corner| mirrored[corner as usize]).count() >= 2 {
                triangle.swap(1, 2);
            }
        }
    }
}

/// The vertices and the palette so far.
#[derive(Default)]
struct Merger {
    welder: Welder,
    palette: Vec<PaletteEntry>,
    /// The palette index of each joint and inverse bind matrix, the matrix as its bits.
    entries: HashMap<(JointId, [u32; 12]), u32>,
    /// A cache of `entries`, for each skin and each of its joints.
    skin_entries: Vec<Vec<Option<u32>>>,
    least_alphas: HashMap<ImageId, f32>,
    thresholds: Thresholds,
    /// Scratch space for the vertex that is being added, as is `morphs`.
    influences: Vec<PaletteInfluence>,
    morphs: Vec<MorphOffset>,
}

impl Merger {
    /// A lower bound on the alpha anywhere on the mesh.
    fn least_alpha(&mut self, model: &Model, mesh: &Mesh, material: &Material) -> f32 {
        let texture = material.base_color_texture.filter(|_| material.alpha_mode != AlphaMode::Opaque);
        let of_image = texture.map_or(1.0, |texture| {
            *self
                .least_alphas
                .entry(texture.image)
                .or_insert_with(|| least_alpha(&model.images()[texture.image.index()]))
        });
        material.base_color.w * of_image * mesh.colors.iter().map(|color| color.w).fold(1.0, f32::min)
    }

    /// The palette index of this pair, which is added if it is new.
    fn entry(&mut self, joint: JointId, joint_from_bind: Affine3A) -> u32 {
        *self.entries.entry((joint, joint_from_bind.to_cols_array().map(bits))).or_insert_with(|| {
            self.palette.push(PaletteEntry { joint, joint_from_bind });
            self.palette.len() as u32 - 1
        })
    }

    /// Sets `self.influences` to those of one vertex, with one for each palette entry, strongest first.
    fn gather_influences(&mut self, model: &Model, part: &Part, vertex: usize) {
        self.influences.clear();
        let id = match part.binding {
            Binding::Skinned(id) => id.index(),
            Binding::Rigid(joint) => {
                let entry = self.entry(joint, Affine3A::IDENTITY);
                self.influences.push(PaletteInfluence { entry, weight: 1.0 });
                return;
            }
        };
        let skin = &model.skins()[id];
        self.skin_entries.resize(model.skins().len(), Vec::new());
        self.skin_entries[id].resize(skin.joints.len(), None);
        for influence in
            model.meshes()[part.mesh.index()].influences_of(vertex).iter().filter(|influence| influence.weight > 0.0)
        {
            let joint = usize::from(influence.joint);
            let known = self.skin_entries[id][joint];
            let entry = known.unwrap_or_else(|| self.entry(skin.joints[joint], skin.joint_from_bind[joint]));
            self.skin_entries[id][joint] = Some(entry);
            match self.influences.iter_mut().find(|known| known.entry == entry) {
                Some(known) => known.weight += influence.weight,
                None => self.influences.push(PaletteInfluence { entry, weight: influence.weight }),
            }
        }
        self.influences.sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.entry.cmp(&b.entry)));
    }

    /// Adds vertex `index` of a part, and returns its welded index.
    fn add_vertex(
        &mut self,
        model: &Model,
        part_index: usize,
        material: &Material,
        pipeline_key: &PipelineKey,
        index: usize,
    ) -> u32 {
        let part = &model.parts()[part_index];
        let mesh = &model.meshes()[part.mesh.index()];
        let attribute = |list: &[Vec3], wanted: bool| list.get(index).copied().filter(|_| wanted).unwrap_or_default();
        let (has_normals, has_tangents) =
            (!mesh.normals.is_empty(), pipeline_key.has_normal_map() && !mesh.normals.is_empty());
        self.gather_influences(model, part, index);
        self.morphs.clear();
        for (target, &morph) in mesh.morph_targets.iter().zip(&part.morphs) {
            let offsets = [
                attribute(&target.positions, true),
                attribute(&target.normals, has_normals),
                attribute(&target.tangents, has_tangents),
            ];
            let [position, normal, tangent] = offsets;
            self.morphs.extend((offsets != [Vec3::ZERO; 3]).then_some(MorphOffset {
                morph,
                position,
                normal,
                tangent,
            }));
        }
        let own_material = mesh.material.map_or(0, |id| Owner::number(id.index()));
        let vertex = Vertex {
            position: mesh.positions[index],
            normal: attribute(&mesh.normals, true),
            tangent: mesh.tangents.get(index).copied().filter(|_| has_tangents).unwrap_or_default(),
            uvs: uvs_of(mesh, material, pipeline_key, index),
            // The GPU holds colours from 0 to 1, and baked LODs are fitted to match what it draws.
            color: (material.base_color * mesh.colors.get(index).unwrap_or(&Vec4::ONE)).clamp(Vec4::ZERO, Vec4::ONE),
            metallic: material.metallic,
            roughness: material.roughness,
            tint_weight: material.tint_weight,
            unlit: material.unlit,
            emission: if material.unlit { Vec3::ZERO } else { material.emissive },
            owner: Owner { part: Owner::number(part_index), materials: [own_material; 2], share: 0 },
            ..Vertex::default()
        };
        self.welder.add(vertex, &self.influences, &self.morphs)
    }
}

/// Coordinates that no texture uses are left zero, so that they split no vertices.
fn uvs_of(mesh: &Mesh, material: &Material, pipeline_key: &PipelineKey, index: usize) -> [Vec2; 2] {
    let raw = |set: usize| mesh.uvs[set].get(index).copied().unwrap_or_default();
    if pipeline_key.maps.is_none() {
        let base =
            material.base_color_texture.map(|texture| texture.uv_transform.transform_point2(raw(texture.uv_set)));
        return [base.filter(|uv| uv.is_finite()).unwrap_or_default(), Vec2::ZERO];
    }
    [0, 1].map(|set| if material.textures().any(|texture| texture.uv_set == set) { raw(set) } else { Vec2::ZERO })
}

//! LOD 0, the exact one, and the authored LODs: merges the parts of each into one list of welded vertices on one skinning palette.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::cutout::Thresholds;
use super::mirroring::Mirroring;
use super::posing::PalettePose;
use super::texels::least_alpha;
use super::weld::{Welder, bits};
use super::{Geometry, Lod, MAX_LODS, MorphOffset, Owner, PaletteEntry, PaletteInfluence, PipelineKey, Vertex};
use crate::model::{AlphaMode, Binding, ImageId, JointId, Material, Mesh, Model, OffsetsByVertex, Part, Topology};
use crate::{Cancelled, Progress};

/// How many vertices are merged between two checks for cancellation.
const VERTICES_PER_REPORT: usize = 1 << 16;

/// Some parts as one LOD.
pub(super) struct MergedParts {
    pub lod: Lod,
    /// How each part is bound.
    pub bindings: Vec<Binding>,
    /// For each part, for each vertex of its mesh: its index in the LOD.
    pub vertices: Vec<Vec<u32>>,
}

/// The geometry with its first LOD and no bounds.
pub(super) fn merge(model: &Model, progress: &Progress) -> Result<Geometry, Cancelled> {
    let mut merger = Merger::default();
    let parts: Vec<_> = model.parts().iter().enumerate().map(|(index, part)| (part, Owner::number(index))).collect();
    let MergedParts { lod, vertices: exact_vertices, .. } = merger.merge(model, &parts, progress)?;
    let Merger { palette, pipeline_keys, .. } = merger;
    Ok(Geometry {
        palette,
        pipeline_keys,
        lods: vec![lod],
        parted_lods: Vec::new(),
        exact_vertices,
        bounds: Vec::new(),
    })
}

/// The model's authored LODs, without their errors. `geometry` gains the palette entries and the pipeline keys that they need.
pub(super) fn merge_authored(
    model: &Model,
    geometry: &mut Geometry,
    progress: &Progress,
) -> Result<Vec<MergedParts>, Cancelled> {
    let mut merger = Merger { pipeline_keys: std::mem::take(&mut geometry.pipeline_keys), ..Merger::default() };
    for entry in &geometry.palette {
        merger.entry(entry.joint, entry.joint_from_bind);
    }
    let mut levels = Vec::new();
    for authored in model.authored_lods().iter().take(MAX_LODS - 1) {
        let replaced: HashSet<_> = authored.replaces.iter().map(|part| part.index()).collect();
        let kept = model.parts().iter().enumerate().filter(|(index, _)| !replaced.contains(index));
        let counterparts = model.counterparts(authored);
        let owner = |at: usize| counterparts.as_ref().map_or(0, |parts| Owner::number(parts[at].index()));
        let own = authored.parts.iter().enumerate().map(|(at, part)| (part, owner(at)));
        let parts: Vec<_> = kept.map(|(index, part)| (part, Owner::number(index))).chain(own).collect();
        let mut level = merger.merge(model, &parts, progress)?;
        level.lod.merged = counterparts.is_none();
        level.lod.is_authored = true;
        levels.push(level);
    }
    for lod in geometry.lods.iter_mut().chain(levels.iter_mut().map(|level| &mut level.lod)) {
        lod.indices.resize(merger.pipeline_keys.len(), Vec::new());
    }
    geometry.palette = merger.palette;
    geometry.pipeline_keys = merger.pipeline_keys;
    Ok(levels)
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
    pipeline_keys: Vec<PipelineKey>,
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

/// The part whose vertices are being added.
struct CurrentPart<'a> {
    part: &'a Part,
    /// As [`Owner::part`].
    owner: u8,
    material: Material,
    pipeline_key: PipelineKey,
    offsets: OffsetsByVertex,
}

impl Merger {
    /// Each part comes with the number by which an outfit hides it.
    fn merge(&mut self, model: &Model, parts: &[(&Part, u8)], progress: &Progress) -> Result<MergedParts, Cancelled> {
        let total: usize = parts.iter().map(|(part, _)| model.meshes()[part.mesh.index()].positions.len()).sum();
        let mirroring = Mirroring::new(model);
        let mut indices = vec![Vec::new(); self.pipeline_keys.len()];
        let (mut vertices, mut done) = (Vec::new(), 0);
        for &(part, owner) in parts {
            let mesh = &model.meshes()[part.mesh.index()];
            let material = mesh.material.map_or_else(Material::default, |id| model.materials()[id.index()].clone());
            let least_alpha = self.least_alpha(model, mesh, &material);
            let flips = mirroring.may_change_handedness(model, part.binding);
            let mut pipeline_key = PipelineKey::new(&material, mesh.topology, least_alpha, flips);
            if pipeline_key.alpha_cutoff.is_some() {
                pipeline_key.texel_cutoff = self.thresholds.of(&material, mesh);
            }
            let offsets = OffsetsByVertex::new(&mesh.morph_targets, &part.morphs);
            let current = CurrentPart { part, owner, material, pipeline_key, offsets };
            let mut remap = Vec::with_capacity(mesh.positions.len());
            for vertex in 0..mesh.positions.len() {
                if done % VERTICES_PER_REPORT == 0 {
                    progress.report(done as f32 / total as f32)?;
                }
                remap.push(self.add_vertex(model, &current, vertex));
                done += 1;
            }
            let slot = self.pipeline_keys.iter().position(|known| *known == pipeline_key).unwrap_or_else(|| {
                self.pipeline_keys.push(pipeline_key);
                indices.push(Vec::new());
                self.pipeline_keys.len() - 1
            });
            indices[slot].extend(mesh.indices.iter().map(|&index| remap[index as usize]));
            vertices.push(remap);
        }
        let (mut lod, remap) = std::mem::take(&mut self.welder).finish(&self.pipeline_keys, indices);
        vertices.iter_mut().flatten().for_each(|index| *index = remap[*index as usize]);
        face_outwards(&mut lod, &self.pipeline_keys, &PalettePose::new(model, &self.palette, None, 0.0));
        progress.report(1.0)?;
        Ok(MergedParts { lod, bindings: parts.iter().map(|(part, _)| part.binding).collect(), vertices })
    }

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
    fn add_vertex(&mut self, model: &Model, current: &CurrentPart, index: usize) -> u32 {
        let CurrentPart { part, owner, material, pipeline_key, offsets } = current;
        let mesh = &model.meshes()[part.mesh.index()];
        let (has_normals, has_tangents) =
            (!mesh.normals.is_empty(), pipeline_key.has_normal_map() && !mesh.normals.is_empty());
        self.gather_influences(model, part, index);
        self.morphs.clear();
        for &(morph, offset) in offsets.of(index) {
            let position = offset.position;
            let normal = if has_normals { offset.normal } else { Vec3::ZERO };
            let tangent = if has_tangents { offset.tangent } else { Vec3::ZERO };
            if [position, normal, tangent] != [Vec3::ZERO; 3] {
                self.morphs.push(MorphOffset { morph, position, normal, tangent });
            }
        }
        let own_material = mesh.material.map_or(0, |id| Owner::number(id.index()));
        let masked_region = material.masked_region.map_or(own_material, |id| Owner::number(id.index()));
        let vertex = Vertex {
            position: mesh.positions[index],
            normal: mesh.normals.get(index).copied().unwrap_or_default(),
            tangent: mesh.tangents.get(index).copied().filter(|_| has_tangents).unwrap_or_default(),
            uvs: uvs_of(mesh, material, pipeline_key, index),
            // The GPU holds colours from 0 to 1, and baked LODs are fitted to match what it draws.
            color: (material.base_color * mesh.colors.get(index).unwrap_or(&Vec4::ONE)).clamp(Vec4::ZERO, Vec4::ONE),
            metallic: material.metallic,
            roughness: material.roughness,
            tint_weight: material.tint_weight,
            unlit: material.unlit,
            emission: if material.unlit { Vec3::ZERO } else { material.emissive },
            owner: Owner { part: *owner, materials: [own_material, masked_region], share: 0 },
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

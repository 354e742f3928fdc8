//! Turns polygons, whose corners index a list for each attribute, into triangles with one index list for each material.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::convert::{vec2, vec3, vec4};
use super::materials::Materials;
use super::morphs::Morphs;
use super::skins::Weights;
use super::visibility::DrawnNode;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, invalid};
use crate::asset::import::tangents;
use crate::model::{Mesh, MorphId, MorphTarget};
use crate::srgb::linear_from_srgb;

/// The time to triangulate a face can grow with the square of its corners.
const MAX_CORNERS: u32 = 4096;
/// How many faces are handled between two checkpoints.
const CHECKPOINT_FACES: usize = 1 << 10;

/// The faces of a mesh that have one material.
pub(super) struct Piece {
    /// The material's index among the node's.
    pub index: usize,
    pub mesh: Mesh,
    /// What drives each of the mesh's targets. It has only those that move it.
    pub morphs: Vec<MorphId>,
    /// The control point that each vertex is a copy of.
    points: Vec<u32>,
}

pub(super) fn read(
    context: &Context,
    drawn: DrawnNode,
    weights: Option<&Weights>,
    materials: &Materials,
    morphs: &Morphs,
) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for (part, material) in drawn.parts() {
        let id = materials.id_of(material);
        let material = id.map(|id| &materials.list[id.index()]);
        let uv_sets = id.map_or(&[][..], |id| &materials.uv_sets[id.index()]);
        // Beside a texture, a game's vertex colours are masks for its own shaders.
        let has_colors = drawn.mesh.vertex_color.exists && material.is_none_or(|it| it.base_color_texture.is_none());
        let attributes = Attributes { mesh: drawn.mesh, uvs: uvs_named(drawn.mesh, uv_sets), has_colors };
        let mut piece = attributes.piece(context, part)?;
        piece.mesh.material = id;
        piece.mesh.influences = weights.map_or(Ok(Vec::new()), |weights| weights.influences(context, &piece.points))?;
        tangents::generate(context, &mut piece.mesh, &materials.list)?;
        pieces.push(piece);
    }
    add_targets(context, drawn.mesh, morphs, &mut pieces)?;
    Ok(pieces)
}

/// The sets that a material's textures name. The mesh's first stands in for one that it lacks.
fn uvs_named<'a>(mesh: &'a ufbx::Mesh, names: &[String]) -> [Option<&'a ufbx::VertexVec2>; 2] {
    let named = |name: &String| {
        mesh.uv_sets.iter().find(|set| *set.name == **name).map_or(&mesh.vertex_uv, |set| &set.vertex_uv)
    };
    let first = names.first().map_or(&mesh.vertex_uv, named);
    [Some(first), names.get(1).map(named)].map(|set| set.filter(|set| set.exists))
}

/// The lists that a piece takes its vertices from.
struct Attributes<'a> {
    mesh: &'a ufbx::Mesh,
    uvs: [Option<&'a ufbx::VertexVec2>; 2],
    has_colors: bool,
}

/// What a corner has besides its control point.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Shading {
    normal: Vec3,
    uvs: [Vec2; 2],
    color: [f32; 4],
}

/// A corner's value in one of a mesh's lists, if it has one.
fn value_at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

impl Attributes<'_> {
    /// Exporters write NaN for degenerate faces, where it never shows.
    fn shading(&self, corner: usize) -> Shading {
        let ufbx::Mesh { vertex_normal: normals, vertex_color: colors, .. } = self.mesh;
        let uv =
            |set: &ufbx::VertexVec2| value_at(&set.values, &set.indices, corner).map(vec2).filter(|uv| uv.is_finite());
        let color =
            value_at(&colors.values, &colors.indices, corner).map(vec4).filter(|it| self.has_colors && it.is_finite());
        Shading {
            normal: value_at(&normals.values, &normals.indices, corner)
                .map_or(Vec3::ZERO, |it| vec3(it).normalize_or_zero()),
            // V points up in FBX.
            uvs: self.uvs.map(|set| set.and_then(uv).map_or(Vec2::ZERO, |uv| uv.with_y(1.0 - uv.y))),
            color: color.map_or(Vec4::ONE, |color| color.clamp(Vec4::ZERO, Vec4::ONE)).to_array(),
        }
    }

    fn piece(&self, context: &Context, part: &ufbx::MeshPart) -> Result<Piece> {
        context.budget.add_data(part.num_triangles, size_of::<[u32; 3]>())?;
        let mut piece =
            Piece { index: part.index as usize, mesh: Mesh::default(), morphs: Vec::new(), points: Vec::new() };
        let (mut numbers, mut corners) = (HashMap::new(), Vec::new());
        for (done, face) in part.face_indices.iter().map(|&face| self.mesh.faces[face as usize]).enumerate() {
            if done % CHECKPOINT_FACES == 0 {
                context.checkpoint()?;
                context.budget.room_for_vertices(piece.points.len())?;
            }
            if face.num_indices > MAX_CORNERS {
                invalid!(
                    OutOfRange,
                    "a face has {} corners, and the most is {MAX_CORNERS}; triangulate it at export",
                    face.num_indices
                );
            }
            let triangles = ufbx::triangulate_face_vec(&mut corners, self.mesh, face) as usize;
            for &corner in &corners[..3 * triangles] {
                let (point, shading) = (self.mesh.vertex_indices[corner as usize], self.shading(corner as usize));
                let bits: [u32; 11] = bytemuck::cast(shading);
                let vertex =
                    *numbers.entry((point, bits)).or_insert_with(|| self.add_vertex(&mut piece, point, shading));
                piece.mesh.indices.push(vertex);
            }
        }
        Ok(piece)
    }

    fn add_vertex(&self, Piece { mesh, points, .. }: &mut Piece, point: u32, shading: Shading) -> u32 {
        points.push(point);
        mesh.positions.push(self.mesh.vertices.get(point as usize).map_or(Vec3::ZERO, |&position| vec3(position)));
        mesh.normals.push(shading.normal);
        for ((list, set), uv) in mesh.uvs.iter_mut().zip(self.uvs).zip(shading.uvs) {
            list.extend(set.map(|_| uv));
        }
        if self.has_colors {
            let color = Vec4::from_array(shading.color);
            mesh.colors.push(color.truncate().map(linear_from_srgb).extend(color.w));
        }
        points.len() as u32 - 1
    }
}

/// Gives each offset of a control point to every vertex that is a copy of it.
fn add_targets(context: &Context, mesh: &ufbx::Mesh, morphs: &Morphs, pieces: &mut [Piece]) -> Result<()> {
    let targets: Vec<_> = morphs.targets_of(mesh).take(context.budget.limits.morph_targets.saturating_add(1)).collect();
    context.budget.morph_targets(targets.len())?;
    let mut copies = HashMap::<u32, Vec<(usize, u32)>>::new();
    for (index, piece) in pieces.iter().enumerate().filter(|_| !targets.is_empty()) {
        (0..).zip(&piece.points).for_each(|(vertex, &point)| copies.entry(point).or_default().push((index, vertex)));
    }
    for target in targets {
        context.checkpoint()?;
        let mut moved = Vec::new();
        for (point, &offsets) in &target.offsets {
            moved.extend(copies.get(point).into_iter().flatten().map(|&(piece, vertex)| (piece, vertex, offsets)));
        }
        context.budget.add_data(moved.len().max(target.offsets.len()), size_of::<(u32, [Vec3; 2])>())?;
        moved.sort_unstable_by_key(|&(piece, vertex, _)| (piece, vertex));
        for run in moved.chunk_by(|a, b| a.0 == b.0) {
            let offsets = |attribute: usize| run.iter().map(move |(.., offsets)| offsets[attribute]);
            let turns_normals = offsets(1).any(|normal| normal != Vec3::ZERO);
            let piece = &mut pieces[run[0].0];
            piece.morphs.push(target.morph);
            piece.mesh.morph_targets.push(MorphTarget {
                vertices: run.iter().map(|&(_, vertex, _)| vertex).collect(),
                positions: offsets(0).collect(),
                normals: offsets(1).filter(|_| turns_normals).collect(),
                tangents: Vec::new(),
            });
        }
    }
    Ok(())
}

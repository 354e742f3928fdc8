//! Turns OBJ's corners, which index three lists, into meshes with a single index list.

use glam::{DVec3, Vec3, Vec4};

use super::numbering::Numbering;
use super::parse::{ABSENT, Batch, Corner, Obj};
use super::polygon;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::{Material, MaterialId, Mesh, Topology};
use crate::srgb::linear_from_srgb;

/// How many elements are handled between two checkpoints.
const CHECKPOINT_ELEMENTS: usize = 1 << 12;

/// Generates the missing normals of each batch that is not simply flat. A corner gets the mean of the faces of its
/// smoothing group, whatever their group and material, or else its own face's normal.
pub(super) fn add_missing_normals(context: &Context, obj: &mut Obj, materials: &[Material]) -> Result<()> {
    let Obj { positions, normals, batches, .. } = obj;
    let mut smooth = None;
    let (mut sums, mut slots) = (Vec::<DVec3>::new(), Vec::new());
    for batch in batches.iter_mut().filter(|batch| lacks_normals(batch, materials)) {
        context.budget.add_data(batch.corners.len(), size_of::<DVec3>())?;
        let mut corners = &mut batch.corners[..];
        for (index, element) in batch.elements.iter().enumerate() {
            if index % CHECKPOINT_ELEMENTS == 0 {
                context.checkpoint()?;
            }
            let face = corners.split_off_mut(..element.corners).unwrap_or_default();
            let normal = polygon::normal(face.iter().map(|corner| positions[corner.position as usize].as_dvec3()));
            let mut flat = None;
            for corner in face.iter_mut().filter(|corner| corner.normal == ABSENT) {
                let slot = if element.smoothing_group == 0 {
                    *flat.get_or_insert(sums.len())
                } else {
                    let smooth = smooth.get_or_insert_with(|| Numbering::new(positions.len()));
                    let (number, is_new) = smooth.number(corner.position, element.smoothing_group);
                    if is_new {
                        slots.push(sums.len());
                    }
                    slots[number as usize]
                };
                sums.resize(sums.len().max(slot + 1), DVec3::ZERO);
                sums[slot] += normal;
                corner.normal = (normals.len() + slot) as u32;
            }
        }
    }
    normals.extend(sums.into_iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3()));
    Ok(())
}

fn lacks_normals(batch: &Batch, materials: &[Material]) -> bool {
    let given = batch.corners.iter().filter(|corner| corner.normal != ABSENT).count();
    let is_smooth = batch.elements.iter().any(|element| element.smoothing_group != 0);
    let has_normal_map = batch.material.is_some_and(|material| materials[material].normal_texture.is_some());
    batch.topology == Topology::Triangles && given < batch.corners.len() && (given > 0 || is_smooth || has_normal_map)
}

pub(super) struct Mesher<'a> {
    context: &'a Context<'a>,
    obj: &'a Obj,
    vertices: Numbering<(u32, u32)>,
    /// The value of white in the vertex colours: 1 or 255.
    white: f32,
}

impl<'a> Mesher<'a> {
    pub fn new(context: &'a Context<'a>, obj: &'a Obj) -> Self {
        let in_bytes = obj.colors.iter().flatten().any(|color| color.max_element() >= 2.0);
        Self { context, obj, vertices: Numbering::new(obj.positions.len()), white: if in_bytes { 255.0 } else { 1.0 } }
    }

    pub fn mesh(&mut self, batch: &Batch) -> Result<Mesh> {
        let (distinct, indices) = self.index(batch)?;
        let obj = self.obj;
        let name = obj.groups.names[batch.group].clone();
        self.context.budget.add_vertices(distinct.len())?;
        self.context.budget.add_data(name.len(), 1)?;
        let mut mesh =
            Mesh::triangles(name, distinct.iter().map(|it| obj.positions[it.position as usize]).collect(), indices);
        mesh.topology = batch.topology;
        mesh.material = batch.material.map(MaterialId::new);
        if distinct.iter().all(|it| it.normal != ABSENT) {
            // The format does not ask for unit length, so scaling is no repair to warn of.
            mesh.normals = distinct
                .iter()
                .map(|it| obj.normals[it.normal as usize].as_dvec3().normalize_or_zero().as_vec3())
                .collect();
        }
        if distinct.iter().any(|it| it.uv != ABSENT) {
            mesh.uvs[0] = distinct.iter().map(|it| obj.uvs.get(it.uv as usize).copied().unwrap_or_default()).collect();
        }
        if distinct.iter().any(|it| self.color(it).is_some()) {
            mesh.colors = distinct.iter().map(|it| self.color(it).unwrap_or(Vec4::ONE)).collect();
        }
        Ok(mesh)
    }

    fn color(&self, corner: &Corner) -> Option<Vec4> {
        let written = (*self.obj.colors.get(corner.position as usize)?)?;
        Some((written / self.white).clamp(Vec3::ZERO, Vec3::ONE).map(linear_from_srgb).extend(1.0))
    }

    /// The batch's distinct corners, and its elements as a list of indices into them.
    fn index(&mut self, batch: &Batch) -> Result<(Vec<Corner>, Vec<u32>)> {
        self.vertices.clear();
        let (mut distinct, mut indices) = (Vec::new(), Vec::new());
        let mut corners = &batch.corners[..];
        let mut ring = Vec::new();
        let mut points = Vec::new();
        for (index, element) in batch.elements.iter().enumerate() {
            if index % CHECKPOINT_ELEMENTS == 0 {
                self.context.checkpoint()?;
                self.context.budget.room_for_vertices(distinct.len())?;
            }
            let own = corners.split_off(..element.corners).unwrap_or_default();
            ring.clear();
            for corner in own {
                let (vertex, is_new) = self.vertices.number(corner.position, (corner.uv, corner.normal));
                if is_new {
                    distinct.push(*corner);
                }
                ring.push(vertex);
            }
            match batch.topology {
                Topology::Lines => indices.extend(ring.windows(2).flatten()),
                Topology::Triangles if ring.len() > 3 => {
                    points.clear();
                    points.extend(own.iter().map(|corner| self.obj.positions[corner.position as usize].as_dvec3()));
                    polygon::triangulate(self.context, &points, |triangle| {
                        indices.extend(triangle.map(|at| ring[at]))
                    })?;
                }
                Topology::Triangles | Topology::Points => indices.extend(&ring),
            }
        }
        indices.shrink_to_fit();
        Ok((distinct, indices))
    }
}

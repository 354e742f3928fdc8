//! Generates MikkTSpace tangents for meshes that have a normal map but no tangents.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Mat2, Vec2, Vec3, Vec4};

use super::context::Context;
use super::error::Result;
use crate::model::{Material, Mesh, Topology};

/// The generator cannot be interrupted, and its time grows with the square of the triangles that meet in a point. So
/// it gets batches that are bounded in both.
const BATCH_TRIANGLES: usize = 1 << 15;
const BATCH_VALENCE: u8 = 64;

/// The generator's time counts against the limits as its working memory would without batches.
const WORK_BYTES_PER_TRIANGLE: usize = 256;

/// Gives `mesh` tangents if its material's normal map needs them.
///
/// Vertices keep their numbers, so one on a mirrored seam that the exporter did not split takes the larger side's.
pub(super) fn generate(context: &Context, mesh: &mut Mesh, materials: &[Material]) -> Result<()> {
    let Some(normal_map) = mesh.material.and_then(|id| materials[id.index()].normal_texture) else { return Ok(()) };
    let uvs = &mesh.uvs[normal_map.uv_set];
    if mesh.topology != Topology::Triangles || !mesh.tangents.is_empty() || mesh.normals.is_empty() || uvs.is_empty() {
        return Ok(());
    }
    context.budget.add_data(mesh.positions.len(), size_of::<Vec4>())?;
    context.budget.add_data(mesh.indices.len() / 3, WORK_BYTES_PER_TRIANGLE)?;
    // A normal map's axes are its image's, which a texture transform may turn or mirror. Its offset changes nothing.
    let image_from_uv = normal_map.uv_transform.matrix2;
    let mut batch =
        Batch { mesh, uvs, image_from_uv, triangles: Vec::new(), sums: vec![[Vec3::ZERO; 2]; mesh.positions.len()] };
    let mut valences = HashMap::<[u32; 3], u8>::new();
    for &triangle in mesh.indices.as_chunks::<3>().0 {
        let corners @ [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let is_mapped = triangle.iter().all(|&vertex| (image_from_uv * uvs[vertex as usize]).is_finite());
        if a == b || b == c || c == a || !(a + b + c).is_finite() || !is_mapped {
            continue;
        }
        batch.triangles.push(triangle);
        let mut crowded = false;
        for corner in corners {
            // Adding zero makes -0 into 0.
            let valence = valences.entry((corner + 0.0).to_array().map(f32::to_bits)).or_default();
            *valence += 1;
            crowded |= *valence >= BATCH_VALENCE;
        }
        if crowded || batch.triangles.len() == BATCH_TRIANGLES {
            context.checkpoint()?;
            batch.run();
            valences = HashMap::new();
        }
    }
    batch.run();
    mesh.tangents = batch.sums.into_iter().zip(&mesh.normals).map(|(sums, &normal)| tangent(sums, normal)).collect();
    Ok(())
}

fn tangent([plain, mirrored]: [Vec3; 2], normal: Vec3) -> Vec4 {
    let (sum, sign) = if mirrored.length_squared() > plain.length_squared() { (mirrored, -1.0) } else { (plain, 1.0) };
    sum.try_normalize().unwrap_or_else(|| normal.normalize_or(Vec3::Y).any_orthonormal_vector()).extend(sign)
}

struct Batch<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    image_from_uv: Mat2,
    triangles: Vec<[u32; 3]>,
    /// For each vertex, the tangents of its plain and of its mirrored corners.
    sums: Vec<[Vec3; 2]>,
}

impl Batch<'_> {
    fn run(&mut self) {
        if !self.triangles.is_empty() {
            // Its error type has no cases; corners that it leaves out get any tangent in the end.
            bevy_mikktspace::generate_tangents(self).ok();
            self.triangles.clear();
        }
    }

    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.triangles[face][corner] as usize
    }
}

impl Geometry for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // A normal map's green points up the image, and a mesh's V runs down it.
        let uv = self.image_from_uv * self.uvs[self.vertex(face, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let Some(space) = space else { return };
        let at = |step: usize| Vec3::from(self.position(face, (corner + step) % 3));
        // Weighted by angle, as the generator weighs corners inside a batch.
        let share = Vec3::from(space.tangent()) * (at(1) - at(0)).angle_between(at(2) - at(0));
        if share.is_finite() {
            let vertex = self.vertex(face, corner);
            self.sums[vertex][usize::from(!space.is_orientation_preserving())] += share;
        }
    }
}

//! Cuts a level's model into chunks of nearby triangles, each a model of its own that can be culled and simplified apart.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec3};

use crate::Transform;
use crate::animation::{Pose, transform_normal};
use crate::model::{Binding, Joint, Light, MaterialId, Mesh, Model, ModelBuilder, Part, Topology};
use crate::world::bvh::Bounds;

/// A chunk has no more triangles than this, and is not split for its width once it has fewer than the second number.
const MOST_FACES: usize = 16_384;
const FEW_FACES: usize = 512;
/// A chunk is split while it is wider than this, and than a sixteenth of the level.
const WIDE_M: f32 = 32.0;

/// A part's triangles at rest, in the world.
pub(crate) struct PlacedPart<'a> {
    mesh: &'a Mesh,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    world_from_mesh: Affine3A,
}

impl<'a> PlacedPart<'a> {
    /// Lines and points are left out.
    pub fn all_of(model: &'a Model, world_from_model: Affine3A) -> Vec<Self> {
        let pose = Pose::sample(model, None, 0.0);
        let place = |part: &Part| {
            let mesh = &model.meshes()[part.mesh.index()];
            let in_world = |(position, normal)| {
                (world_from_model.transform_point3(position), transform_normal(world_from_model.matrix3, normal))
            };
            let (positions, normals) = pose.skin(model, part).into_iter().map(in_world).unzip();
            let world_from_mesh = match part.binding {
                Binding::Rigid(joint) => world_from_model * pose.model_from_joint[joint.index()],
                Binding::Skinned(_) => world_from_model,
            };
            (mesh.topology == Topology::Triangles).then_some(Self { mesh, positions, normals, world_from_mesh })
        };
        model.parts().iter().filter_map(place).collect()
    }

    fn handedness(&self) -> f32 {
        self.world_from_mesh.matrix3.determinant().signum()
    }

    /// Each triangle's vertices, counter-clockwise from the front even if the part is mirrored.
    fn faces(&self) -> impl Iterator<Item = [u32; 3]> {
        let is_mirrored = self.handedness() < 0.0;
        self.mesh.indices.as_chunks().0.iter().map(move |&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces().map(|face| face.map(|vertex| self.positions[vertex as usize]))
    }

    /// Parts that agree in this can share a mesh.
    fn layout(&self) -> (Option<MaterialId>, [bool; 5]) {
        let Mesh { normals, tangents, uvs, colors, material, .. } = self.mesh;
        (*material, [normals.is_empty(), tangents.is_empty(), uvs[0].is_empty(), uvs[1].is_empty(), colors.is_empty()])
    }

    fn copy_vertex(&self, vertex: usize, to: &mut Mesh, chunk_from_world: impl Fn(Vec3) -> Vec3) {
        to.positions.push(chunk_from_world(self.positions[vertex]));
        to.normals.extend(self.mesh.normals.get(vertex).map(|_| self.normals[vertex]));
        to.tangents.extend(self.mesh.tangents.get(vertex).map(|tangent| {
            self.world_from_mesh
                .transform_vector3(tangent.truncate())
                .normalize_or(Vec3::X)
                .extend(tangent.w * self.handedness())
        }));
        to.uvs.iter_mut().zip(&self.mesh.uvs).for_each(|(to, from)| to.extend(from.get(vertex)));
        to.colors.extend(self.mesh.colors.get(vertex));
    }
}

#[derive(Clone, Copy)]
struct Face {
    part: usize,
    vertices: [u32; 3],
    middle: Vec3,
}

/// Its model is from a half to one unit across, and `transform` puts it back in the world.
pub(super) struct Chunk {
    pub model: Model,
    pub transform: Transform,
    /// Where its vertices meet those of other chunks, in its own space.
    pub cuts: Vec<Vec3>,
}

fn split<'a>(faces: &'a mut [Face], wide_m: f32, runs: &mut Vec<&'a [Face]>) {
    let size = Bounds::of(faces.iter().map(|face| face.middle)).size();
    if faces.len() <= MOST_FACES && (faces.len() < FEW_FACES || size.max_element() <= wide_m) {
        runs.extend((!faces.is_empty()).then_some(&*faces));
        return;
    }
    let (axis, half) = (size.max_position(), faces.len() / 2);
    faces.select_nth_unstable_by(half, |a, b| a.middle[axis].total_cmp(&b.middle[axis]));
    let (first, second) = faces.split_at_mut(half);
    split(first, wide_m, runs);
    split(second, wide_m, runs);
}

/// The first chunk also has the model's lights.
pub(super) fn of(model: &Model, world_from_model: Affine3A) -> Vec<Chunk> {
    let parts = PlacedPart::all_of(model, world_from_model);
    let corners = |face: &Face| face.vertices.map(|vertex| parts[face.part].positions[vertex as usize]);
    let mut faces = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let face = |(vertices, [a, b, c]): (_, [Vec3; 3])| Face { part: index, vertices, middle: (a + b + c) / 3.0 };
        faces.extend(part.faces().zip(part.triangles()).map(face));
    }
    let wide_m = WIDE_M.max(Bounds::of(faces.iter().map(|face| face.middle)).size().max_element() / 16.0);
    let mut runs = Vec::new();
    split(&mut faces, wide_m, &mut runs);

    let key = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
    // For each position, the one chunk that has it, or `None` if several do.
    let mut owners = HashMap::new();
    for (index, run) in runs.iter().enumerate() {
        for position in run.iter().flat_map(corners) {
            owners.entry(key(position)).or_insert(Some(index)).take_if(|owner| *owner != index);
        }
    }
    let chunk = |(index, run): (usize, &&[Face])| {
        let bounds = Bounds::of(run.iter().flat_map(corners));
        // Scaling by a power of two rounds nothing, so neighbours still meet.
        let scale = bounds.size().max_element().max(1e-3).log2().ceil().exp2();
        let origin = (bounds.low.midpoint(bounds.high) / (0.25 * scale)).round() * (0.25 * scale);
        let chunk_from_world = |position: Vec3| (position - origin) / scale;
        let mut builder = ModelBuilder::with_materials_of(format!("{}, chunk {index}", model.name()), model);
        let root = builder.add_joint(Joint::new("chunk", None, Transform::IDENTITY));
        for mesh in meshes_of(&parts, run, chunk_from_world) {
            let mesh = builder.add_mesh(mesh);
            builder.add_part(Part::new(mesh, Binding::Rigid(root)));
        }
        if index == 0 {
            add_lights(&mut builder, model, world_from_model, chunk_from_world);
        }
        let cuts = run.iter().flat_map(corners).filter(|&position| owners[&key(position)].is_none());
        Chunk {
            model: builder.build().expect("the pieces of a valid model are valid"),
            transform: Transform::at(origin).with_scale(scale),
            cuts: cuts.map(chunk_from_world).collect(),
        }
    };
    runs.iter().enumerate().map(chunk).collect()
}

fn meshes_of(parts: &[PlacedPart], faces: &[Face], chunk_from_world: impl Fn(Vec3) -> Vec3 + Copy) -> Vec<Mesh> {
    let (mut meshes, mut copies) = (BTreeMap::new(), HashMap::new());
    for face in faces {
        let part = &parts[face.part];
        let mesh =
            meshes.entry(part.layout()).or_insert_with(|| Mesh { material: part.mesh.material, ..Mesh::default() });
        for vertex in face.vertices {
            let copy = *copies.entry((face.part, vertex)).or_insert_with(|| {
                part.copy_vertex(vertex as usize, mesh, chunk_from_world);
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(copy);
        }
    }
    meshes.into_values().collect()
}

fn add_lights(
    builder: &mut ModelBuilder,
    model: &Model,
    world_from_model: Affine3A,
    chunk_from_world: impl Fn(Vec3) -> Vec3,
) {
    let pose = Pose::sample(model, None, 0.0);
    for light in model.lights() {
        let (_, rotation, position) =
            (world_from_model * pose.model_from_joint[light.joint.index()]).to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { glam::Quat::IDENTITY };
        let joint = builder.add_joint(Joint::new(
            &light.name,
            None,
            Transform::at(chunk_from_world(position)).with_rotation(rotation),
        ));
        builder.add_light(Light { joint, ..light.clone() });
    }
}

//! Geometry, and how it is bound to the skeleton.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{JointId, MaterialId, MeshId, MorphId, MorphTarget, PartId, SkinId};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub enum Topology {
    /// Three indices each, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// Indices per triangle, line or point.
    pub const fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Geometry of one material. Each optional attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name, for messages.
    pub name: String,
    /// How `indices` are grouped.
    pub topology: Topology,
    /// Indices into the vertex lists.
    pub indices: Vec<u32>,
    /// In bind space for a skinned part, and in the joint's space for a rigid one.
    pub positions: Vec<Vec3>,
    /// Unit vectors. Without them, faces are shaded flat.
    pub normals: Vec<Vec3>,
    /// Unit vectors, with the bitangent's sign in `w`.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates, with the origin at the image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA, multiplied into the base colour.
    pub colors: Vec<Vec4>,
    /// The joint weights, vertex by vertex, with the same number for each. One that is not needed has weight 0.
    pub influences: Vec<Influence>,
    /// Shapes that a part's morphs blend in.
    pub morph_targets: Vec<MorphTarget>,
    /// `None` is drawn with [`Material::default`](super::Material::default).
    pub material: Option<MaterialId>,
}

impl Mesh {
    /// Triangles with no other attribute. Set those through the fields.
    pub fn triangles(name: impl Into<String>, positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { name: name.into(), positions, indices, ..Self::default() }
    }

    /// How many of `influences` each vertex has.
    pub fn influences_per_vertex(&self) -> usize {
        self.influences.len().checked_div(self.positions.len()).unwrap_or(0)
    }

    pub(crate) fn influences_of(&self, vertex: usize) -> &[Influence] {
        let count = self.influences_per_vertex();
        &self.influences[vertex * count..][..count]
    }
}

/// The weight of one joint on one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Influence {
    /// An index into [`Skin::joints`](super::Skin::joints).
    pub joint: u16,
    /// Not negative. Building a model scales each vertex's weights to a sum of 1.
    pub weight: f32,
}

/// How a part follows the skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Binding {
    /// As a whole, with one joint. The mesh's influences are not used.
    Rigid(JointId),
    /// Vertex by vertex, through the mesh's influences.
    Skinned(SkinId),
}

/// A mesh bound to the skeleton.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The geometry.
    pub mesh: MeshId,
    /// How it moves.
    pub binding: Binding,
    /// The weight of each of the mesh's morph targets.
    pub morphs: Vec<MorphId>,
    /// Where an imported part came from.
    pub source: Option<PartSource>,
}

impl Part {
    /// A part whose mesh has no morph targets. Set `morphs` for one that has.
    pub fn new(mesh: MeshId, binding: Binding) -> Self {
        Self { mesh, binding, morphs: Vec::new(), source: None }
    }
}

/// A level of detail (LOD) that an artist has made: simpler parts that stand in for some of the model's own at a distance.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct AuthoredLod {
    /// The model's parts that it leaves out. The others are drawn with it as they are.
    pub replaces: Vec<PartId>,
    /// What is drawn in their place.
    pub parts: Vec<Part>,
}

impl AuthoredLod {
    /// An LOD that draws `parts` in place of those that it `replaces`.
    pub fn new(replaces: Vec<PartId>, parts: Vec<Part>) -> Self {
        Self { replaces, parts }
    }
}

/// A part's place in a glTF or FBX file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct PartSource {
    /// The index among the file's nodes.
    pub node: usize,
    /// The joint that this node became.
    pub joint: JointId,
    /// The index in the mesh's `primitives`; in FBX, among its materials.
    pub primitive: usize,
    /// Which copy it is, on a node with `EXT_mesh_gpu_instancing`.
    pub instance: Option<usize>,
}

//! The arrays of a prepared model that go to the device, where each kind has one buffer for all models.

use throng_shaders::layout::{
    Affine, KeyTrack, MaterialInfo, MorphDelta, PoseStep, RestVertex, SkinnedVertex, SoftwarePart, SoftwareStep,
    SoftwareTriangle, VertexAttributes, VertexDetails, VertexExtras,
};

use super::Packed;

/// What a model has a range of. Arrays that are indexed alike share one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Vertices,
    RestVertices,
    PlacedVertices,
    Extras,
    ExtraInfluences,
    MorphDeltas,
    Indices,
    SoftwareSteps,
    SoftwareParts,
    Micromaps,
    SoftwareTriangles,
    Builds,
    Steps,
    Binds,
    Tracks,
    /// No model has a range of these. Its blocks of keys do, which models share.
    Keys,
    Joints,
    Materials,
    /// The slots of the texture table, less the one that stands for none. No buffer has these.
    Textures,
}

pub(crate) const SPACES: usize = Space::Textures as usize + 1;

pub(crate) struct ArrayKind {
    /// As shaders bind it.
    pub name: &'static str,
    pub space: Space,
    pub element_bytes: usize,
    /// One model's part. It may be empty where another array of its space is not.
    pub bytes_of: fn(&Packed) -> &[u8],
}

macro_rules! array {
    ($name:literal, $space:ident, $element:ty, $($field:ident).+) => {
        ArrayKind {
            name: $name,
            space: Space::$space,
            element_bytes: size_of::<$element>(),
            bytes_of: |packed| bytemuck::cast_slice::<$element, u8>(&packed.$($field).+),
        }
    };
}

pub(crate) static ARRAYS: [ArrayKind; 21] = [
    array!("attributes", Vertices, VertexAttributes, surface.attributes),
    array!("details", Vertices, VertexDetails, surface.details),
    array!("vertex_materials", Vertices, u32, surface.vertex_keys),
    array!("rest_vertices", RestVertices, RestVertex, surface.rest_vertices),
    array!("placed_vertices", PlacedVertices, SkinnedVertex, surface.placed_vertices),
    array!("placed_tangents", PlacedVertices, u32, surface.placed_tangents),
    array!("extras", Extras, VertexExtras, surface.extras),
    array!("extra_influences", ExtraInfluences, u32, surface.extra_influences),
    array!("morph_deltas", MorphDeltas, MorphDelta, surface.morph_deltas),
    array!("indices", Indices, u32, surface.indices),
    array!("software_steps", SoftwareSteps, SoftwareStep, software.steps),
    array!("software_parts", SoftwareParts, SoftwarePart, software.parts),
    array!("micromaps", Micromaps, u32, software.micromaps),
    array!("builds", Builds, glam::Vec4, builds),
    array!("software_triangles", SoftwareTriangles, SoftwareTriangle, software.triangles),
    array!("steps", Steps, PoseStep, programs.steps),
    array!("binds", Binds, Affine, programs.binds),
    array!("tracks", Tracks, KeyTrack, keys.tracks),
    ArrayKind { name: "keys", space: Space::Keys, element_bytes: size_of::<u32>(), bytes_of: |_| &[] },
    array!("parents", Joints, u32, parents),
    array!("materials", Materials, MaterialInfo, textures.materials),
];

impl Packed {
    /// How much of each [`Space`] it takes.
    pub fn lengths(&self) -> [usize; SPACES] {
        let mut lengths = [0; SPACES];
        lengths[Space::Textures as usize] = self.textures.slots.len();
        for kind in &ARRAYS {
            let length = &mut lengths[kind.space as usize];
            *length = ((kind.bytes_of)(self).len() / kind.element_bytes).max(*length);
        }
        lengths
    }
}

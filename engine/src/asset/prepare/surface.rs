//! Packs the vertices and indices of all of a model's LODs.

use glam::{Affine3A, UVec4, Vec3, Vec4};
use throng_shaders::layout::{
    DrawRange, MorphDelta, NORMAL_REACH, RestVertex, SURFACE_FLAT, SURFACE_RESIZED, SURFACE_TINT_MASK, SURFACE_UNLIT,
    SkinnedVertex, TANGENT_REACH, VertexAttributes, VertexDetails, VertexExtras,
};

use super::packing::{pack_bytes, pack_influences, pack_normal, pack_snorm10, pack_snorm16, pack_tangent};
use super::software::Extent;
use crate::animation::{Pose, transform_normal};
use crate::asset::lod::{Geometry, Lod, MorphOffset, PaletteEntry, Vertex};
use crate::model::{Model, Topology};
use crate::rgb9e5::pack_rgb9e5;

#[derive(Default)]
pub(crate) struct Surface {
    /// The input to skinning, in bind space. Empty if nothing animates the model.
    pub rest_vertices: Vec<RestVertex>,
    /// The vertices of a model that nothing animates, ready to draw in model space. Empty for any other.
    pub placed_vertices: Vec<SkinnedVertex>,
    /// The tangents of those vertices, if the model has a normal map.
    pub placed_tangents: Vec<u32>,
    pub attributes: Vec<VertexAttributes>,
    pub details: Vec<VertexDetails>,
    /// For each vertex, the pipeline key of the primitives that it is the first vertex of.
    pub vertex_keys: Vec<u32>,
    pub has_tangents: bool,
    /// Whether any vertex is emissive.
    pub glows: bool,
    /// Where each vertex's further influences and its morph deltas start, with one more entry for the end. Empty if no
    /// vertex has any.
    pub extras: Vec<VertexExtras>,
    /// The influences past the four that a [`RestVertex`] holds.
    pub extra_influences: Vec<u32>,
    pub morph_deltas: Vec<MorphDelta>,
    pub indices: Vec<u32>,
    /// For each pipeline key, a range of indices for each LOD that uses it, or for each part of a per-part LOD. LODs count from
    /// the model's first.
    pub ranges: Vec<Vec<DrawRange>>,

    is_animated: bool,
    /// Each palette entry's matrix at rest.
    rest_palette: Vec<Affine3A>,
}

/// Where an LOD's vertices and indices start.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub first_vertex: u32,
    pub first_index: u32,
}

fn attributes_of(lod: &Lod, vertex: &Vertex) -> VertexAttributes {
    let flat = if vertex.normal == Vec3::ZERO { SURFACE_FLAT } else { 0 };
    let unlit = if vertex.unlit { SURFACE_UNLIT } else { 0 };
    let masked = if vertex.owner.is_masked() { SURFACE_TINT_MASK } else { 0 };
    VertexAttributes {
        uv: vertex.uvs[0],
        color: pack_bytes(vertex.color.truncate().max(Vec3::ZERO).map(f32::sqrt).extend(vertex.color.w)),
        surface: pack_bytes(Vec4::new(vertex.metallic, vertex.roughness, vertex.tint_weight, 0.0))
            | flat
            | unlit
            | masked
            | if lod.is_resized { SURFACE_RESIZED } else { 0 },
    }
}

fn details_of(vertex: &Vertex) -> VertexDetails {
    let glow_scale = (vertex.emission.max_element() / 32768.0).clamp(1.0, 1e30);
    let (tangent, glow) = (pack_tangent(vertex.tangent), pack_rgb9e5(vertex.emission / glow_scale));
    VertexDetails { second_uv: vertex.uvs[1], tangent, glow, owner: vertex.owner.word(), glow_scale }
}

fn delta_of(offset: &MorphOffset) -> MorphDelta {
    let [x, y, z] = (offset.normal / NORMAL_REACH).to_array().map(pack_snorm16);
    MorphDelta {
        position: offset.position.into(),
        normal_xy: x | y << 16,
        normal_z_and_morph: z | (offset.morph.index() as u32) << 16,
        tangent: pack_snorm10(offset.tangent / TANGENT_REACH),
    }
}

impl Surface {
    pub(super) fn new(model: &Model, geometry: &Geometry, vertex_keys: Vec<u32>, is_animated: bool) -> Self {
        let rest = Pose::sample(model, None, 0.0).model_from_joint;
        let rest_palette =
            geometry.palette.iter().map(|entry| rest[entry.joint.index()] * entry.joint_from_bind).collect();
        let has_tangents = geometry.pipeline_keys.iter().any(|pipeline_key| pipeline_key.has_normal_map());
        let glows = geometry.all_lods().flat_map(|lod| &lod.vertices).any(|vertex| vertex.emission != Vec3::ZERO);
        Self {
            ranges: vec![Vec::new(); geometry.pipeline_keys.len()],
            vertex_keys,
            has_tangents,
            glows,
            is_animated,
            rest_palette,
            ..Self::default()
        }
    }

    /// Adds the vertices and indices of an LOD whose palette entries are at `slots`.
    pub(super) fn add(&mut self, lod: &Lod, slots: &[u32]) -> Placement {
        let placement =
            Placement { first_vertex: self.attributes.len() as u32, first_index: self.indices.len() as u32 };
        self.indices.extend(lod.indices.iter().flatten().map(|index| index + placement.first_vertex));
        self.attributes.extend(lod.vertices.iter().map(|vertex| attributes_of(lod, vertex)));
        self.details.extend(lod.vertices.iter().map(details_of));

        for vertex in &lod.vertices {
            if self.is_animated {
                self.add_rest_vertex(lod, vertex, slots);
            } else {
                let matrix = self.strongest(lod, vertex);
                let normal = pack_normal(transform_normal(matrix.matrix3, vertex.normal));
                self.placed_vertices.push(SkinnedVertex { position: matrix.transform_point3(vertex.position), normal });
                let sign = vertex.tangent.w * matrix.matrix3.determinant().signum();
                let tangent = || pack_tangent(matrix.transform_vector3(vertex.tangent.truncate()).extend(sign));
                self.placed_tangents.extend(self.has_tangents.then(tangent));
            }
        }
        placement
    }

    /// Adds the draws of the LOD in this `row`: one for each pipeline key, and `by_part` for each part of that.
    pub(super) fn add_ranges(&mut self, geometry: &Geometry, lod: &Lod, row: u32, placement: Placement, by_part: bool) {
        let mut first_index = placement.first_index;
        for ((ranges, key), indices) in self.ranges.iter_mut().zip(&geometry.pipeline_keys).zip(&lod.indices) {
            let corners = key.topology.corners();
            let parts: Vec<_> =
                indices.chunks_exact(corners).map(|it| if by_part { lod.part_of(it) } else { 0 }).collect();
            for run in parts.chunk_by(PartialEq::eq) {
                let index_count = (run.len() * corners) as u32;
                let triangle_count = if key.topology == Topology::Triangles { run.len() as u32 } else { 0 };
                let part = run[0].into();
                ranges.push(DrawRange { lod: row, first_index, index_count, vertex_offset: 0, triangle_count, part });
                first_index += index_count;
            }
        }
    }

    /// The rest matrix of the vertex's strongest influence.
    fn strongest(&self, lod: &Lod, vertex: &Vertex) -> Affine3A {
        self.rest_palette[lod.influences_of(vertex)[0].entry as usize]
    }

    fn next_extras(&self) -> VertexExtras {
        VertexExtras {
            first_influence: self.extra_influences.len() as u32,
            first_morph: self.morph_deltas.len() as u32,
            morph_groups: 0,
        }
    }

    fn add_rest_vertex(&mut self, lod: &Lod, vertex: &Vertex, slots: &[u32]) {
        let morph_groups = lod.morphs_of(vertex).iter().fold(0, |bits, offset| bits | 1 << (offset.morph.index() % 32));
        self.extras.push(VertexExtras { morph_groups, ..self.next_extras() });
        let mut packed = pack_influences(lod.influences_of(vertex), slots).fuse();
        let influences = UVec4::from_array(std::array::from_fn(|_| packed.next().unwrap_or(0)));
        self.rest_vertices.push(RestVertex {
            position: vertex.position,
            normal: pack_normal(vertex.normal),
            influences,
        });
        self.extra_influences.extend(packed);
        self.morph_deltas.extend(lod.morphs_of(vertex).iter().map(delta_of));
    }

    /// The [`Extent`] of each of an LOD's vertices. `extremes` is from
    /// [`Reach::extremes`](crate::animation::Reach::extremes).
    pub(super) fn extents(&self, geometry: &Geometry, lod: &Lod, extremes: &[(f32, f32)]) -> Vec<Extent> {
        let extent = |vertex: &Vertex| {
            let entry = lod.influences_of(vertex)[0].entry;
            let PaletteEntry { joint, joint_from_bind } = geometry.palette[entry as usize];
            let grow = |vector: Vec3| joint_from_bind.transform_vector3(vector) * extremes[joint.index()].1;
            let morphed = lod.morphs_of(vertex).iter().map(|offset| grow(offset.position).length()).fold(0.0, f32::max);
            let at_rest = self.strongest(lod, vertex).transform_point3(vertex.position);
            Extent { at_rest, entry, grown: grow(vertex.position), morphed }
        };
        lod.vertices.iter().map(extent).collect()
    }

    pub(super) fn finish(mut self) -> Self {
        self.extras.push(self.next_extras());
        if self.extra_influences.is_empty() && self.morph_deltas.is_empty() {
            self.extras = Vec::new();
        }
        self
    }
}

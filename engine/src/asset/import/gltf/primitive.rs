//! One primitive's geometry.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::{Accessor, Scalar};
use super::buffers::File;
use super::document::{get, valid};
use super::materials::Materials;
use crate::asset::import::error::{Fault, Result, Within, invalid};
use crate::model::{Influence, MaterialId, Mesh, MorphTarget, Topology};

/// The primitive as a mesh without a name, or `None` if it has no vertices. `element` names it in warnings.
pub(super) fn read(file: &File, json: &Primitive, materials: &Materials, element: &str) -> Result<Option<Mesh>> {
    let mut reader = Reader {
        file,
        json,
        element,
        vertex_count: 0,
        #[cfg(feature = "draco")]
        draco: None,
    };
    let positions = reader.positions()?;
    if positions.is_empty() {
        reader.warn("has no positions, and is left out");
        return Ok(None);
    }
    reader.vertex_count = positions.len();
    reader.mesh(positions, materials).map(Some)
}

struct Reader<'a> {
    file: &'a File<'a>,
    json: &'a Primitive,
    element: &'a str,
    vertex_count: usize,
    #[cfg(feature = "draco")]
    draco: Option<super::draco::Draco>,
}

impl<'a> Reader<'a> {
    fn mesh(&self, positions: Vec<Vec3>, materials: &Materials) -> Result<Mesh> {
        let mut mesh = Mesh { positions, ..Mesh::default() };
        (mesh.topology, mesh.indices) = self.indices().within(|| "indices")?;
        let mut uv_sets = [0, 1];
        let mut is_sampled = [false; 2];
        if let Some(material) = self.json.material {
            get(&self.file.root.materials, material, "material")?;
            mesh.material = Some(MaterialId::new(material.value()));
            uv_sets = materials.uv_sets[material.value()];
            materials.list[material.value()].textures().for_each(|texture| is_sampled[texture.uv_set] = true);
        }
        mesh.uvs = [self.uvs(uv_sets[0], is_sampled[0])?, self.uvs(uv_sets[1], is_sampled[1])?];
        mesh.normals = self.shading(Semantic::Normals, Vec3::from_array)?;
        if !mesh.normals.is_empty() {
            mesh.tangents = self.shading(Semantic::Tangents, Vec4::from_array)?;
        }
        if mesh.material.is_none_or(|material| !materials.ignores_vertex_colors[material.index()]) {
            mesh.colors = self.colors()?;
        }
        mesh.influences = self.influences()?;
        mesh.morph_targets = self.morph_targets(&mesh)?;
        Ok(mesh)
    }

    fn colors(&self) -> Result<Vec<Vec4>> {
        match self.accessor(&Semantic::Colors(0))? {
            Some(colors) if colors.is_type(Type::Vec3) => {
                self.shading(Semantic::Colors(0), |it| Vec3::from(it).extend(1.0))
            }
            _ => self.shading(Semantic::Colors(0), Vec4::from_array),
        }
    }

    /// Reads a set of texture coordinates. If a texture uses a set that is missing, set 0 stands in for it.
    fn uvs(&self, set: u32, is_sampled: bool) -> Result<Vec<Vec2>> {
        let mut uvs = self.shading(Semantic::TexCoords(set), Vec2::from_array)?;
        if uvs.is_empty() && is_sampled {
            uvs = self.shading(Semantic::TexCoords(0), Vec2::from_array)?;
            let outcome = if uvs.is_empty() { "the texture shows as one colour" } else { "TEXCOORD_0 is used" };
            self.warn(&format!("has no TEXCOORD_{set}, which a texture of its material is on; {outcome}"));
        }
        Ok(uvs)
    }

    fn warn(&self, warning: &str) {
        self.file.context.warn(format!("{}: {warning}", self.element));
    }

    fn accessor(&self, semantic: &Semantic) -> Result<Option<Accessor<'a>>> {
        let Some(index) = self.json.attributes.get(&Checked::Valid(semantic.clone())) else { return Ok(None) };
        let accessor = Accessor::new(self.file, index.value()).within(|| semantic.to_string())?;
        let fractions =
            matches!(semantic, Semantic::Normals | Semantic::Tangents | Semantic::Colors(_) | Semantic::Weights(_));
        Ok(Some(if fractions { accessor.fractions() } else { accessor }))
    }

    fn positions(&mut self) -> Result<Vec<Vec3>> {
        let Some(accessor) = self.accessor(&Semantic::Positions)? else { return Ok(Vec::new()) };
        self.file.context.budget.room_for_vertices(accessor.count())?;
        #[cfg(feature = "draco")]
        {
            self.draco = super::draco::Draco::decode(self.file, self.json)?;
        }
        if !cfg!(feature = "draco") && !accessor.has_data() {
            let name = "KHR_draco_mesh_compression";
            if super::document::extension::<serde::de::IgnoredAny>(&self.json.extensions, name)?.is_some() {
                return Err(Fault::needs_feature(name, "draco"));
            }
        }
        Ok(self.values("POSITION", accessor).within(|| "POSITION")?.into_iter().map(Vec3::from_array).collect())
    }

    #[cfg_attr(not(feature = "draco"), expect(unused_variables))]
    fn values<S: Scalar, const N: usize>(&self, name: &str, accessor: Accessor) -> Result<Vec<[S; N]>> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco
            && let Some(values) = draco.attribute(self.file, name, accessor)?
        {
            return Ok(values);
        }
        accessor.read()
    }

    /// Reads one value for each vertex. The list is empty if the primitive lacks the attribute.
    fn attribute<S: Scalar, const N: usize>(&self, semantic: &Semantic) -> Result<Vec<[S; N]>> {
        let Some(accessor) = self.accessor(semantic)? else { return Ok(Vec::new()) };
        let name = semantic.to_string();
        self.values(&name, accessor).and_then(|values| self.fit(&name, values)).within(|| &name)
    }

    /// Cuts a list down to one value for each vertex. Too few values are an error.
    fn fit<T>(&self, name: &str, mut values: Vec<T>) -> Result<Vec<T>> {
        let (found, needed) = (values.len(), self.vertex_count);
        if found < needed {
            invalid!(Mismatch, "has {found} elements, but POSITION has {needed}");
        } else if found > needed {
            self.warn(&format!("{name} has {found} elements for {needed} vertices; the rest are left out"));
            values.truncate(needed);
        }
        Ok(values)
    }

    /// An attribute that only affects shading. Exporters write NaN in those of degenerate faces, where it never shows.
    fn shading<T, const N: usize>(&self, semantic: Semantic, make: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        let Some(accessor) = self.accessor(&semantic)? else { return Ok(Vec::new()) };
        let name = semantic.to_string();
        let mut values = match accessor.components().filter(|&found| found != N) {
            None => self.attribute::<f32, N>(&semantic)?,
            Some(found @ (3 | 4)) if found > N => {
                self.warn(&format!("{name} has {found} components, not {N}; the rest are left out"));
                match found {
                    3 => narrowed(self.attribute::<f32, 3>(&semantic)?),
                    _ => narrowed(self.attribute::<f32, 4>(&semantic)?),
                }
            }
            Some(found) => {
                self.warn(&format!("{name} has {found} components, not {N}, and is left out"));
                Vec::new()
            }
        };
        self.clear_non_finite(&name, &mut values);
        Ok(values.into_iter().map(make).collect())
    }

    fn clear_non_finite<const N: usize>(&self, name: &str, values: &mut [[f32; N]]) {
        let mut count = 0;
        for value in values {
            if !value.iter().all(|component| component.is_finite()) {
                *value = [0.0; N];
                count += 1;
            }
        }
        if count > 0 {
            self.warn(&format!("values of {name} that are not finite were set to 0 ({count} in all)"));
        }
    }

    fn indices(&self) -> Result<(Topology, Vec<u32>)> {
        let (mode, listed) = self.listed_indices()?;
        let count = self.vertex_count;
        if let Some(index) = listed.iter().max().filter(|&&index| index as usize >= count) {
            invalid!(OutOfRange, "index {index} is out of range: there are {count} vertices");
        }
        if !matches!(mode, Mode::Points | Mode::Lines | Mode::Triangles) {
            self.file.context.budget.add_data(listed.len(), size_of::<[u32; 3]>())?;
        }
        let (topology, mut indices) = as_list(mode, listed);
        let spare = indices.len() % topology.corners();
        if spare > 0 {
            self.warn("its last indices make no whole triangle or line, and are left out");
            indices.truncate(indices.len() - spare);
        }
        Ok((topology, indices))
    }

    fn listed_indices(&self) -> Result<(Mode, Vec<u32>)> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return Ok((Mode::Triangles, draco.indices()));
        }
        let indices = match self.json.indices {
            Some(index) => Accessor::new(self.file, index.value())?.read::<u32, 1>()?.into_flattened(),
            None => (0..self.vertex_count as u32).collect(),
        };
        Ok((valid(self.json.mode, "mode")?, indices))
    }

    fn influences(&self) -> Result<Vec<Influence>> {
        let sets = self.influence_sets();
        let budget = &self.file.context.budget;
        let per_vertex = 4 * sets.len();
        budget.influences(per_vertex)?;
        budget.add_data(self.vertex_count, per_vertex * size_of::<Influence>())?;
        let mut influences = vec![Influence::default(); self.vertex_count * per_vertex];
        for (slot, set) in sets.into_iter().enumerate() {
            let joints = self.attribute::<u32, 4>(&Semantic::Joints(set))?;
            let weights = self.attribute::<f32, 4>(&Semantic::Weights(set))?;
            for (of_vertex, (joints, weights)) in
                influences.chunks_exact_mut(per_vertex).zip(joints.into_iter().zip(weights))
            {
                for (influence, (joint, weight)) in
                    of_vertex[4 * slot..].iter_mut().zip(joints.into_iter().zip(weights))
                {
                    *influence = Influence { joint: u16::try_from(joint).unwrap_or(u16::MAX), weight };
                }
            }
        }
        Ok(influences)
    }

    /// Each `n` for which there are both `JOINTS_n` and `WEIGHTS_n`.
    fn influence_sets(&self) -> Vec<u32> {
        let has = |semantic| self.json.attributes.contains_key(&Checked::Valid(semantic));
        let mut sets = Vec::new();
        for semantic in self.json.attributes.keys() {
            match *semantic {
                Checked::Valid(Semantic::Joints(set)) if has(Semantic::Weights(set)) => sets.push(set),
                Checked::Valid(Semantic::Weights(set)) if has(Semantic::Joints(set)) => {}
                Checked::Valid(Semantic::Joints(set) | Semantic::Weights(set)) => {
                    self.warn(&format!("has only one of JOINTS_{set} and WEIGHTS_{set}, which is left out"));
                }
                _ => {}
            }
        }
        sets
    }

    fn morph_targets(&self, mesh: &Mesh) -> Result<Vec<MorphTarget>> {
        let targets = self.json.targets.as_deref().unwrap_or_default();
        self.file.context.budget.morph_targets(targets.len())?;
        let target = |json: &gltf::json::mesh::MorphTarget| -> Result<_> {
            let normals = json.normals.filter(|_| !mesh.normals.is_empty());
            let tangents = json.tangents.filter(|_| !mesh.tangents.is_empty());
            let [positions, normals, tangents] = [json.positions, normals, tangents]
                .map(|index| index.map(|index| Accessor::new(self.file, index.value())).transpose());
            let accessors = [positions?, normals?, tangents?];
            let is_sparse = |it: &Accessor| it.is_sparse() && it.is_type(Type::Vec3) && it.count() == self.vertex_count;
            let (vertices, mut lists) = if accessors.iter().flatten().all(is_sparse) {
                sparse_offsets(accessors)?
            } else {
                (Vec::new(), self.dense_offsets(accessors)?)
            };
            for (name, list) in MORPHED.into_iter().zip(&mut lists).skip(1) {
                self.clear_non_finite(name, list);
            }
            let [positions, normals, tangents] = lists.map(|list| list.into_iter().map(Vec3::from_array).collect());
            Ok(MorphTarget { vertices, positions, normals, tangents })
        };
        targets
            .iter()
            .enumerate()
            .map(|(index, json)| target(json).within(|| format!("morph target {index}")))
            .collect()
    }

    fn dense_offsets(&self, accessors: [Option<Accessor>; 3]) -> Result<Offsets> {
        let mut lists = Offsets::default();
        for ((name, accessor), list) in MORPHED.into_iter().zip(accessors).zip(&mut lists) {
            let Some(accessor) = accessor else { continue };
            let values = if name != "POSITION" && accessor.is_type(Type::Vec4) {
                self.warn(&format!("a morph target's {name} has 4 components, not 3; the rest are left out"));
                narrowed(accessor.read::<f32, 4>()?)
            } else {
                accessor.read::<f32, 3>()?
            };
            *list = self.fit(name, values).within(|| name)?;
        }
        Ok(lists)
    }
}

/// The attributes that a morph target may change.
const MORPHED: [&str; 3] = ["POSITION", "NORMAL", "TANGENT"];

/// A list for each of [`MORPHED`], empty if the target leaves it alone.
type Offsets = [Vec<[f32; 3]>; 3];

/// The vertices that any of a target's sparse accessors names, and the offsets of those.
fn sparse_offsets(accessors: [Option<Accessor>; 3]) -> Result<(Vec<u32>, Offsets)> {
    let [positions, normals, tangents] =
        accessors.map(|accessor| accessor.map_or(Ok(Vec::new()), Accessor::sparse_vectors));
    let given = [positions?, normals?, tangents?];
    let mut vertices: Vec<u32> = given.iter().flatten().map(|&(vertex, _)| vertex).collect();
    vertices.sort_unstable();
    vertices.dedup();
    let lists = given.map(|given| {
        let mut list = vec![[0.0; 3]; if given.is_empty() { 0 } else { vertices.len() }];
        given.into_iter().for_each(|(vertex, offset)| list[vertices.partition_point(|&it| it < vertex)] = offset);
        list
    });
    Ok((vertices, lists))
}

/// The first `N` components of each value, which has at least that many.
fn narrowed<const M: usize, const N: usize>(values: Vec<[f32; M]>) -> Vec<[f32; N]> {
    values.into_iter().map(|value| std::array::from_fn(|index| value[index])).collect()
}

/// Strips, fans and loops as plain lists, in the order of section 3.7.2.1 of the specification.
fn as_list(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    if mode == Mode::LineLoop && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let strip = |(at, run): (usize, &[u32])| [run[0], run[1 + at % 2], run[2 - at % 2]];
    match mode {
        Mode::Points => (Topology::Points, indices),
        Mode::Lines => (Topology::Lines, indices),
        Mode::LineStrip | Mode::LineLoop => (Topology::Lines, indices.windows(2).flatten().copied().collect()),
        Mode::Triangles => (Topology::Triangles, indices),
        Mode::TriangleStrip => (Topology::Triangles, indices.windows(3).enumerate().flat_map(strip).collect()),
        Mode::TriangleFan => {
            (Topology::Triangles, indices.windows(3).flat_map(|run| [run[1], run[2], indices[0]]).collect())
        }
    }
}

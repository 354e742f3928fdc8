//! The scene's nodes as parts, with their meshes, skins, morphs and instances.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Index, Node};
use serde::Deserialize;

use super::accessor::Accessor;
use super::buffers::File;
use super::document::{extension, extras, get, named};
use super::hierarchy::{Hierarchy, node_name};
use super::materials::Materials;
use super::{primitive, trim, unread};
use crate::asset::import::error::{Result, Within, invalid};
use crate::asset::import::limits::extra_bytes;
use crate::asset::import::tangents;
use crate::model::{
    Binding, Joint, JointId, Mesh, MeshId, ModelBuilder, Morph, MorphId, Part, PartSource, Skin, SkinId,
};
use crate::{Progress, Transform};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Adds the scene's meshes, skins and parts to the model, and returns the morphs of each node.
pub(super) fn read(
    file: &File,
    hierarchy: &Hierarchy,
    materials: &Materials,
    progress: &Progress,
    builder: &mut ModelBuilder,
) -> Result<Vec<Vec<MorphId>>> {
    let root = file.root;
    let mut scene = Scene {
        file,
        hierarchy,
        builder,
        skins: vec![None; root.skins.len()],
        trims: trim::is_needed(file, hierarchy),
    };
    let mut meshes: Vec<Option<Geometry>> = root.meshes.iter().map(|_| None).collect();
    let mut morphs = vec![Vec::new(); root.nodes.len()];
    let drawn: Vec<_> =
        hierarchy.scene.iter().filter_map(|&(node, joint)| Some((node, joint, root.nodes[node].mesh?))).collect();
    for (done, &(node, joint, mesh)) in drawn.iter().enumerate() {
        let progress = progress.stage(done as f32 / drawn.len() as f32, (done + 1) as f32 / drawn.len() as f32);
        progress.report(0.0)?;
        get(&root.meshes, mesh, "mesh").within(|| node_name(root, node))?;
        let geometry = match &mut meshes[mesh.value()] {
            Some(geometry) => geometry,
            unread => unread.insert(scene.geometry(mesh.value(), materials, &progress)?),
        };
        morphs[node] = scene.add_node(node, joint, geometry).within(|| node_name(root, node))?;
    }
    if drawn.is_empty() {
        unread::other_scenes(file);
        scene.add_bare_skins()?;
    }
    Ok(morphs)
}

/// One of the file's meshes, once it is in the model.
struct Geometry {
    primitives: Vec<Primitive>,
    /// The name and default weight of each morph target.
    morphs: Vec<Morph>,
    /// Whether no node has used it yet. Reading it was charged against the limits, and that pays for the first use.
    is_unused: bool,
}

struct Primitive {
    index: usize,
    mesh: MeshId,
    vertices: usize,
    bytes: usize,
    morph_targets: usize,
    has_influences: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshExtras {
    target_names: Vec<String>,
}

#[derive(Deserialize)]
struct Instancing {
    #[serde(default)]
    attributes: HashMap<String, usize>,
}

struct Scene<'a> {
    file: &'a File<'a>,
    hierarchy: &'a Hierarchy,
    builder: &'a mut ModelBuilder,
    skins: Vec<Option<SkinId>>,
    /// Whether meshes keep only the vertices that they use.
    trims: bool,
}

impl Scene<'_> {
    fn geometry(&mut self, mesh_index: usize, materials: &Materials, progress: &Progress) -> Result<Geometry> {
        let json = &self.file.root.meshes[mesh_index];
        let budget = &self.file.context.budget;
        let mut primitives = Vec::new();
        for (index, primitive) in json.primitives.iter().enumerate() {
            let element = format!("{}, primitive {index}", named("mesh", mesh_index, &json.name));
            progress.report(index as f32 / json.primitives.len() as f32)?;
            let Some(mut mesh) = self.mesh(primitive, materials, &element).within(|| &element)? else { continue };
            mesh.name = json.name.clone().unwrap_or_default();
            let vertices = mesh.positions.len();
            let bytes = extra_bytes(&mesh);
            budget.add_vertices(vertices).and(budget.add_data(mesh.name.len(), 1)).within(|| &element)?;
            let morph_targets = mesh.morph_targets.len();
            let has_influences = !mesh.influences.is_empty();
            let mesh = self.builder.add_mesh(mesh);
            self.builder.label("mesh", mesh.index(), element);
            primitives.push(Primitive { index, mesh, vertices, bytes, morph_targets, has_influences });
        }
        let morphs = morphs(json, primitives.iter().map(|it| it.morph_targets).max().unwrap_or(0));
        Ok(Geometry { primitives, morphs, is_unused: true })
    }

    fn mesh(&self, json: &gltf::json::mesh::Primitive, materials: &Materials, element: &str) -> Result<Option<Mesh>> {
        let Some(mut mesh) = primitive::read(self.file, json, materials, element)? else { return Ok(None) };
        if self.trims {
            self.file
                .context
                .warn("to stay inside the limit on vertices, each primitive keeps only those that it uses");
            trim::unused_vertices(&mut mesh);
        }
        tangents::generate(self.file.context, &mut mesh, &materials.list)?;
        Ok(Some(mesh))
    }

    fn add_node(&mut self, index: usize, joint: JointId, geometry: &mut Geometry) -> Result<Vec<MorphId>> {
        let node = &self.file.root.nodes[index];
        let morphs = self.add_morphs(node, geometry)?;
        let skin = node.skin.map(|skin| self.skin(skin)).transpose()?;
        self.warn_of_half_a_skin(index, geometry);
        let skin_joints = node.skin.map_or(0, |skin| self.file.root.skins[skin.value()].joints.len());
        for (instance, instance_joint) in self.instances(node, joint).within(|| INSTANCING)? {
            if let Some(instance) = instance {
                let label = format!("{}, instance {instance}", node_name(self.file.root, index));
                self.builder.label("joint", instance_joint.index(), label);
            }
            self.count_use(geometry, skin_joints)?;
            for primitive in &geometry.primitives {
                self.builder.add_part(Part {
                    mesh: primitive.mesh,
                    binding: skin
                        .filter(|_| primitive.has_influences)
                        .map_or(Binding::Rigid(instance_joint), Binding::Skinned),
                    morphs: morphs[..primitive.morph_targets].to_vec(),
                    source: Some(PartSource { node: index, joint, primitive: primitive.index, instance }),
                });
            }
        }
        Ok(morphs)
    }

    /// Charges one use of a mesh against the limits. Parts share their mesh and skin here, but whatever poses or draws the
    /// model pays for each again.
    fn count_use(&self, geometry: &mut Geometry, skin_joints: usize) -> Result<()> {
        let budget = &self.file.context.budget;
        budget.add_parts(geometry.primitives.len())?;
        budget.add_data(geometry.primitives.len(), skin_joints * size_of::<Affine3A>())?;
        if !std::mem::take(&mut geometry.is_unused) {
            for primitive in &geometry.primitives {
                budget.add_vertices(primitive.vertices)?;
                budget.add_data(primitive.bytes, 1)?;
            }
        }
        Ok(())
    }

    fn warn_of_half_a_skin(&self, node: usize, geometry: &Geometry) {
        let has_skin = self.file.root.nodes[node].skin.is_some();
        if geometry.primitives.iter().any(|primitive| primitive.has_influences != has_skin) {
            let lack = if has_skin {
                "a skin, but a primitive without joints and weights"
            } else {
                "joint attributes, but no skin"
            };
            self.file.context.warn(format!("{}: has {lack}; it moves with the node", node_name(self.file.root, node)));
        }
    }

    fn add_morphs(&mut self, node: &Node, geometry: &Geometry) -> Result<Vec<MorphId>> {
        let add = |(target, morph): (usize, &Morph)| {
            self.file.context.budget.add_data(1, size_of::<Morph>() + morph.name.len())?;
            let weight = node.weights.as_ref().and_then(|weights| weights.get(target).copied());
            Ok(self.builder.add_morph(Morph::new(&morph.name, weight.unwrap_or(morph.rest_weight))))
        };
        geometry.morphs.iter().enumerate().map(add).collect()
    }

    /// Adds the skins of a file that draws nothing. A file of clips may keep them, and they still give its bind pose.
    fn add_bare_skins(&mut self) -> Result<()> {
        let joints = &self.hierarchy.joints;
        let is_joint = |node: &Index<Node>| joints.get(node.value()).is_some_and(Option::is_some);
        for (index, skin) in (0..).map(Index::new).zip(&self.file.root.skins) {
            if skin.joints.is_empty() || !skin.joints.iter().all(is_joint) {
                continue;
            }
            let matrices = self.file.context.optional(self.inverse_bind_matrices(skin), "its skin is left out")?;
            if matrices.is_some_and(|matrices| matrices.iter().all(Affine3A::is_finite)) {
                self.skin(index)?;
            }
        }
        Ok(())
    }

    fn skin(&mut self, index: Index<gltf::json::Skin>) -> Result<SkinId> {
        if let Some(id) = self.skins[index.value()] {
            return Ok(id);
        }
        let json = &self.file.root.skins[index.value()];
        let matrices = self.inverse_bind_matrices(json).within(|| named("skin", index.value(), &json.name))?;
        // The hierarchy has made a joint of each of them.
        let joints = json.joints.iter().filter_map(|node| self.hierarchy.joints[node.value()]);
        let id = self.builder.add_skin(Skin::new(joints.zip(matrices)));
        self.builder.label("skin", id.index(), named("skin", index.value(), &json.name));
        Ok(*self.skins[index.value()].insert(id))
    }

    fn inverse_bind_matrices(&self, skin: &gltf::json::Skin) -> Result<Vec<Affine3A>> {
        let count = skin.joints.len();
        let Some(accessor) = skin.inverse_bind_matrices else { return Ok(vec![Affine3A::IDENTITY; count]) };
        let accessor = Accessor::new(self.file, accessor.value())?;
        if accessor.count() < count {
            invalid!(Mismatch, "has {count} joints, but {} inverse bind matrices", accessor.count());
        }
        accessor.vectors(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)))
    }

    /// Where the node's mesh is drawn: at its own joint, or at a new child joint for each instance.
    fn instances(&mut self, node: &Node, joint: JointId) -> Result<Vec<(Option<usize>, JointId)>> {
        let attributes =
            extension::<Instancing>(&node.extensions, INSTANCING)?.map(|it| it.attributes).unwrap_or_default();
        let accessor = |name| attributes.get(name).map(|&index| Accessor::new(self.file, index)).transpose();
        let all @ [positions, rotations, scales] =
            [accessor("TRANSLATION")?, accessor("ROTATION")?, accessor("SCALE")?];
        let Some(count) = all.iter().flatten().map(|it| it.count()).next() else { return Ok(vec![(None, joint)]) };
        if count == 0 || all.iter().flatten().any(|it| it.count() != count) {
            invalid!(Mismatch, "its attributes are empty, or differ in their counts");
        }
        if node.skin.is_some() {
            self.file.context.warn("a skinned mesh has instances; it is drawn once");
            return Ok(vec![(None, joint)]);
        }
        self.file.context.budget.add_joints(count)?;
        let positions = positions.map_or(Ok(vec![Vec3::ZERO; count]), |it| it.vectors(Vec3::from_array))?;
        let rotations =
            rotations.map_or(Ok(vec![Quat::IDENTITY; count]), |it| it.fractions().vectors(Quat::from_array))?;
        let scales = scales.map_or(Ok(vec![Vec3::ONE; count]), |it| it.vectors(Vec3::from_array))?;
        let add = |index: usize| {
            let rest = Transform { position: positions[index], rotation: rotations[index], scale: scales[index] };
            (Some(index), self.builder.add_joint(Joint::new(format!("instance_{index}"), Some(joint), rest)))
        };
        Ok((0..count).map(add).collect())
    }
}

fn morphs(mesh: &gltf::json::Mesh, count: usize) -> Vec<Morph> {
    // Early VRM exporters put the names on the primitives.
    let places = std::iter::once(&mesh.extras).chain(mesh.primitives.iter().map(|primitive| &primitive.extras));
    let mut names = places.filter_map(extras::<MeshExtras>).take(1).flat_map(|it| it.target_names);
    let morph = |target: usize| {
        let weight = mesh.weights.as_ref().and_then(|weights| weights.get(target).copied());
        Morph::new(names.next().unwrap_or_else(|| format!("target_{target}")), weight.unwrap_or(0.0))
    };
    (0..count).map(morph).collect()
}

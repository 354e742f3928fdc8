//! Reads the node tree as a skeleton.

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{Node, Root};

use super::buffers::File;
use super::document::{get, named};
use super::lods::{StandIn, stand_ins};
use crate::Transform;
use crate::asset::import::error::{Fault, InvalidKind, Result, Within, invalid};
use crate::model::{Joint, JointId, LodMarks, ModelBuilder};

pub(super) struct Hierarchy {
    /// For each node, its joint, if the scene or one of its skins needs it.
    pub joints: Vec<Option<JointId>>,
    /// The scene's nodes, parents first.
    pub scene: Vec<(usize, JointId)>,
    pub lod_marks: LodMarks,
}

pub(super) fn node_name(root: &Root, node: usize) -> String {
    named("node", node, &root.nodes[node].name)
}

pub(super) fn read(file: &File, builder: &mut ModelBuilder) -> Result<Hierarchy> {
    let root = file.root;
    let mut parents = parents(root)?;
    let mut children: Vec<Vec<usize>> = root.nodes.iter().map(|node| children(node).collect()).collect();
    let stand_ins = stand_ins(root)?;
    for &StandIn { finest, node, .. } in &stand_ins {
        if let (Some(parent), None) = (parents[finest], parents[node]) {
            parents[node] = Some(parent);
            children[parent].push(node);
        }
    }
    let order = parents_first(root, &parents, &children)?;
    let mut in_scene = scene_roots(file)?;
    stand_ins.iter().for_each(|stand_in| in_scene[stand_in.node] |= in_scene[stand_in.finest]);
    for &node in &order {
        in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]);
    }
    let mut needed = with_skin_joints(root, &in_scene)?;
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            needed[parent] |= needed[node];
        }
    }
    file.context.budget.add_joints(needed.iter().filter(|&&needed| needed).count())?;
    let mut hierarchy =
        Hierarchy { joints: vec![None; root.nodes.len()], scene: Vec::new(), lod_marks: LodMarks::new() };
    for node in order.into_iter().filter(|&node| needed[node]) {
        let name = root.nodes[node].name.clone().unwrap_or_else(|| Joint::made_up_name(node));
        let parent = parents[node].and_then(|parent| hierarchy.joints[parent]);
        let rest = transform(file, node).within(|| node_name(root, node))?;
        let joint = builder.add_joint(Joint::new(name, parent, rest));
        builder.label("joint", joint.index(), node_name(root, node));
        hierarchy.joints[node] = Some(joint);
        if in_scene[node] {
            hierarchy.scene.push((node, joint));
        }
    }
    for StandIn { finest, node, level } in stand_ins {
        for (node, level) in [(finest, 0), (node, level)] {
            hierarchy.lod_marks.extend(hierarchy.joints[node].map(|joint| (joint, (finest, level))));
        }
    }
    Ok(hierarchy)
}

fn children(node: &Node) -> impl Iterator<Item = usize> {
    node.children.iter().flatten().map(|child| child.value())
}

fn parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            get(&root.nodes, child, "child node").within(|| node_name(root, index))?;
            if let Some(other) = parents[child.value()].replace(index).filter(|&other| other != index) {
                let cause =
                    format!("is a child of both node {other} and node {index}: nodes must form a tree, with no cycle");
                return Err(Fault::invalid(InvalidKind::NotATree, cause)).within(|| node_name(root, child.value()));
            }
        }
    }
    Ok(parents)
}

/// Every node in depth-first order, so that each subtree is contiguous.
fn parents_first(root: &Root, parents: &[Option<usize>], children: &[Vec<usize>]) -> Result<Vec<usize>> {
    let (mut order, mut seen) = (Vec::with_capacity(parents.len()), vec![false; parents.len()]);
    let mut stack: Vec<usize> = (0..parents.len()).rev().filter(|&node| parents[node].is_none()).collect();
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            order.push(node);
            stack.extend(children[node].iter().rev());
        }
    }
    let Some(lost) = seen.iter().position(|&seen| !seen) else { return Ok(order) };
    // A node that no root leads to descends from a cycle. Going up once for each node in the file is sure to end on it.
    let on_cycle = parents.iter().fold(lost, |node, _| parents[node].unwrap_or(node));
    Err(Fault::invalid(InvalidKind::NotATree, "is its own ancestor: the nodes form a cycle"))
        .within(|| node_name(root, on_cycle))
}

/// For each node, whether the default scene lists it.
fn scene_roots(file: &File) -> Result<Vec<bool>> {
    let root = file.root;
    if root.scenes.is_empty() {
        file.context.warn("the file has no scene; all its nodes are used");
        return Ok(vec![true; root.nodes.len()]);
    }
    let index = root.scene.unwrap_or(gltf::json::Index::new(0));
    let scene = get(&root.scenes, index, "the default scene")?;
    let mut listed = vec![false; root.nodes.len()];
    for &node in &scene.nodes {
        get(&root.nodes, node, "node").within(|| named("scene", index.value(), &scene.name))?;
        listed[node.value()] = true;
    }
    Ok(listed)
}

/// Marks the nodes that are `in_scene`, and also the joints of the skins that those nodes use.
fn with_skin_joints(root: &Root, in_scene: &[bool]) -> Result<Vec<bool>> {
    let (mut needed, mut seen) = (in_scene.to_vec(), vec![false; root.skins.len()]);
    for (index, node) in root.nodes.iter().enumerate().filter(|&(index, _)| in_scene[index]) {
        let Some(id) = node.skin else { continue };
        let skin = get(&root.skins, id, "skin").within(|| node_name(root, index))?;
        if !std::mem::replace(&mut seen[id.value()], true) {
            for &joint in &skin.joints {
                get(&root.nodes, joint, "joint node").within(|| named("skin", id.value(), &skin.name))?;
                needed[joint.value()] = true;
            }
        }
    }
    Ok(needed)
}

fn transform(file: &File, index: usize) -> Result<Transform> {
    let node = &file.root.nodes[index];
    // Some exporters write an identity matrix beside the real transform.
    let Some(matrix) = node.matrix.map(|it| Mat4::from_cols_array(&it)).filter(|&it| it != Mat4::IDENTITY) else {
        return Ok(Transform {
            position: node.translation.map_or(Vec3::ZERO, Vec3::from_array),
            rotation: node.rotation.map_or(Quat::IDENTITY, |it| Quat::from_array(it.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from_array),
        });
    };
    if !matrix.is_finite() {
        invalid!(NotFinite, "its matrix is not finite");
    }
    let matrix = Affine3A::from_mat4(matrix);
    let transform = decompose(matrix);
    if !transform.to_affine().matrix3.abs_diff_eq(matrix.matrix3, 1e-3 * transform.scale.abs().max_element()) {
        file.context.warn(format!("{}: its matrix has shear, which is left out", node_name(file.root, index)));
    }
    Ok(transform)
}

/// Decomposes a matrix. Unlike glam's function, this copes with axes that are scaled to zero.
fn decompose(matrix: Affine3A) -> Transform {
    let columns = [0, 1, 2].map(|axis| Vec3::from(matrix.matrix3.col(axis)).as_dvec3());
    let mut scale = DVec3::from_array(columns.map(DVec3::length));
    let mut axes = columns.map(DVec3::normalize_or_zero);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        (scale.x, axes[0]) = (-scale.x, -axes[0]);
    }
    for axis in 0..3 {
        let (next, last) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        if axes[axis] == DVec3::ZERO {
            let across = || (next + last).try_normalize().map_or(DVec3::X, |known| known.any_orthonormal_vector());
            axes[axis] = next.cross(last).try_normalize().unwrap_or_else(across);
        }
    }
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
    Transform { position: matrix.translation.into(), rotation: rotation.as_quat(), scale: scale.as_vec3() }
}

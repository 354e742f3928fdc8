//! Reads the node tree as a skeleton.
//!
//! `ufbx` adds *helper* nodes, which have no names: one below a node whose geometry has a transform of its own, and one that holds
//! the scale of a node whose children do not all inherit it.

use glam::Vec3;

use super::convert::transform;
use super::takes::Take;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::{Joint, JointId, LodMarks, ModelBuilder, SCALE_JOINT_SUFFIX, split_lod_name};
use crate::text::label;

/// A scale within this of 1 is an exporter's rounding.
const SCALE_ROUNDING: f32 = 1e-4;

pub(super) struct Hierarchy<'a> {
    /// The scene's nodes but for its root, parents first.
    pub nodes: Vec<&'a ufbx::Node>,
    /// For each of the scene's nodes, the joint that it moves with.
    joints: Vec<Option<JointId>>,
    /// For each, whether it is a scale helper that never scales, and so shares its parent's joint.
    is_idle: Vec<bool>,
    pub lod_marks: LodMarks,
}

pub(super) fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn is_helper(node: &ufbx::Node) -> bool {
    node.is_scale_helper || node.is_geometry_transform_helper
}

/// The artist's node that a helper belongs to, or else the node itself.
pub(super) fn owner_of(mut node: &ufbx::Node) -> &ufbx::Node {
    while let Some(parent) = node.parent.as_deref().filter(|_| is_helper(node)) {
        node = parent;
    }
    node
}

pub(super) fn node_label(node: &ufbx::Node) -> String {
    let owner = owner_of(node);
    label("node", index_of(owner), &owner.element.name)
}

impl Hierarchy<'_> {
    /// The joint that a node moves with. `None` for the root.
    pub fn joint(&self, node: &ufbx::Node) -> Option<JointId> {
        self.joints[index_of(node)]
    }

    /// The joint that takes the keys of the node at this index.
    pub fn own_joint(&self, node: usize) -> Option<JointId> {
        self.joints[node].filter(|_| !self.is_idle[node])
    }
}

pub(super) fn read<'a>(
    context: &Context,
    scene: &'a ufbx::Scene,
    takes: &[Take],
    builder: &mut ModelBuilder,
) -> Result<Hierarchy<'a>> {
    let is_idle = idle_helpers(scene, takes);
    let mut hierarchy =
        Hierarchy { nodes: Vec::new(), joints: vec![None; is_idle.len()], is_idle, lod_marks: LodMarks::new() };
    let children = |node: &'a ufbx::Node| node.children.iter().rev().map(|child| &**child);
    let mut stack: Vec<_> = children(&scene.root_node).collect();
    while let Some(node) = stack.pop() {
        let parent = node.parent.as_deref().and_then(|parent| hierarchy.joint(parent));
        hierarchy.joints[index_of(node)] = if hierarchy.is_idle[index_of(node)] {
            parent
        } else {
            let name = joint_name(node);
            context.budget.add_joints(1).and(context.budget.add_data(name.len(), 1))?;
            let joint = builder.add_joint(Joint::new(name, parent, transform(&node.local_transform)));
            builder.label("joint", joint.index(), node_label(node));
            Some(joint)
        };
        hierarchy.nodes.push(node);
        stack.extend(children(node));
    }
    // The children of an LOD group are its levels, from the finest.
    for (group, node) in
        (&scene.lod_groups).into_iter().flat_map(|group| &group.element.instances).map(owner_of).enumerate()
    {
        let helped = node.children.iter().filter(|child| is_helper(child)).flat_map(|helper| &helper.children);
        let levels = (&node.children).into_iter().chain(helped).filter(|child| !is_helper(child));
        let mut levels: Vec<_> = levels.collect();
        // Some exporters lose that order, and keep the names.
        let number = |level: &&ufbx::Node| split_lod_name(&level.element.name).map(|(number, _)| number);
        if levels.iter().all(|level| number(level).is_some()) {
            levels.sort_by_cached_key(number);
        }
        let joints: Vec<_> = levels.into_iter().filter_map(|level| hierarchy.joint(level)).collect();
        hierarchy.lod_marks.extend(joints.into_iter().zip((0..).map(|level| (group, level))));
    }
    Ok(hierarchy)
}

/// A helper is named after its node, so that it has the same name in a file of clips.
fn joint_name(node: &ufbx::Node) -> String {
    let owner = owner_of(node);
    let name = if owner.element.name.is_empty() {
        Joint::made_up_name(index_of(owner))
    } else {
        owner.element.name.to_string()
    };
    match (node.is_scale_helper, node.is_geometry_transform_helper) {
        (true, _) => name + SCALE_JOINT_SUFFIX,
        (_, true) => format!("{name} (geometry)"),
        _ => name,
    }
}

/// Maya's joints do not inherit scale, so noise in the scale keys would give a file of clips twice the joints of its character.
fn idle_helpers(scene: &ufbx::Scene, takes: &[Take]) -> Vec<bool> {
    let is_one = |scale: &Vec3| scale.abs_diff_eq(Vec3::ONE, SCALE_ROUNDING);
    let rests = |node: &ufbx::Node| node.is_scale_helper && is_one(&transform(&node.local_transform).scale);
    let mut is_idle: Vec<_> = (&scene.nodes).into_iter().map(rests).collect();
    for keys in takes.iter().flat_map(|take| &take.nodes) {
        is_idle[keys.node] &= keys.scale.values.iter().all(is_one);
    }
    is_idle
}

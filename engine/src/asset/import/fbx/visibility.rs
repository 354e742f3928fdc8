//! Which meshes are meant to be seen.

use std::collections::{HashMap, HashSet};

use super::hierarchy::{Hierarchy, index_of, owner_of};
use crate::asset::import::context::Context;
use crate::model::split_lod_name;
use crate::text::listed;

/// How Unreal's collision shapes are named.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// A node that draws its mesh.
#[derive(Clone, Copy)]
pub(super) struct DrawnNode<'a> {
    pub node: &'a ufbx::Node,
    pub mesh: &'a ufbx::Mesh,
}

impl<'a> DrawnNode<'a> {
    /// Each set of its mesh's faces that has triangles, with the material that this node gives it.
    pub fn parts(self) -> impl Iterator<Item = (&'a ufbx::MeshPart, Option<&'a ufbx::Material>)> {
        let material =
            move |index: usize| self.node.materials.get(index).or(self.mesh.materials.get(index)).map(|it| &**it);
        let parts = self.mesh.material_parts.iter().filter(|part| part.num_triangles > 0);
        parts.map(move |part| (part, material(part.index as usize)))
    }
}

/// The nodes with meshes, without collision shapes and without what the artist has hidden, unless that leaves nothing.
pub(super) fn drawn_nodes<'a>(context: &Context, hierarchy: &Hierarchy<'a>) -> Vec<DrawnNode<'a>> {
    let mut is_hidden = vec![false; hierarchy.nodes.iter().map(|node| index_of(node) + 1).max().unwrap_or(0)];
    let shown_at_another_level = levels_of_shown_things(hierarchy);
    let (mut drawn, mut left_out) = (Vec::new(), Vec::new());
    for &node in &hierarchy.nodes {
        let name = &owner_of(node).element.name;
        // A hidden skeleton does not hide the props that hang on it.
        let hides = !node.visible && node.bone.is_none() && !shown_at_another_level.contains(&index_of(node));
        let inherited = node.parent.as_deref().is_some_and(|parent| is_hidden.get(index_of(parent)) == Some(&true));
        is_hidden[index_of(node)] = hides || inherited;
        let is_collision = COLLISION_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let list = if hides || inherited || is_collision { &mut left_out } else { &mut drawn };
        list.extend(node.mesh.as_deref().map(|mesh| DrawnNode { node, mesh }));
    }
    if drawn.is_empty() {
        return left_out;
    }
    if !left_out.is_empty() {
        let names: Vec<_> =
            left_out.iter().map(|it| crate::text::shortened(&owner_of(it.node).element.name, 64).to_string()).collect();
        context.warn(format!("hidden meshes and collision shapes are left out: {}", listed(&names)));
    }
    drawn
}

/// The indices of the nodes that are levels of something that is shown at any level. An editor shows one at a time.
fn levels_of_shown_things(hierarchy: &Hierarchy) -> HashSet<usize> {
    #[derive(PartialEq, Eq, Hash)]
    enum Thing {
        Group(usize),
        Named(String),
    }
    let mut things = HashMap::<Thing, (bool, Vec<&ufbx::Node>)>::new();
    for &node in &hierarchy.nodes {
        let name = &node.element.name;
        let (thing, is_level) =
            match (hierarchy.joint(node).and_then(|joint| hierarchy.lod_marks.get(&joint)), split_lod_name(name)) {
                (Some(&(group, _)), _) => (Thing::Group(group), true),
                (None, Some((_, stem))) => (Thing::Named(stem), true),
                (None, None) => (Thing::Named(name.to_ascii_lowercase()), false),
            };
        let (has_levels, nodes) = things.entry(thing).or_default();
        *has_levels |= is_level;
        nodes.extend((!name.is_empty()).then_some(node));
    }
    let shown = things.into_values().filter(|(has_levels, nodes)| *has_levels && nodes.iter().any(|node| node.visible));
    shown.flat_map(|(_, nodes)| nodes).map(index_of).collect()
}

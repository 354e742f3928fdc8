//! `MSFT_lod`: a node lists the nodes that stand in for it at a distance. Those are in no scene, and take its place in the tree.

use gltf::json::Root;
use serde::Deserialize;

use super::document::{at, extension, named};
use crate::asset::import::error::{Result, Within};

#[derive(Deserialize)]
struct Extension {
    #[serde(default)]
    ids: Vec<usize>,
}

/// One coarser level of a node.
#[derive(Clone, Copy)]
pub(super) struct StandIn {
    pub finest: usize,
    pub node: usize,
    /// From 1.
    pub level: u32,
}

pub(super) fn stand_ins(root: &Root) -> Result<Vec<StandIn>> {
    let mut found = Vec::new();
    for (finest, json) in root.nodes.iter().enumerate() {
        let element = || named("node", finest, &json.name);
        let listed = extension::<Extension>(&json.extensions, "MSFT_lod").within(element)?;
        for (level, node) in (1..).zip(listed.into_iter().flat_map(|it| it.ids)) {
            at(&root.nodes, node, "MSFT_lod's node").within(element)?;
            found.extend((node != finest).then_some(StandIn { finest, node, level }));
        }
    }
    Ok(found)
}

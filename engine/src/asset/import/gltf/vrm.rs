//! What VRM adds to a skeleton: a table that says which node is which bone and, in version 0.x, facing -Z instead of +Z.

use std::collections::BTreeMap;

use gltf::json::Root;
use serde::Deserialize;
use serde_json::Value;

use super::document::{all_extensions, parse_extension};
use super::hierarchy::Hierarchy;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::ModelBuilder;

/// The table is cut off here. VRM defines far fewer bones.
const MAX_BONES: usize = 256;

#[derive(Deserialize)]
struct Extension {
    humanoid: Option<Humanoid>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Humanoid {
    human_bones: Option<Table>,
}

/// Version 0.x has a list, and 1.0 has an object with the bones' names as its keys.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected bones, each with the index of its node")]
enum Table {
    List(Vec<Entry>),
    ByName(BTreeMap<String, Entry>),
}

#[derive(Deserialize)]
struct Entry {
    bone: Option<String>,
    node: Option<usize>,
}

/// The extensions at the root of a document, where VRM keeps its data. They can be large, so they are converted once.
pub(super) struct Vrm(serde_json::Map<String, Value>);

impl Vrm {
    pub fn of(root: &Root) -> Self {
        Self(all_extensions(&root.extensions))
    }

    /// The name of a material's shader in version 0.x, which lists the materials again in the same order.
    pub fn shader(&self, material: usize) -> Option<&str> {
        self.0.get("VRM")?["materialProperties"][material]["shader"].as_str()
    }

    /// Gives the model its table of bones. Call it last, since it may turn the joints and the clips.
    pub fn apply(mut self, context: &Context, hierarchy: &Hierarchy, builder: &mut ModelBuilder) -> Result<()> {
        let found = ["VRMC_vrm", "VRMC_vrm_animation", "VRM"].into_iter().find_map(|name| self.0.remove_entry(name));
        let Some((name, json)) = found else { return Ok(()) };
        let extension = context.optional(parse_extension::<Extension>(json, &name), "its table of bones is ignored")?;
        let entries: Vec<_> = match extension.and_then(|vrm| vrm.humanoid?.human_bones) {
            Some(Table::List(entries)) => entries,
            Some(Table::ByName(entries)) => {
                entries.into_iter().map(|(bone, entry)| Entry { bone: Some(bone), ..entry }).collect()
            }
            None => Vec::new(),
        };
        let bone = |entry: Entry| Some((entry.bone?, (*hierarchy.joints.get(entry.node?)?)?));
        builder.set_human_bones(entries.into_iter().filter_map(bone).take(MAX_BONES).collect());
        // A 0.x character faces -Z, and everything that steers or turns a character takes +Z to be ahead.
        if name == "VRM" {
            builder.turn_around();
        }
        Ok(())
    }
}

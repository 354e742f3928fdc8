//! What VRM adds to a skeleton: a table that says which node is which bone and, in version 0.x, another way to face.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::buffers::File;
use super::document::extension;
use super::hierarchy::Hierarchy;
use crate::asset::import::error::Result;
use crate::model::ModelBuilder;

/// More than VRM has bones.
const MOST_BONES: usize = 256;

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

/// Call it last, since it may turn the joints and the clips.
pub(super) fn read(file: &File, hierarchy: &Hierarchy, builder: &mut ModelBuilder) -> Result<()> {
    let extensions = &file.root.extensions;
    for name in ["VRMC_vrm", "VRMC_vrm_animation", "VRM"] {
        if extension::<Value>(extensions, name)?.is_none() {
            continue;
        }
        let read = file.context.optional(extension::<Extension>(extensions, name), "its table of bones is ignored")?;
        let entries: Vec<_> = match read.flatten().and_then(|vrm| vrm.humanoid?.human_bones) {
            Some(Table::List(entries)) => entries,
            Some(Table::ByName(entries)) => {
                entries.into_iter().map(|(bone, entry)| Entry { bone: Some(bone), ..entry }).collect()
            }
            None => Vec::new(),
        };
        let bone = |entry: Entry| Some((entry.bone?, (*hierarchy.joints.get(entry.node?)?)?));
        builder.set_human_bones(entries.into_iter().filter_map(bone).take(MOST_BONES).collect());
        // Such a character faces -Z, and everything that steers or turns a character takes +Z to be ahead.
        if name == "VRM" {
            builder.turn_around();
        }
        break;
    }
    Ok(())
}

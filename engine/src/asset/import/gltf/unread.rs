//! Warns about content that a file holds but the model does not get.

use std::collections::BTreeMap;

use gltf::json::Root;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::File;
use super::document::named;

#[derive(Deserialize)]
struct Document {
    meshes: Vec<Mesh>,
}

#[derive(Deserialize)]
struct Mesh {
    primitives: Option<Vec<Primitive>>,
}

#[derive(Deserialize)]
struct Primitive {
    targets: Option<Vec<BTreeMap<String, Value>>>,
}

/// The schema's types drop a morph target's colours and coordinates, so this looks for them in the text.
pub(super) fn morph_attributes(file: &File, json: &str) {
    let meshes = &file.root.meshes;
    if meshes.iter().flat_map(|mesh| &mesh.primitives).all(|primitive| primitive.targets.is_none()) {
        return;
    }
    let Ok(document) = serde_json::from_str::<Document>(json) else { return };
    for (index, (mesh, schema)) in document.meshes.iter().zip(meshes).enumerate() {
        let attributes = mesh.primitives.iter().flatten().flat_map(|it| it.targets.iter().flatten()).flatten();
        for (prefix, what) in [("COLOR_", "colours"), ("TEXCOORD_", "texture coordinates")] {
            if attributes.clone().any(|(name, accessor)| name.starts_with(prefix) && accessor.is_u64()) {
                let mesh = named("mesh", index, &schema.name);
                file.context.warn(format!("{mesh}: the {what} in its morph targets are left out"));
            }
        }
    }
}

/// Warns that the default scene draws nothing, unless this is a file of clips, where that is expected.
pub(super) fn other_scenes(file: &File) {
    if file.root.meshes.is_empty() && !file.root.animations.is_empty() {
        return;
    }
    let elsewhere = first_scene_with_a_mesh(file.root).map(|index| {
        let scene = named("scene", index, &file.root.scenes[index].name);
        format!("; {scene} has some, but only the default scene is read")
    });
    file.context.warn(format!("the scene has no meshes{}", elsewhere.unwrap_or_default()));
}

fn first_scene_with_a_mesh(root: &Root) -> Option<usize> {
    let mut seen = vec![false; root.nodes.len()];
    root.scenes.iter().position(|scene| {
        let mut stack = scene.nodes.clone();
        while let Some(index) = stack.pop() {
            let Some(node) = root.nodes.get(index.value()) else { continue };
            if node.mesh.is_some() {
                return true;
            } else if !std::mem::replace(&mut seen[index.value()], true) {
                stack.extend(node.children.iter().flatten());
            }
        }
        false
    })
}

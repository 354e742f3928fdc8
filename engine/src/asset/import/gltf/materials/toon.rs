//! VRM's toon and unlit materials, whose shaders do not read vertex colours.
//!
//! Avatars keep masks for other shaders there, or plain black, and glTF would multiply that into the base colour.

use gltf::json::Root;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::asset::import::error::Result;
use crate::asset::import::gltf::document::extension;

/// What the names of VRM 0.x's own shaders start with. A plain glTF material has `VRM_USE_GLTFSHADER`.
const VRM_SHADERS: &str = "VRM/";

/// For each material, whether it ignores vertex colours.
pub(super) fn ignore_vertex_colors(root: &Root) -> Result<Vec<bool>> {
    // VRM 0.x lists the materials again, in the same order. Version 1.0 marks each one itself.
    let vrm = extension::<Value>(&root.extensions, "VRM")?.unwrap_or_default();
    let ignores = |(index, material): (usize, &gltf::json::Material)| {
        let shader = vrm["materialProperties"][index]["shader"].as_str().unwrap_or_default();
        let mtoon = extension::<IgnoredAny>(&material.extensions, "VRMC_materials_mtoon")?;
        Ok(shader.starts_with(VRM_SHADERS) || mtoon.is_some())
    };
    root.materials.iter().enumerate().map(ignores).collect()
}

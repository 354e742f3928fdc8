//! VRM's toon and unlit materials, whose shaders do not read vertex colours.
//!
//! Avatars keep masks for other shaders there, or plain black, and glTF would multiply that into the base colour.

use gltf::json::Root;
use serde::de::IgnoredAny;

use crate::asset::import::error::Result;
use crate::asset::import::gltf::document::extension;
use crate::asset::import::gltf::vrm::Vrm;

/// What the names of VRM 0.x's own shaders start with. A plain glTF material has `VRM_USE_GLTFSHADER`.
const VRM_SHADERS: &str = "VRM/";

/// For each material, whether it ignores vertex colours.
pub(super) fn ignore_vertex_colors(root: &Root, vrm: &Vrm) -> Result<Vec<bool>> {
    let mut ignores = Vec::with_capacity(root.materials.len());
    for (index, material) in root.materials.iter().enumerate() {
        // VRM 1.0 marks the material itself.
        let is_mtoon = extension::<IgnoredAny>(&material.extensions, "VRMC_materials_mtoon")?.is_some();
        ignores.push(is_mtoon || vrm.shader(index).is_some_and(|shader| shader.starts_with(VRM_SHADERS)));
    }
    Ok(ignores)
}

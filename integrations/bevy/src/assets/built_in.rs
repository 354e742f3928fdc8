//! The paths of assets that are inside the program, for `AssetServer::load`.

use std::path::{Path, PathBuf};

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::prelude::*;

/// A [`CrowdModel`](crate::CrowdModel) of one adult, 1.75 m tall, with the clips `Idle`, `Walk`, `Run`, `Sprint`, `Jump` and
/// `Wave`. Its clothes take a tint.
pub const CHARACTER: &str = "embedded://bevy_throng/character.glb";
/// A [`CrowdModel`](crate::CrowdModel) with the same clips and a wardrobe: the bodies, clothes and hair of a street crowd.
pub const POPULATION: &str = "embedded://bevy_throng/population.toml";
/// A [`CrowdGraph`](crate::CrowdGraph) for either, which stands, walks or runs as the character is steered.
pub const LOCOMOTION: &str = "embedded://bevy_throng/locomotion.graph.toml";

pub(super) fn embed(app: &App) {
    let registry = app.world().resource::<EmbeddedAssetRegistry>();
    let named = [
        ("character.glb", throng_assets::CHARACTER_GLB),
        ("population.toml", throng_assets::POPULATION_WARDROBE.as_bytes()),
        ("locomotion.graph.toml", include_bytes!("locomotion.graph.toml")),
    ];
    for &(name, bytes) in named.iter().chain(throng_assets::POPULATION_FILES) {
        registry.insert_asset(PathBuf::new(), &Path::new("bevy_throng").join(name), bytes);
    }
}

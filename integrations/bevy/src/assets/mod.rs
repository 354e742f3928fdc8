//! Models, wardrobes, graphs and levels as Bevy's assets.
//!
//! A loader is chosen by the type of the handle. None claims `glb`, `gltf` or `toml`, which would take them from other loaders.

pub mod built_in;
mod graph;
mod import;
mod level;
mod model;

use bevy::prelude::*;
pub use graph::CrowdGraph;
pub use import::LoadError;
pub use level::{CrowdLevel, LevelSettings};
pub use model::CrowdModel;
use throng::Preparer;

pub(crate) fn register(app: &mut App, preparer: &Preparer) {
    app.init_asset::<CrowdModel>()
        .init_asset::<CrowdGraph>()
        .init_asset::<CrowdLevel>()
        .register_asset_loader(model::ModelLoader(preparer.clone()))
        .register_asset_loader(graph::GraphLoader)
        .register_asset_loader(level::LevelLoader(preparer.clone()));
    built_in::embed(app);
}

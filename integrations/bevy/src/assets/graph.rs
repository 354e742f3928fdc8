//! Animation graphs.

use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::prelude::*;
use throng::graph::GraphDesc;

use super::import::LoadError;

/// An animation graph, from a TOML file or from code. It is checked against the model of each crowd that uses it.
#[derive(Asset, Clone, Debug, Deref, TypePath)]
pub struct CrowdGraph(pub GraphDesc);

#[derive(TypePath)]
pub(super) struct GraphLoader;

impl AssetLoader for GraphLoader {
    type Asset = CrowdGraph;
    type Settings = ();
    type Error = LoadError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<CrowdGraph, LoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(CrowdGraph(GraphDesc::from_toml(&throng::text::decode(&bytes))?))
    }

    fn extensions(&self) -> &[&str] {
        &["graph.toml"]
    }
}

//! Models and wardrobes.

use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::prelude::*;
use throng::{PreparedModel, Preparer};

use super::import::{LoadError, import};

/// A character with its clips and LODs: any model file that Throng reads, a wardrobe, or a prepared `.throng` file.
#[derive(Asset, Clone, Debug, Deref, TypePath)]
pub struct CrowdModel(pub PreparedModel);

#[derive(TypePath)]
pub(super) struct ModelLoader(pub Preparer);

impl AssetLoader for ModelLoader {
    type Asset = CrowdModel;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<CrowdModel, LoadError> {
        let preparer = self.0.clone();
        import(reader, context, move |model| Ok(CrowdModel(preparer.prepare(&model)?))).await
    }

    fn extensions(&self) -> &[&str] {
        &["throng", "wardrobe.toml"]
    }
}

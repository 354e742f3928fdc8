//! Imports a model on a thread of its own, with the files that it names read through the asset server.

use std::io;
use std::path::Path;

use bevy::asset::io::Reader;
use bevy::asset::{AssetPath, LoadContext};
use throng::Model;
use throng::import::Importer;

/// Why an asset was not loaded or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Its bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not a model that Throng can read.
    #[error(transparent)]
    Import(#[from] throng::import::ImportError),
    /// Its LODs could not be made.
    #[error(transparent)]
    Prepare(#[from] throng::PrepareError),
    /// It is not a graph.
    #[error(transparent)]
    Graph(#[from] throng::graph::GraphError),
    /// It does not make a level.
    #[error(transparent)]
    Level(#[from] throng::navigation::LevelError),
    /// One of Bevy's meshes does not make a part of a level.
    #[error("mesh {index} of the level: {cause}")]
    Mesh {
        /// Its place among the meshes, from 0.
        index: usize,
        /// What is wrong with it.
        cause: String,
    },
}

/// Imports the asset that is being loaded, and gives the model to `finish`. Those two take seconds and are not asynchronous, so
/// they would hold up one of Bevy's few threads for reading.
pub(super) async fn import<T: Send + 'static>(
    reader: &mut dyn Reader,
    context: &mut LoadContext<'_>,
    finish: impl FnOnce(Model) -> Result<T, LoadError> + Send + 'static,
) -> Result<T, LoadError> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    let name = context.path().to_string();
    let (ask, requests) = async_channel::bounded::<String>(1);
    let (answer, files) = async_channel::bounded(1);
    let (deliver, result) = async_channel::bounded(1);
    std::thread::Builder::new().name("throng import".to_owned()).spawn(move || {
        let resolver = move |file: &str| {
            ask.send_blocking(file.to_owned()).map_err(io::Error::other)?;
            files.recv_blocking().map_err(io::Error::other)?
        };
        let model = Importer::new().load_bytes(&name, &bytes, resolver);
        // Nobody is waiting if the load has been dropped.
        deliver.send_blocking(model.map_err(LoadError::from).and_then(finish)).ok();
    })?;
    // The requests end when the importer drops its resolver.
    while let Ok(file) = requests.recv().await {
        answer.send(read_side_file(context, &file).await).await.ok();
    }
    result.recv().await.map_err(|_| io::Error::other("the importer stopped without a result"))?
}

/// Reading it through the context makes a change to it reload the asset.
async fn read_side_file(context: &mut LoadContext<'_>, file: &str) -> io::Result<Vec<u8>> {
    let path = context.path().resolve_embed(&AssetPath::from_path(Path::new(file)));
    if path.is_unapproved() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "lies outside the folder of assets"));
    }
    context.read_asset_bytes(path).await.map_err(io::Error::other)
}

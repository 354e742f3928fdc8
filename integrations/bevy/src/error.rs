//! What can go wrong, as messages and in the log.

use std::collections::HashSet;

use bevy::prelude::*;

/// Something that the plugin could not do. The application goes on. Each is also logged, once.
#[derive(Clone, Debug, Message, thiserror::Error)]
#[non_exhaustive]
pub enum ThrongError {
    /// The device was made before the plugin could ask for its features.
    #[error(
        "no crowd will be drawn: add ThrongPlugin before DefaultPlugins, as in `add_plugins((ThrongPlugin::default(), DefaultPlugins))`"
    )]
    PluginOrder,
    /// The application made the device itself.
    #[error(
        "no crowd will be drawn: the device lacks Throng's features; let Bevy make it, with `RenderCreation::Automatic`"
    )]
    ManualDevice,
    /// The device is not Vulkan's, or lacks something.
    #[error("no crowd will be drawn: {0}")]
    Device(throng_wgpu::Error),
    /// A frame or a view was not drawn. The next one is tried as usual.
    #[error("the crowd was not drawn: {0}")]
    Frame(throng_wgpu::Error),
    /// The scene refused the [`ActiveLevel`](crate::ActiveLevel).
    #[error("the level was not set: {0}")]
    Level(throng::SceneError),
    /// A crowd, a character, a joint, a light or a camera asks for something that cannot be.
    #[error("entity {entity}: {cause}")]
    Entity {
        /// The entity in the main world.
        entity: Entity,
        /// What is wrong with it.
        cause: String,
    },
}

impl ThrongError {
    pub(crate) fn of(entity: Entity, cause: impl ToString) -> Self {
        Self::Entity { entity, cause: cause.to_string() }
    }
}

/// After so many different errors, the earlier ones may be logged again.
const MOST_REMEMBERED: usize = 1024;

pub(crate) fn log_errors(mut errors: MessageReader<ThrongError>, mut logged: Local<HashSet<String>>) {
    for error in errors.read() {
        if logged.len() == MOST_REMEMBERED {
            logged.clear();
        }
        if logged.insert(error.to_string()) {
            error!("{error}");
        }
    }
}

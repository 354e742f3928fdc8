//! Gives the scene the level that the application has chosen.

use bevy::prelude::*;

use crate::assets::CrowdLevel;
use crate::error::ThrongError;
use crate::scene::ThrongScene;
use crate::spawning::modified;

/// The level whose floors and walls hold every steered character. Remove the resource to have none.
///
/// Crowds wait for it to load. A new or reloaded level has none of the old one's groups and destinations, so every crowd is
/// then spawned afresh, and gets its [`CrowdMembers`](crate::CrowdMembers) again.
#[derive(Clone, Debug, Resource)]
pub struct ActiveLevel(pub Handle<CrowdLevel>);

#[derive(Default, Resource)]
pub(crate) struct LevelState {
    /// The asset that the scene was last given.
    installed: Option<AssetId<CrowdLevel>>,
    pub is_loading: bool,
    /// Whether the scene got a level in this frame.
    pub is_new: bool,
}

pub(crate) fn install_level(
    active: Option<Res<ActiveLevel>>,
    levels: Res<Assets<CrowdLevel>>,
    mut events: MessageReader<AssetEvent<CrowdLevel>>,
    mut state: ResMut<LevelState>,
    mut scene: ResMut<ThrongScene>,
    mut errors: MessageWriter<ThrongError>,
) {
    let reloaded = modified(&mut events);
    let wanted = active.map(|active| active.0.id());
    let level = wanted.and_then(|id| levels.get(id));
    let is_outdated = state.installed != wanted || wanted.is_some_and(|id| reloaded.contains(&id));
    state.is_loading = is_outdated && wanted.is_some() && level.is_none();
    state.is_new = false;
    if is_outdated && !state.is_loading {
        state.installed = wanted;
        match scene.set_level(level.map(|level| &level.0)) {
            Ok(()) => state.is_new = level.is_some(),
            Err(cause) => _ = errors.write(ThrongError::Level(cause)),
        }
    }
}

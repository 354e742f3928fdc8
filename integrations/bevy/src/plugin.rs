//! The plugin, with the order of its systems.

use bevy::camera::visibility::VisibilitySystems;
use bevy::picking::PickingSystems;
use bevy::picking::backend::{PointerHits, ray::RayMap};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use throng::Preparer;

use crate::error::{ThrongError, log_errors};
use crate::scene::{Owners, ThrongScene, ThrongSettings, ThrongStats, advance_clock};
use crate::{assets, cameras, character, diagnostics, events, joint, level, lights, picking, render, spawning};

/// Draws Throng's crowds through every 3D camera. Add it **before** `DefaultPlugins`, since it has a say in how the device is
/// made.
///
/// Its assets can then be loaded from `Startup` on. To load them while other plugins are built, put it among Bevy's instead:
/// `DefaultPlugins.build().add_before::<RenderPlugin>(ThrongPlugin::default())`.
#[derive(Debug, Default)]
pub struct ThrongPlugin {
    /// Prepares the models and levels that are loaded. Give it a [cache](Preparer::cache) to skip that work in later runs.
    pub preparer: Preparer,
}

/// The plugin's systems, to order your own by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
pub enum ThrongSystems {
    /// In `PreUpdate`: writes [`CrowdEvent`](crate::CrowdEvent)s and diagnostics.
    Receive,
    /// In `PostUpdate`, before transforms are propagated: spawns crowds, advances the clock, and moves characters and the
    /// entities that follow them.
    Update,
}

impl Plugin for ThrongPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<ThrongScene>()
            .init_resource::<ThrongSettings>()
            .init_resource::<ThrongStats>()
            .init_resource::<Owners>()
            .init_resource::<cameras::CrowdLayers>()
            .init_resource::<cameras::FirstCamera>()
            .init_resource::<level::LevelState>()
            .init_resource::<lights::ShadowedLights>()
            .add_message::<events::CrowdEvent>()
            .add_message::<ThrongError>();
        if app.is_plugin_added::<AssetPlugin>() {
            assets::register(app, &self.preparer);
        }
        if app.is_plugin_added::<RenderPlugin>() {
            app.insert_resource(render::AddedTooLate);
        } else {
            render::ask_for_features(app);
        }
    }

    /// The rest needs Bevy's own plugins, which are built after this one.
    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<assets::CrowdModel>>() {
            assets::register(app, &self.preparer);
        }
        diagnostics::register(app);
        render::register(app);
        let update = (
            level::install_level,
            spawning::despawn_crowds,
            spawning::spawn_crowds,
            advance_clock,
            character::link_characters,
            joint::follow_joints,
        );
        app.add_systems(PreUpdate, (events::write_events, diagnostics::measure).in_set(ThrongSystems::Receive))
            .add_systems(PostUpdate, update.chain().in_set(ThrongSystems::Update).before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                (spawning::hide_crowds, character::hide_characters)
                    .chain()
                    .after(ThrongSystems::Update)
                    .after(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(Last, (cameras::find_first_camera, lights::copy_lights, log_errors).chain());
        if app.world().contains_resource::<RayMap>() && app.world().contains_resource::<Messages<PointerHits>>() {
            app.add_systems(PreUpdate, picking::pick_characters.in_set(PickingSystems::Backend));
        }
    }
}

//! The render world's part. A frame of Throng's is spread over one of Bevy's:
//!
//! | When | Throng | In |
//! |---|---|---|
//! | Extraction | Uploads the scene's changes and simulates it | `frame.rs` |
//! | For each camera, after Bevy's shadow passes | Casts into those maps | `shadows.rs` |
//! | For each camera, after Bevy's opaque pass | Composes the crowd, under Bevy's lighting | `compose.rs` |
//! | After Bevy has submitted | Finishes | `frame.rs` |

mod compose;
mod device;
mod frame;
mod layer;
mod layer_pipeline;
mod lighting;
mod shadows;
mod views;

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::{LATE_SHADOW_PASS, main_transmissive_pass_3d, per_view_shadow_pass};
use bevy::prelude::*;
use bevy::render::renderer::{RenderGraph, RenderGraphSystems};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
pub(crate) use device::{AddedTooLate, ask_for_features};

pub(crate) fn register(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    layer::register(app);
    let too_late = app.world_mut().remove_resource::<AddedTooLate>();
    let render_app = app.sub_app_mut(RenderApp);
    if let Some(too_late) = too_late {
        render_app.insert_resource(too_late);
    }
    let cast = shadows::cast_shadows.after(per_view_shadow_pass::<LATE_SHADOW_PASS>).before(Core3dSystems::MainPass);
    let compose = compose::compose
        .in_set(Core3dSystems::MainPass)
        .after(main_opaque_pass_3d)
        .before(main_transmissive_pass_3d)
        .before(main_transparent_pass_3d);
    let prepare = (
        views::make_depth_sampleable.in_set(RenderSystems::PrepareViews),
        (views::prepare_views, layer::prepare_layers).chain().in_set(RenderSystems::PrepareResources),
    );
    render_app
        .init_resource::<frame::Frame>()
        .init_resource::<lighting::EnvironmentMaps>()
        .add_systems(RenderStartup, device::make_renderer)
        .add_systems(ExtractSchedule, (frame::simulate, lighting::extract_environment_maps))
        .add_systems(Render, prepare)
        .add_systems(Core3d, (cast, compose))
        .add_systems(RenderGraph, frame::finish.in_set(RenderGraphSystems::Finish));
}

//! Makes the app, and runs it frame by frame.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::app::{PluginsState, TaskPoolOptions};
use bevy::gltf::{GltfPlugin, GltfSkinnedMeshBoundsPolicy};
use bevy::light::{DirectionalLightShadowMap, cluster::GlobalClusterSettings};
use bevy::log::{Level, LogPlugin};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{Backends, InstanceFlags, RenderCreation, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::ExitCondition;

use crate::Outcome;
use crate::options::Options;
use crate::timing::{Span, begin, instrument_main_world, instrument_render_world, lock, millis, observed};

const SETUP_TIMEOUT: Duration = Duration::from_secs(600);

pub fn build_app(o: &Options) -> Outcome<App> {
    let mut pools = TaskPoolOptions::default();
    let mut gltf = GltfPlugin::default();
    if !o.stock {
        // By default up to half of the cores go to pools that are idle here.
        pools.compute.min_threads = bevy::tasks::available_parallelism();
        gltf.skinned_mesh_bounds_policy = GltfSkinnedMeshBoundsPolicy::BindPose;
    }
    let folder = o.model.parent().unwrap_or(Path::new("."));
    let mut plugins = DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options: pools })
        .set(gltf)
        .set(LogPlugin { level: Level::WARN, ..default() })
        .set(AssetPlugin { file_path: folder.to_string_lossy().into_owned(), ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin {
            render_creation: RenderCreation::Automatic(Box::new(WgpuSettings {
                backends: Some(Backends::VULKAN),
                instance_flags: InstanceFlags::empty(),
                ..default()
            })),
            synchronous_pipeline_compilation: true,
            ..default()
        });
    if !o.pipelined {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }
    #[cfg(feature = "hanabi")]
    let plugins = plugins.disable::<bevy::winit::WinitPlugin>();

    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(DirectionalLightShadowMap { size: 2048 });
    if o.deferred {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    if o.baked {
        app.add_plugins(crate::baked::plugin);
    }
    #[cfg(feature = "hanabi")]
    if o.particles.is_some() {
        app.add_plugins(bevy_hanabi::HanabiPlugin);
    }
    instrument_main_world(&mut app);
    instrument_render_world(app.sub_app_mut(RenderApp), o.pipelined);

    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    if !o.stock && !o.baked {
        // Every hierarchy moves in every frame.
        app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    if !o.stock {
        // There are no local lights to cluster.
        app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    }
    Ok(app)
}

/// Runs one frame and returns its wall time in milliseconds.
pub fn step(app: &mut App) -> Outcome<f64> {
    let started = Instant::now();
    begin(Span::Main);
    app.update();
    match app.should_exit() {
        None => Ok(millis(started)),
        Some(_) => Err("Bevy stopped the app; its log says why".into()),
    }
}

/// Runs frames until `check` has a result.
pub fn step_until<T>(app: &mut App, goal: &str, mut check: impl FnMut(&mut World) -> Outcome<Option<T>>) -> Outcome<T> {
    let started = Instant::now();
    while started.elapsed() < SETUP_TIMEOUT {
        step(app)?;
        if let Some(result) = check(app.world_mut())? {
            return Ok(result);
        }
    }
    Err(format!("timed out waiting for {goal}").into())
}

pub fn settle_pipelines(app: &mut App, frames: u32) -> Outcome<()> {
    observed(|o| o.settled_frames = 0);
    step_until(app, "pipelines", |_| Ok(observed(|o| o.settled_frames >= frames).then_some(())))
}

/// Reads back the next `count` frames.
pub fn capture(app: &mut App, target: &Handle<Image>, count: usize) -> Outcome<Vec<Image>> {
    let images = Arc::new(Mutex::new(Vec::new()));
    for _ in 0..count {
        let images = images.clone();
        app.world_mut()
            .spawn(Screenshot::image(target.clone()))
            .observe(move |shot: On<ScreenshotCaptured>| lock(&images).push(shot.image.clone()));
        step(app)?;
    }
    step_until(app, "a read-back", |_| {
        let mut images = lock(&images);
        Ok((images.len() == count).then(|| std::mem::take(&mut *images)))
    })
}

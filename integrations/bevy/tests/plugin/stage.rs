//! A Bevy app without a window, which a test steps frame by frame.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::diagnostic::FrameCount;
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_throng::prelude::*;
use bevy_throng::throng::Preparer;
use bevy_throng::{CrowdLayers, ThrongError};
use tempfile::TempDir;

use crate::picture::Picture;
use crate::validation;

pub const SIZE: UVec2 = UVec2::new(160, 120);
/// The time that passes in each frame.
pub const STEP: Duration = Duration::from_millis(50);
const PATIENCE: Duration = Duration::from_secs(300);

/// Marks what a test has spawned.
#[derive(Component)]
struct Prop;

pub struct Stage {
    pub app: App,
    pub target: Handle<Image>,
    /// The messages since the test began.
    pub events: Vec<CrowdEvent>,
    pub errors: Vec<ThrongError>,
    /// The folder of assets.
    folder: TempDir,
    progress: Arc<Progress>,
    /// Keeps the built-in character loaded between tests.
    character: Option<Handle<CrowdModel>>,
}

/// How far the render thread has come.
#[derive(Default)]
struct Progress {
    frames: AtomicU32,
    /// For how many frames no pipeline has been waiting for its shaders.
    settled_frames: AtomicU32,
}

pub fn plugin() -> ThrongPlugin {
    ThrongPlugin { preparer: Preparer::new().cache(concat!(env!("CARGO_TARGET_TMPDIR"), "/prepared"), 1 << 28) }
}

impl Stage {
    /// `add_plugins` gets Bevy's default plugins, without a window.
    pub fn new(add_plugins: impl FnOnce(&mut App, PluginGroupBuilder)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file_path = folder.path().canonicalize().unwrap().to_str().unwrap().to_owned();
        let wgpu = WgpuSettings { instance_flags: InstanceFlags::VALIDATION, ..default() };
        let bevy = DefaultPlugins
            .set(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() })
            .set(RenderPlugin { render_creation: wgpu.into(), synchronous_pipeline_compilation: true, ..default() })
            .disable::<LogPlugin>()
            .disable::<WinitPlugin>();
        let mut app = App::new();
        validation::send_messages_to_the_log(&mut app);
        add_plugins(&mut app, bevy);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .insert_resource(DirectionalLightShadowMap { size: 512 })
            .insert_resource(PointLightShadowMap { size: 256 });
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let watch = move |cache: Res<PipelineCache>| {
            match cache.waiting_pipelines().next() {
                Some(_) => shared.settled_frames.store(0, Ordering::SeqCst),
                None => _ = shared.settled_frames.fetch_add(1, Ordering::SeqCst),
            }
            shared.frames.fetch_add(1, Ordering::SeqCst);
        };
        app.sub_app_mut(RenderApp).add_systems(Render, watch.in_set(RenderSystems::Cleanup));
        crate::motion::watch_motion(&mut app);
        app.finish();
        app.cleanup();
        validation::assert_hazards_are_noticed(app.world());
        let (target, character) = (Handle::default(), None);
        let mut stage = Self { app, target, events: Vec::new(), errors: Vec::new(), folder, progress, character };
        stage.target = stage.new_target(SIZE);
        stage
    }

    /// Leaves a black world without light.
    pub fn reset(&mut self) {
        let world = self.world();
        for entity in Vec::from_iter(world.query_filtered::<Entity, With<Prop>>().iter(world)) {
            world.try_despawn(entity).ok();
        }
        world.remove_resource::<ActiveLevel>();
        world.insert_resource(ClearColor(Color::BLACK));
        world.insert_resource(GlobalAmbientLight::NONE);
        world.insert_resource(CrowdLayers::default());
        world.resource_mut::<Time<Virtual>>().unpause();
        world.resource_mut::<Time<Virtual>>().set_relative_speed(1.0);
        self.target = self.new_target(SIZE);
        self.run(3);
        self.events.clear();
        self.errors.clear();
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn scene(&mut self) -> Mut<'_, ThrongScene> {
        self.world().resource_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn((Prop, bundle)).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn new_target(&mut self, size: UVec2) -> Handle<Image> {
        self.world().add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None))
    }

    /// One of Bevy's default cameras, which draws to the stage's target.
    pub fn camera(&mut self, eye: Vec3, target: Vec3) -> Entity {
        let place = Transform::from_translation(eye).looking_at(target, Vec3::Y);
        self.spawn((Camera3d::default(), RenderTarget::from(self.target.clone()), place))
    }

    /// Replaces an asset's file at once, so that no load sees half of it.
    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        let draft = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&draft, contents).unwrap();
        draft.persist(self.folder.path().join(file)).unwrap();
    }

    pub fn load<A: Asset>(&mut self, path: &'static str) -> Handle<A> {
        self.world().load_asset(path)
    }

    pub fn built_in_character(&mut self) -> Handle<CrowdModel> {
        let character = self.load(built_in::CHARACTER);
        self.character.insert(character).clone()
    }

    /// Spawns a crowd, and waits for its characters.
    pub fn crowd(&mut self, crowd: Crowd) -> Entity {
        let entity = self.spawn(crowd);
        self.run_until("a crowd", |stage| {
            assert!(stage.errors.is_empty(), "{:?}", stage.errors);
            validation::assert_no_complaints();
            stage.world().get::<CrowdMembers>(entity).is_some()
        });
        entity
    }

    pub fn members(&mut self, crowd: Entity) -> Vec<bevy_throng::throng::CharacterId> {
        self.world().get::<CrowdMembers>(crowd).unwrap().characters().to_vec()
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
            assert!(self.app.should_exit().is_none(), "Bevy has stopped");
            let world = self.app.world_mut();
            // Without a window, nothing else keeps the host from running ahead of the device.
            world.resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
            self.events.extend(world.resource_mut::<Messages<CrowdEvent>>().drain());
            let errors = world.resource::<Messages<ThrongError>>();
            self.errors.extend(errors.get_cursor().read(errors).cloned());
        }
    }

    /// Waits for the last frame, since the process may end now, and a driver does not survive that in the middle of one.
    pub fn come_to_rest(&mut self) {
        let (begun, started) = (self.world().resource::<FrameCount>().0, Instant::now());
        while self.progress.frames.load(Ordering::SeqCst) < begun && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    }

    pub fn run_until(&mut self, goal: &str, mut is_reached: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_reached(self) {
            assert!(started.elapsed() < PATIENCE, "timed out waiting for {goal}");
            self.run(1);
        }
    }

    /// The stage's target, once Bevy has all its pipelines. It is also saved in Cargo's temporary folder.
    pub fn picture(&mut self, name: &str) -> Picture {
        self.picture_of(&self.target.clone(), name)
    }

    pub fn picture_of(&mut self, target: &Handle<Image>, name: &str) -> Picture {
        self.run(3);
        self.run_until("pipelines", |stage| stage.progress.settled_frames.load(Ordering::SeqCst) >= 3);
        let taken = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&taken);
        let keep = move |shot: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(shot.image.clone());
        self.world().spawn(Screenshot::image(target.clone())).observe(keep);
        self.run_until("a screenshot", |_| taken.lock().unwrap().is_some());
        let image = taken.lock().unwrap().take().unwrap();
        let file = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        image.clone().try_into_dynamic().unwrap().save(file).unwrap();
        Picture(image)
    }

    /// Waits for an error that has these words, and checks that it is logged once.
    pub fn expect_error(&mut self, words: &str) {
        self.run_until(words, |stage| !stage.errors.is_empty());
        self.run(3);
        let message = self.errors[0].to_string();
        assert!(message.contains(words), "{message}");
        let logged = validation::take_complaints();
        assert!(logged.len() == 1 && logged[0].contains(&message), "{logged:?}");
        self.errors.clear();
    }
}

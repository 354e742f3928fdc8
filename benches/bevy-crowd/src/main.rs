//! Times Bevy on a grid of skinned, animated characters, without a window.
//! The scene and the output fields are defined in README.md.

use std::{
    any::TypeId,
    error::Error,
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use bevy::{
    app::{AnimationSystems, MainScheduleOrder, PluginsState, TaskPoolOptions},
    asset::RecursiveDependencyLoadState,
    camera::{
        RenderTarget,
        visibility::{CascadesVisibleEntities, VisibilitySystems, VisibleEntities},
    },
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    ecs::schedule::ScheduleLabel,
    gltf::{GltfLoaderSettings, GltfPlugin, GltfSkinnedMeshBoundsPolicy},
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster, cluster::GlobalClusterSettings},
    log::{Level, LogPlugin},
    pbr::DefaultOpaqueRendererMethod,
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderScheduleOrder, RenderSystems,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{CachedPipelineState, PipelineCache, PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems},
        settings::{Backends, InstanceFlags, RenderCreation, WgpuSettings},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    tasks::ComputeTaskPool,
    time::TimeUpdateStrategy,
    transform::systems::StaticTransformOptimizations,
    window::ExitCondition,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const LONGEST_SIDE_M: f32 = 1.8;
const SPACING_M: f32 = 2.0;
const PHASE_STEP: f64 = 0.618_033_988_75;
const SETUP_TIMEOUT: Duration = Duration::from_secs(600);

const USAGE: &str = "usage: bevy-crowd --model FILE.glb [--clip INDEX] [--count N] [--scale S] \
[--camera overview|street] [--size WxH] [--shadows] [--deferred] [--frames F] [--warmup K] \
[--pipelined] [--stock] [--screenshot FILE.png]";

struct Options {
    model: PathBuf,
    clip: usize,
    count: u32,
    scale: Option<f32>,
    street: bool,
    size: UVec2,
    shadows: bool,
    deferred: bool,
    frames: usize,
    warmup: usize,
    pipelined: bool,
    stock: bool,
    screenshot: Option<PathBuf>,
}

impl Options {
    fn from_command_line() -> Outcome<Self> {
        let mut o = Self {
            model: PathBuf::new(),
            clip: 0,
            count: 1000,
            scale: None,
            street: false,
            size: UVec2::new(1280, 720),
            shadows: false,
            deferred: false,
            frames: 30,
            warmup: 5,
            pipelined: false,
            stock: false,
            screenshot: None,
        };
        let mut words = std::env::args().skip(1);
        while let Some(flag) = words.next() {
            let mut apply = || -> Outcome<()> {
                let mut value = || words.next().ok_or("needs a value");
                match flag.as_str() {
                    "--model" => o.model = std::fs::canonicalize(value()?)?,
                    "--clip" => o.clip = value()?.parse()?,
                    "--count" => o.count = value()?.parse()?,
                    "--scale" => o.scale = Some(value()?.parse()?),
                    "--camera" => match value()?.as_str() {
                        "overview" => o.street = false,
                        "street" => o.street = true,
                        _ => return Err("expected overview or street".into()),
                    },
                    "--size" => {
                        let text = value()?;
                        let (w, h) = text.split_once('x').ok_or("expected WxH")?;
                        o.size = UVec2::new(w.parse()?, h.parse()?);
                    }
                    "--shadows" => o.shadows = true,
                    "--deferred" => o.deferred = true,
                    "--frames" => o.frames = value()?.parse()?,
                    "--warmup" => o.warmup = value()?.parse()?,
                    "--pipelined" => o.pipelined = true,
                    "--stock" => o.stock = true,
                    "--screenshot" => o.screenshot = Some(value()?.into()),
                    _ => return Err("unknown flag".into()),
                }
                Ok(())
            };
            apply().map_err(|e| format!("{flag}: {e}\n{USAGE}"))?;
        }
        if !o.model.is_file() {
            return Err(format!("--model must name a file\n{USAGE}").into());
        }
        if o.count == 0 || o.frames == 0 || o.size.min_element() == 0 {
            return Err("--count, --frames and --size must be at least 1".into());
        }
        if o.scale.is_some_and(|s| !(s.is_finite() && s > 0.0)) {
            return Err("--scale must be a positive number".into());
        }
        Ok(o)
    }

    /// Characters along one edge of the grid.
    fn side(&self) -> u32 {
        f64::from(self.count).sqrt().ceil() as u32
    }
}

/// The parts of a frame that are timed.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    Main,
    Animation,
    Transforms,
    Visibility,
    Extract,
    Prepare,
    Encode,
    Submit,
    DeviceWait,
}

/// What the main thread and the render world report to the driver loop.
#[derive(Default)]
struct Observed {
    open: Vec<(Span, Instant)>,
    closed_ms: Vec<(Span, f64)>,
    /// Consecutive rendered frames that added no pipeline and had every one compiled.
    settled_frames: u32,
    pipelines: usize,
    gpu_preprocessing: &'static str,
}

static OBSERVED: Mutex<Option<Observed>> = Mutex::new(None);

fn observed<T>(f: impl FnOnce(&mut Observed) -> T) -> T {
    f(lock(&OBSERVED).get_or_insert_default())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("another thread panicked")
}

fn begin(span: Span) {
    observed(|o| o.open.push((span, Instant::now())));
}

fn end(span: Span) {
    observed(|o| {
        if let Some(at) = o.open.iter().position(|(s, _)| *s == span) {
            let (_, started) = o.open.swap_remove(at);
            o.closed_ms.push((span, millis(started)));
        }
    });
}

fn millis(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Extra schedules that bracket Bevy's own.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Edge {
    AfterMain,
    BeforeRender,
    AfterRender,
}

fn instrument_main_world(app: &mut App) {
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_after(Last, Edge::AfterMain);
    app.add_systems(Edge::AfterMain, || end(Span::Main));
    app.add_systems(
        PostUpdate,
        (
            (|| begin(Span::Animation)).before(AnimationSystems),
            (|| {
                end(Span::Animation);
                begin(Span::Transforms);
            })
            .after(AnimationSystems)
            .before(TransformSystems::Propagate),
            (|| {
                end(Span::Transforms);
                begin(Span::Visibility);
            })
            .after(TransformSystems::Propagate)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate),
            (|| end(Span::Visibility)).after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
        ),
    );
}

fn wait_for_device(device: &RenderDevice) {
    begin(Span::DeviceWait);
    device.poll(PollType::wait_indefinitely()).expect("waiting for the device failed");
    end(Span::DeviceWait);
}

fn watch_pipelines(cache: Res<PipelineCache>, support: Res<GpuPreprocessingSupport>) {
    let total = cache.pipelines().count();
    let compiled = cache.pipelines().all(|p| matches!(p.state, CachedPipelineState::Ok(_)));
    observed(|o| {
        o.settled_frames = if compiled && total == o.pipelines { o.settled_frames + 1 } else { 0 };
        o.pipelines = total;
        o.gpu_preprocessing = match support.max_supported_mode {
            GpuPreprocessingMode::None => "none",
            GpuPreprocessingMode::PreprocessingOnly => "preprocessing",
            GpuPreprocessingMode::Culling => "culling",
        };
    });
}

fn instrument_render_world(render: &mut SubApp, pipelined: bool) {
    let mut extract = render.take_extract().expect("Bevy sets an extract step");
    render.set_extract(move |main, render| {
        begin(Span::Extract);
        extract(main, render);
        end(Span::Extract);
    });

    let mut order = render.world_mut().resource_mut::<RenderScheduleOrder>();
    order.insert_before(Render, Edge::BeforeRender);
    order.insert_after(Render, Edge::AfterRender);
    render.add_systems(Edge::BeforeRender, || begin(Span::Prepare));

    // A pipelined frame waits for its predecessor as late as it can, so the device overlaps the
    // host. A serial frame waits for itself, so the device is idle while the host is timed.
    render.add_systems(
        Render,
        (move |device: Res<RenderDevice>| {
            end(Span::Prepare);
            if pipelined {
                wait_for_device(&device);
            }
            begin(Span::Encode);
        })
        .after(RenderSystems::Prepare)
        .before(RenderSystems::Render),
    );
    render.add_systems(
        RenderGraph,
        (|| {
            end(Span::Encode);
            begin(Span::Submit);
        })
        .after(RenderGraphSystems::Render)
        .before(RenderGraphSystems::Submit),
    );
    render.add_systems(
        Edge::AfterRender,
        (
            move |device: Res<RenderDevice>| {
                end(Span::Submit);
                if !pipelined {
                    wait_for_device(&device);
                }
            },
            watch_pipelines,
        ),
    );
}

fn build_app(o: &Options) -> Outcome<App> {
    let mut pools = TaskPoolOptions::default();
    let mut gltf = GltfPlugin::default();
    if !o.stock {
        // By default up to half of the cores go to pools that are idle here.
        pools.compute.min_threads = bevy::tasks::available_parallelism();
        gltf.skinned_mesh_bounds_policy = GltfSkinnedMeshBoundsPolicy::BindPose;
    }
    let folder = o.model.parent().ok_or("the model has no folder")?;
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

    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(DirectionalLightShadowMap { size: 2048 });
    if o.deferred {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    instrument_main_world(&mut app);
    instrument_render_world(app.sub_app_mut(RenderApp), o.pipelined);

    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    if !o.stock {
        // Every hierarchy moves in every frame, and there are no local lights to cluster.
        app.insert_resource(StaticTransformOptimizations::Disabled);
        app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    }
    Ok(app)
}

/// Runs one frame and returns its wall time in milliseconds.
fn step(app: &mut App) -> Outcome<f64> {
    let started = Instant::now();
    begin(Span::Main);
    app.update();
    match app.should_exit() {
        None => Ok(millis(started)),
        Some(_) => Err("Bevy stopped the app; its log says why".into()),
    }
}

/// Runs frames until `check` has a result.
fn step_until<T>(app: &mut App, goal: &str, mut check: impl FnMut(&mut World) -> Outcome<Option<T>>) -> Outcome<T> {
    let started = Instant::now();
    while started.elapsed() < SETUP_TIMEOUT {
        step(app)?;
        if let Some(result) = check(app.world_mut())? {
            return Ok(result);
        }
    }
    Err(format!("timed out waiting for {goal}").into())
}

fn settle_pipelines(app: &mut App, frames: u32) -> Outcome<()> {
    observed(|o| o.settled_frames = 0);
    step_until(app, "pipelines", |_| Ok(observed(|o| o.settled_frames >= frames).then_some(())))
}

struct Model {
    _file: Handle<Gltf>,
    scene: Handle<WorldAsset>,
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
    duration: f32,
    scale: f32,
}

fn load_model(app: &mut App, o: &Options) -> Outcome<Model> {
    let server = app.world().resource::<AssetServer>().clone();
    let name = PathBuf::from(o.model.file_name().ok_or("the model has no file name")?);
    let file: Handle<Gltf> =
        server.load_builder().with_settings(|s: &mut GltfLoaderSettings| s.include_source = true).load(name);
    step_until(app, "the model", |_| match server.recursive_dependency_load_state(&file) {
        RecursiveDependencyLoadState::Loaded => Ok(Some(())),
        RecursiveDependencyLoadState::Failed(e) => Err(e.to_string().into()),
        _ => Ok(None),
    })?;

    let world = app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(&file);
    let gltf = gltf.ok_or("the model did not load")?;
    let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
    let scene = scene.ok_or("the model has no scene")?.clone();
    let clip = gltf.animations.get(o.clip).cloned();
    let clip = clip.ok_or(format!("the model has {} clips", gltf.animations.len()))?;

    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for mesh in gltf.source.iter().flat_map(|source| source.meshes()) {
        for bounds in mesh.primitives().map(|p| p.bounding_box()) {
            low = low.min(bounds.min.into());
            high = high.max(bounds.max.into());
        }
    }
    let fitted = LONGEST_SIDE_M / (high - low).max_element();

    let loaded = world.resource::<Assets<AnimationClip>>().get(&clip);
    let duration = loaded.ok_or("the clip did not load")?.duration();
    let (graph, node) = AnimationGraph::from_clip(clip);
    Ok(Model {
        _file: file,
        scene,
        graph: world.resource_mut::<Assets<AnimationGraph>>().add(graph),
        node,
        duration,
        scale: o.scale.unwrap_or(fitted),
    })
}

struct Stage {
    target: Handle<Image>,
    camera: Entity,
    light: Entity,
    ground: Entity,
}

fn build_stage(world: &mut World, o: &Options) -> Stage {
    let w = o.side() as f32 * SPACING_M;
    let (eye, focus) = if o.street {
        (Vec3::new(0.0, 2.5, w / 2.0 + 3.0), Vec3::Y)
    } else {
        (Vec3::new(0.0, 0.5 * w + 2.0, 0.9 * w + 3.0), Vec3::ZERO)
    };
    // View-space depth of the far edge of the ground.
    let far_side = (Vec3::new(0.0, 0.0, -w / 2.0) - eye).dot((focus - eye).normalize());

    let image = Image::new_target_texture(o.size.x, o.size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = world.resource_mut::<Assets<Image>>().add(image);
    let mut camera = world.spawn((
        Camera3d::default(),
        RenderTarget::Image(target.clone().into()),
        Projection::Perspective(PerspectiveProjection {
            fov: 60f32.to_radians(),
            near: 0.1,
            far: 2.0 * far_side,
            ..default()
        }),
        Transform::from_translation(eye).looking_at(focus, Vec3::Y),
        Msaa::Off,
        Tonemapping::Reinhard,
        DebandDither::Disabled,
    ));
    if o.deferred {
        camera.insert((DepthPrepass, DeferredPrepass));
    }
    let camera = camera.id();

    let light = world
        .spawn((
            DirectionalLight { shadow_maps_enabled: o.shadows, ..default() },
            CascadeShadowConfigBuilder {
                num_cascades: 4,
                maximum_distance: far_side,
                first_cascade_far_bound: (far_side / 4.0).min(10.0),
                ..default()
            }
            .build(),
            Transform::IDENTITY.looking_to(Vec3::new(-1.0, -2.0, -1.0), Vec3::Y),
        ))
        .id();

    let quad = Plane3d::new(Vec3::Y, Vec2::splat(w / 2.0));
    let mesh = world.resource_mut::<Assets<Mesh>>().add(quad);
    let grey = StandardMaterial { base_color: Color::srgb(0.5, 0.5, 0.5), perceptual_roughness: 1.0, ..default() };
    let material = world.resource_mut::<Assets<StandardMaterial>>().add(grey);
    let ground = world.spawn((Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster)).id();

    Stage { target, camera, light, ground }
}

/// Adds characters to `roots` until it holds `count`, and waits for their hierarchies.
fn grow_crowd(app: &mut App, roots: &mut Vec<Entity>, count: u32, side: u32, model: &Model) -> Outcome<()> {
    let metres = |cell: u32| (cell as f32 - (side - 1) as f32 / 2.0) * SPACING_M;
    for i in roots.len() as u32..count {
        let place = Transform::from_xyz(metres(i % side), 0.0, metres(i / side)).with_scale(Vec3::splat(model.scale));
        let root = (WorldAssetRoot(model.scene.clone()), place);
        roots.push(app.world_mut().spawn(root).id());
    }
    step_until(app, "the characters", |world| {
        let filled = roots.iter().all(|&r| world.get::<Children>(r).is_some());
        Ok(filled.then_some(()))
    })
}

fn start_clips(world: &mut World, roots: &[Entity], model: &Model) -> Outcome<()> {
    for (i, &root) in roots.iter().enumerate() {
        let phase = (i as f64 * PHASE_STEP).fract() as f32 * model.duration;
        let mut started = false;
        let mut pending = vec![root];
        while let Some(entity) = pending.pop() {
            let mut entity = world.entity_mut(entity);
            if let Some(mut player) = entity.get_mut::<AnimationPlayer>() {
                player.start(model.node).repeat().set_seek_time(phase);
                entity.insert(AnimationGraphHandle(model.graph.clone()));
                started = true;
            } else if let Some(children) = entity.get::<Children>() {
                pending.extend(children.iter());
            }
        }
        if !started {
            return Err("the model's scene has no animated node".into());
        }
    }
    Ok(())
}

/// Reads back the next `count` frames.
fn capture(app: &mut App, stage: &Stage, count: usize) -> Outcome<Vec<Image>> {
    let images = Arc::new(Mutex::new(Vec::new()));
    for _ in 0..count {
        let images = images.clone();
        app.world_mut()
            .spawn(Screenshot::image(stage.target.clone()))
            .observe(move |shot: On<ScreenshotCaptured>| lock(&images).push(shot.image.clone()));
        step(app)?;
    }
    step_until(app, "a read-back", |_| {
        let mut images = lock(&images);
        Ok((images.len() == count).then(|| std::mem::take(&mut *images)))
    })
}

fn differing_pixels(a: &Image, b: &Image) -> usize {
    let (Some(a), Some(b)) = (&a.data, &b.data) else {
        return 0;
    };
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a != b).count()
}

/// Nearest-rank percentile.
fn percentile(samples: &mut [f64], fraction: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let rank = (fraction * samples.len() as f64).ceil() as usize;
    samples.get(rank.max(1) - 1).copied().unwrap_or(0.0)
}

/// The first number after `key` in a Linux status file, if there is one.
fn proc_number(path: &str, key: &str) -> Option<f64> {
    let text = std::fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[derive(Default)]
struct JsonLine(Vec<String>);

impl JsonLine {
    /// For booleans, integers, lists of integers and printable strings, whose debug form is JSON.
    fn put(&mut self, key: &str, value: impl std::fmt::Debug) {
        self.0.push(format!("\"{key}\":{value:?}"));
    }

    fn number(&mut self, key: &str, value: impl Into<Option<f64>>) {
        let text = value.into().map_or("null".into(), |v| format!("{v:.2}"));
        self.0.push(format!("\"{key}\":{text}"));
    }
}

fn run() -> Outcome<()> {
    let launched = Instant::now();
    let o = Options::from_command_line()?;
    let mut app = build_app(&o)?;
    let model = load_model(&mut app, &o)?;
    let stage = build_stage(app.world_mut(), &o);

    // Shaders take an unknown number of frames to arrive; spend those on one character.
    let mut roots = Vec::new();
    grow_crowd(&mut app, &mut roots, 1, o.side(), &model)?;
    settle_pipelines(&mut app, 5)?;
    grow_crowd(&mut app, &mut roots, o.count, o.side(), &model)?;
    start_clips(app.world_mut(), &roots, &model)?;

    // Nothing else in the scene moves, so a changed pixel is a drawn, animated character.
    let pair = capture(&mut app, &stage, 2)?;
    let moving_pixels = differing_pixels(&pair[0], &pair[1]);
    if moving_pixels == 0 {
        return Err("two consecutive frames are identical: nothing animated was drawn".into());
    }
    settle_pipelines(&mut app, 1)?;
    let setup_s = launched.elapsed().as_secs_f64();

    for _ in 0..o.warmup {
        step(&mut app)?;
    }
    let pipelines = observed(|seen| {
        seen.closed_ms.clear();
        seen.pipelines
    });
    let mut frame_ms = (0..o.frames).map(|_| step(&mut app)).collect::<Outcome<Vec<_>>>()?;
    if observed(|seen| seen.pipelines != pipelines) {
        return Err("a pipeline was compiled during the timed frames".into());
    }
    let spans = observed(|seen| std::mem::take(&mut seen.closed_ms));
    // Median over frames of the sum of the given spans.
    let median = |parts: &[Span]| {
        let mut sums = vec![0.0; o.frames];
        for part in parts {
            let samples = spans.iter().filter(|(span, _)| span == part);
            let mut seen = 0;
            for (sum, (_, ms)) in sums.iter_mut().zip(samples) {
                *sum += ms;
                seen += 1;
            }
            sums.truncate(seen);
        }
        percentile(&mut sums, 0.5)
    };

    let world = app.world();
    let adapter = world.resource::<RenderAdapterInfo>();
    let in_view = world.get::<VisibleEntities>(stage.camera).map_or(0, |v| {
        let meshes = v.iter(TypeId::of::<Mesh3d>());
        meshes.filter(|&&mesh| mesh != stage.ground).count()
    });
    let casters: Vec<usize> = world
        .get::<CascadesVisibleEntities>(stage.light)
        .and_then(|all| all.entities.get(&stage.camera))
        .map(|cascades| cascades.iter().map(|c| c.entities.len()).collect())
        .unwrap_or_default();

    let mut line = JsonLine::default();
    line.put("engine", "bevy 0.19.1");
    line.put("count", o.count);
    line.put("camera", if o.street { "street" } else { "overview" });
    line.put("shadows", o.shadows);
    line.put("deferred", o.deferred);
    line.put("pipelined", o.pipelined);
    line.put("stock", o.stock);
    line.put("size", o.size.to_array());
    line.put("scale", model.scale);
    line.put("adapter", &adapter.name);
    line.put("driver", &adapter.driver_info);
    line.put("gpu_preprocessing", observed(|seen| seen.gpu_preprocessing));
    line.put("compute_threads", ComputeTaskPool::get().thread_num());
    line.put("frames", o.frames);
    line.number("frame_ms_median", percentile(&mut frame_ms, 0.5));
    line.number("frame_ms_p95", percentile(&mut frame_ms, 0.95));
    line.number("main_world_ms", median(&[Span::Main]));
    line.number("animation_ms", median(&[Span::Animation]));
    line.number("transforms_ms", median(&[Span::Transforms]));
    line.number("visibility_ms", median(&[Span::Visibility]));
    let render_world = [Span::Extract, Span::Prepare, Span::Encode];
    line.number("render_world_ms", median(&render_world));
    line.number("extract_ms", median(&[Span::Extract]));
    line.number("prepare_queue_ms", median(&[Span::Prepare]));
    line.number("encode_ms", median(&[Span::Encode]));
    line.number("submit_ms", median(&[Span::Submit]));
    line.number("device_wait_ms", median(&[Span::DeviceWait]));
    let peak_kib = proc_number("/proc/self/status", "VmHWM:");
    line.number("peak_rss_mib", peak_kib.map(|kib| kib / 1024.0));
    line.number("setup_s", setup_s);
    line.put("entities", world.entities().count_spawned());
    line.put("meshes_in_view", in_view);
    line.put("casters_per_cascade", casters);
    line.put("moving_pixels", moving_pixels);
    line.number("load_average", proc_number("/proc/loadavg", ""));
    println!("{{{}}}", line.0.join(","));

    if let Some(path) = &o.screenshot {
        let image = capture(&mut app, &stage, 1)?.remove(0);
        image.try_into_dynamic()?.to_rgb8().save(path)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(e) => {
            eprintln!("bevy-crowd: {e}");
            ExitCode::FAILURE
        }
    }
}

//! Times the parts of Bevy's frame, and watches its pipelines.

use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use bevy::app::{AnimationSystems, MainScheduleOrder};
use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, PollType};
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::render::{Render, RenderScheduleOrder, RenderSystems};

/// The parts of a frame that are timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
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
pub struct Observed {
    open: Vec<(Span, Instant)>,
    pub closed_ms: Vec<(Span, f64)>,
    /// Consecutive rendered frames that added no pipeline and had every one compiled.
    pub settled_frames: u32,
    pub pipelines: usize,
    pub gpu_preprocessing: &'static str,
}

static OBSERVED: Mutex<Option<Observed>> = Mutex::new(None);

pub fn observed<T>(f: impl FnOnce(&mut Observed) -> T) -> T {
    f(lock(&OBSERVED).get_or_insert_default())
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("another thread panicked")
}

pub fn begin(span: Span) {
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

pub fn millis(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Extra schedules that bracket Bevy's own.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Edge {
    AfterMain,
    BeforeRender,
    AfterRender,
}

pub fn instrument_main_world(app: &mut App) {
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

pub fn instrument_render_world(render: &mut SubApp, pipelined: bool) {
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

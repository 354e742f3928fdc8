//! Times the kernels beside their baselines, for `benches/kernels.rs`. It reaches into the renderer, so it lives here.
//! It is not a part of the interface.

mod physics;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use glam::{Vec3, Vec4, vec3};
use rayon::prelude::*;
use throng_shaders as shaders;
use throng_shaders::layout::{SET_LATE, spec};

use crate::animation::Pose;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError, RasterState};
use crate::gpu_scene::SceneSummary;
use crate::model::ClipId;
use crate::passes::raster::hardware::{CrowdGeometry, Pipeline};
use crate::passes::visibility::select::reference::{Candidate, lod_within};
use crate::renderer::{DeviceState, view_constants};
use crate::{Camera, CharacterId, FrameStats, Gpu, Headless, Play, PreparedModel, Scene, Spawn, Transform};

type Outcome<T> = Result<T, Box<dyn Error>>;

const SIZE: [u32; 2] = [1280, 720];
const RUNS: usize = 9;

/// One measurement.
#[derive(Debug)]
pub struct Row {
    /// What was timed.
    pub name: &'static str,
    /// How many elements it processed.
    pub elements: usize,
    /// The bytes that each element must read and write, not counting tables that stay in cache.
    pub bytes_each: usize,
    /// The median time.
    pub ms: f64,
}

/// The median of several runs, after one to warm up.
fn median(mut run: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    let mut times = (0..=RUNS).map(|_| run()).collect::<Outcome<Vec<_>>>()?.split_off(1);
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn wall_ms(mut work: impl FnMut() -> Outcome<()>) -> Outcome<f64> {
    median(|| {
        let started = Instant::now();
        work().map(|()| started.elapsed().as_secs_f64() * 1e3)
    })
}

/// A headless renderer and a square of characters at their own phases, all in view.
struct CrowdBench {
    host: Headless,
    scene: Scene,
    camera: Camera,
    characters: Vec<CharacterId>,
    transforms: Vec<Transform>,
}

impl CrowdBench {
    fn new(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId, count: usize, lod_error_px: f32) -> Outcome<Self> {
        let mut host = Headless::new(gpu, SIZE)?;
        host.settings_mut().lod_error_px = lod_error_px;
        host.settings_mut().occlusion_culling = false;
        let mut scene = host.renderer().new_scene();
        let side = count.isqrt() + 1;
        scene.environment.shadow_distance_m = None;
        let model = scene.add_model(prepared)?;
        let scale = 1.0 / prepared.0.clips[0].radius;
        let half = side as f32;
        let place =
            |at: usize| Transform::at(vec3((at % side) as f32, 0.0, (at / side) as f32) * 2.0 - vec3(half, 0.0, half));
        let transforms: Vec<_> = (0..count).map(|at| place(at).with_scale(scale)).collect();
        let spawn = |(at, &transform)| {
            Spawn::new(transform).playing(Play::new(clip).phase((at as f64 * 0.618_034).fract() as f32))
        };
        let characters = scene.spawn_many(model, transforms.iter().enumerate().map(spawn))?;
        let camera = Camera::looking_at(vec3(0.0, half + 2.0, 1.8 * half + 3.0), Vec3::ZERO);
        Ok(Self { host, scene, camera, characters, transforms })
    }

    fn draw(&mut self) -> Outcome<FrameStats> {
        self.host.draw(&mut self.scene, &self.camera)?;
        Ok(self.host.finish()?.clone())
    }

    fn passes_ms(&mut self, names: &[&str]) -> Outcome<f64> {
        median(|| Ok(self.draw()?.passes.iter().filter(|pass| names.contains(&pass.name)).map(|pass| pass.ms).sum()))
    }

    /// Times commands that follow a frame, from their recording to their end.
    fn commands_ms(
        &mut self,
        record: impl Fn(&mut Recorder, &mut DeviceState) -> Result<(), GpuError>,
    ) -> Outcome<f64> {
        wall_ms(|| {
            self.host.submit(|renderer, commands, _| Ok(renderer.record_alone(commands, &record)?))?;
            Ok(self.host.finish().map(drop)?)
        })
    }

    /// Draws the last frame's exact characters again, untextured, from its skinned vertices or from its palettes.
    fn redraw_ms(&mut self, skin_while_drawing: bool) -> Outcome<f64> {
        let vertex =
            if skin_while_drawing { &shaders::BENCHMARKS_SKIN_VERT } else { &shaders::RASTER_HARDWARE_CHARACTER_VERT };
        self.commands_ms(|recorder, DeviceState { scenes, views, shared, .. }| {
            let scene = &scenes.last().expect("a frame has been drawn").gpu;
            let view = &*views.last().expect("a frame has been drawn");
            let crowd = scene.crowd(&shared.models, &view.constants);
            let mut call = Call::draw(vertex, &shaders::RASTER_HARDWARE_CHARACTER_FRAG);
            if skin_while_drawing {
                call = crowd
                    .bind_models(call, &["rest_vertices"])
                    .read("palettes", &shared.work.palettes)
                    .read("lods", &crowd.models.lods.buffer);
            }
            let geometry = CrowdGeometry {
                crowd,
                work: &shared.work,
                previous_transforms: scene.previous_transforms(),
                specialization: spec::NONE,
                anisotropy: 1,
            };
            let mut raster = view.gbuffer.clearing();
            let state = RasterState { cull: ash::vk::CullModeFlags::BACK, ..RasterState::default() };
            let bindless = &shaders::RASTER_HARDWARE_CHARACTER_BINDLESS_FRAG;
            geometry
                .draw(&mut raster, SET_LATE, &call, bindless, |_| Some(Pipeline { specialization: spec::NONE, state }));
            raster.record(recorder)
        })
    }
}

fn copying(bench: &mut CrowdBench) -> Outcome<Row> {
    let device = bench.host.renderer().device().clone();
    let elements = 1 << 22;
    let source = Buffer::<Vec4>::new(&device, "source", elements)?;
    let target = Buffer::<Vec4>::new(&device, "target", elements)?;
    bench.commands_ms(|recorder, _| {
        recorder.fill(&[&source], 1);
        Ok(())
    })?;
    let copy = Call::compute(&shaders::BENCHMARKS_COPY_COMP).read("source", &source).write("target", &target);
    let ms = bench.commands_ms(|recorder, _| copy.clone().dispatch(recorder, elements as u32))?;
    Ok(Row { name: "copy kernel, 16 bytes", elements, bytes_each: 32, ms })
}

/// Posing, skinning and drawing two million vertices' worth of exact characters.
fn animating(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let model = prepared.model();
    let count = (2_000_000 / prepared.0.lods[0].vertex_count.max(1) as usize).clamp(1, 10_000);
    let mut bench = CrowdBench::new(gpu, prepared, clip, count, 0.0)?;
    bench.host.settings_mut().far_edge_px = 0.0;
    let stats = bench.draw()?;
    let joints = stats.posed_joints as usize;
    let vertices = stats.skinned_vertices as usize;
    let duration_s = prepared.0.clips[clip.index() + 1].duration_s;
    let pose_all =
        || (0..count).into_par_iter().map(|at| Pose::sample(model, Some(clip), duration_s * at as f32 / count as f32));
    let poses: Vec<_> = pose_all().collect();
    let skin_all = || {
        poses.par_iter().for_each(|pose| model.parts().iter().for_each(|part| drop(black_box(pose.skin(model, part)))))
    };
    let unwelded: usize = model.parts().iter().map(|part| model.meshes()[part.mesh.index()].positions.len()).sum();
    let on_cpu = |work: &dyn Fn()| {
        wall_ms(|| {
            work();
            Ok(())
        })
    };
    let row = |name, elements, bytes_each, ms| Row { name, elements, bytes_each, ms };
    Ok(vec![
        copying(&mut bench)?,
        row("pose kernel, joints", joints, 48, bench.passes_ms(&["pose"])?),
        row(
            "pose CPU reference, joints",
            count * model.joints().len(),
            64,
            on_cpu(&|| pose_all().for_each(|pose| drop(black_box(pose))))?,
        ),
        row("skin kernel, vertices", vertices, 48, bench.passes_ms(&["skin"])?),
        row("skin CPU reference, vertices", count * unwelded, 80, on_cpu(&skin_all)?),
        row("draw from skinned vertices", vertices, 32, bench.redraw_ms(false)?),
        row("draw, skinning in the vertex shader", vertices, 48, bench.redraw_ms(true)?),
    ])
}

fn selecting(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let elements = 1_000_000;
    let packed = &prepared.0;
    let mut bench = CrowdBench::new(gpu, prepared, clip, elements, 1.0)?;
    let view =
        view_constants::describe(&SceneSummary::of(&bench.scene), &bench.camera, &bench.host.renderer().settings, SIZE);
    let lod = |&transform: &Transform| {
        let candidate = Candidate { view: &view, transform, clip: &packed.clips[clip.index() + 1] };
        let seen = candidate.outside_frustum() <= 0.0 && candidate.may_cover_a_pixel();
        seen.then(|| lod_within(&packed.lods[packed.main_chain()], 1.0 / candidate.pixels_per_unit()))
    };
    let reference_ms = wall_ms(|| {
        black_box(bench.transforms.par_iter().filter_map(lod).sum::<usize>());
        Ok(())
    })?;
    Ok(vec![
        Row {
            name: "select kernels, characters",
            elements,
            bytes_each: 88,
            ms: bench.passes_ms(&["cells", "select"])?,
        },
        Row { name: "select CPU reference, characters", elements, bytes_each: 48, ms: reference_ms },
    ])
}

/// The host's time to move every character, from the call to the recorded upload. A frame runs before each measurement,
/// so that the plain copy finds the caches as cold as the move does.
fn moving(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let elements = 100_000;
    let bytes_each = 2 * size_of::<Transform>();
    let mut bench = CrowdBench::new(gpu, prepared, clip, elements, 1.0)?;
    let idle_ms = median(|| Ok(bench.draw()?.host_ms))?;
    let mut copy = bench.transforms.clone();
    let move_ms = median(|| {
        let started = Instant::now();
        bench.scene.set_transforms(&bench.characters, &bench.transforms)?;
        Ok(started.elapsed().as_secs_f64() * 1e3 + bench.draw()?.host_ms - idle_ms)
    })?;
    let copy_ms = median(|| {
        bench.draw()?;
        let started = Instant::now();
        black_box(&mut copy).copy_from_slice(&bench.transforms);
        Ok(started.elapsed().as_secs_f64() * 1e3)
    })?;
    Ok(vec![
        Row { name: "host: move every character", elements, bytes_each, ms: move_ms },
        Row { name: "host: plain copy of the transforms", elements, bytes_each, ms: copy_ms },
    ])
}

/// Every measurement, on characters of `prepared` that play `clip`.
pub fn run(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let groups = [animating, selecting, moving, physics::run].into_iter().map(|group| group(gpu, prepared, clip));
    Ok(groups.collect::<Outcome<Vec<_>>>()?.into_iter().flatten().collect())
}

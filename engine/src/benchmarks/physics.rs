//! Particles and bodies, at one tick a frame.

use std::time::Duration;

use glam::{Vec3, vec3};
use throng_shaders::BENCHMARKS_COPY_PARTICLES_COMP;
use throng_shaders::layout::Particle;

use super::{CrowdBench, Outcome, Row, median};
use crate::effect::{Body, Emitter, Shape};
use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::model::ClipId;
use crate::{Camera, Gpu, PreparedModel};

const MILLION: u32 = 1_000_000;

/// The times of one frame.
struct TickTimes {
    /// The device's time for the pass that was asked about.
    pass_ms: f64,
    host_ms: f64,
}

impl CrowdBench {
    /// Advances one tick and draws a frame, with the camera turned away so that only the simulation costs time.
    fn tick(&mut self, pass: &str) -> Outcome<TickTimes> {
        let frames = (self.scene.time().as_secs_f64() * 60.0).round() as u64 + 1;
        self.scene.advance(Duration::from_secs(frames) / 60 - self.scene.time());
        self.camera = Camera::looking_at(Vec3::Y * 1e4, vec3(0.0, 2e4, 1.0));
        let stats = self.draw()?;
        let pass_ms = stats.passes.iter().filter(|timed| timed.name == pass).map(|timed| timed.ms).sum();
        Ok(TickTimes { pass_ms, host_ms: stats.host_ms })
    }

    /// Adds `live` particles under gravity and drag, just over the ground, so that some are always bouncing and more
    /// are sliding.
    fn rain(mut self, live: u32) -> Outcome<Self> {
        let shape = Shape::Box { size_m: vec3(50.0, 0.5, 50.0) };
        let lifetime_s = 100.0.into();
        let emitter =
            Emitter { shape, spread_rad: 3.0, rate_per_s: 0.0, burst: live, lifetime_s, ..Emitter::at(Vec3::Y * 0.25) };
        self.scene.add_emitter(Emitter { hits_ground: true, ..emitter })?;
        self.tick("particles")?;
        Ok(self)
    }

    /// Makes the characters bodies, in three layers that have fallen on each other over as much ground as they need.
    fn heap(mut self) -> Outcome<Self> {
        let side = (self.characters.len() / 3).isqrt() + 1;
        for (at, &character) in self.characters.iter().enumerate() {
            let column = at / 3;
            let layer = (at % 3) as f32;
            let place = vec3((column % side) as f32, layer + 0.5, (column / side) as f32) + vec3(0.3, 0.0, 0.2) * layer;
            self.scene.set_position(character, place)?;
            self.scene.add_body(character, Body::default())?;
        }
        for _ in 0..30 {
            self.tick("bodies")?;
        }
        Ok(self)
    }
}

pub(super) fn run(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let bench = |count| CrowdBench::new(gpu, prepared, clip, count, 1.0);
    let row = |name, elements: u32, bytes_each, ms| Row { name, elements: elements as usize, bytes_each, ms };
    let mut full = bench(1)?.rain(MILLION)?;
    let device = full.host.renderer().device().clone();
    let source = Buffer::<Particle>::new(&device, "source", MILLION as usize)?;
    let target = Buffer::<Particle>::new(&device, "target", MILLION as usize)?;
    let copy = Call::compute(&BENCHMARKS_COPY_PARTICLES_COMP).read("source", &source).write("target", &target);
    full.commands_ms(|recorder, _| {
        recorder.fill(&[&source], 1);
        Ok(())
    })?;
    let mut rows = vec![
        row(
            "copy kernel, particles",
            MILLION,
            64,
            full.commands_ms(|recorder, _| copy.clone().dispatch(recorder, MILLION))?,
        ),
        row("particle kernels", MILLION, 64, median(|| Ok(full.tick("particles")?.pass_ms))?),
        row("host: a frame of particles", MILLION, 0, median(|| Ok(full.tick("particles")?.host_ms))?),
    ];
    let mut few = bench(1)?.rain(MILLION / 10)?;
    rows.push(row("particle kernels", MILLION / 10, 64, median(|| Ok(few.tick("particles")?.pass_ms))?));
    for count in [5_000, 50_000] {
        let mut heap = bench(count as usize)?.heap()?;
        rows.push(row("body kernels", count, 0, median(|| Ok(heap.tick("bodies")?.pass_ms))?));
    }
    Ok(rows)
}

//! Particles and bodies, at one tick a frame.

use std::time::Duration;

use glam::{Vec3, vec3};
use throng_shaders::BENCHMARKS_COPY_PARTICLES_COMP;
use throng_shaders::layout::Particle;

use super::{Outcome, Row, Square, median};
use crate::effect::{Body, Emitter, Shape};
use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::model::ClipId;
use crate::{Camera, Gpu, PreparedModel};

const MILLION: u32 = 1_000_000;

impl Square {
    /// Draws the next frame, looking away. Returns the time of a pass, and the host's.
    fn tick(&mut self, pass: &str) -> Outcome<[f64; 2]> {
        let frames = (self.scene.time().as_secs_f64() * 60.0).round() as u64 + 1;
        self.scene.advance(Duration::from_secs(frames) / 60 - self.scene.time());
        self.camera = Camera::looking_at(Vec3::Y * 1e4, vec3(0.0, 2e4, 1.0));
        let stats = self.draw()?;
        Ok([stats.passes.iter().filter(|timed| timed.name == pass).map(|timed| timed.ms).sum(), stats.host_ms])
    }

    /// Under gravity and drag, just over the ground, so that some are always bouncing and more are sliding.
    fn rain(mut self, live: u32) -> Outcome<Self> {
        let (shape, lifetime_s) = (Shape::Box { size_m: vec3(50.0, 0.5, 50.0) }, 100.0.into());
        let emitter =
            Emitter { shape, spread_rad: 3.0, rate_per_s: 0.0, burst: live, lifetime_s, ..Emitter::at(Vec3::Y * 0.25) };
        self.scene.add_emitter(Emitter { hits_ground: true, ..emitter })?;
        self.tick("particles").map(|_| self)
    }

    /// Three layers that have fallen on each other, over as much ground as they need.
    fn heap(mut self) -> Outcome<Self> {
        let side = (self.characters.len() / 3).isqrt() + 1;
        for (at, &character) in self.characters.iter().enumerate() {
            let (column, layer) = (at / 3, (at % 3) as f32);
            let place = vec3((column % side) as f32, layer + 0.5, (column / side) as f32) + vec3(0.3, 0.0, 0.2) * layer;
            self.scene.set_position(character, place)?;
            self.scene.add_body(character, Body::default())?;
        }
        (0..30).try_for_each(|_| self.tick("bodies").map(drop)).map(|()| self)
    }
}

pub(super) fn run(gpu: &Gpu, prepared: &PreparedModel, clip: ClipId) -> Outcome<Vec<Row>> {
    let square = |count| Square::new(gpu, prepared, clip, count, 1.0);
    let row = |name, elements: u32, bytes_each, ms| Row { name, elements: elements as usize, bytes_each, ms };
    let mut full = square(1)?.rain(MILLION)?;
    let device = full.host.renderer().device().clone();
    let [source, target] = ["source", "target"].map(|name| Buffer::<Particle>::new(&device, name, MILLION as usize));
    let (source, target) = (source?, target?);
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
        row("particle kernels", MILLION, 64, median(|| Ok(full.tick("particles")?[0]))?),
        row("host: a frame of particles", MILLION, 0, median(|| Ok(full.tick("particles")?[1]))?),
    ];
    let mut few = square(1)?.rain(MILLION / 10)?;
    rows.push(row("particle kernels", MILLION / 10, 64, median(|| Ok(few.tick("particles")?[0]))?));
    for count in [5_000, 50_000] {
        let mut heap = square(count as usize)?.heap()?;
        rows.push(row("body kernels", count, 0, median(|| Ok(heap.tick("bodies")?[0]))?));
    }
    Ok(rows)
}

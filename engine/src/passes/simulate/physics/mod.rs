//! What the particle, body and cloth kernels share: the frame's ticks, and the world that they move in.

#[cfg(test)]
pub(crate) mod reference;

use throng_shaders::layout::{MAX_STEPS, TICKS_PER_S, World, spec};

use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::gpu_scene::Crowd;
use crate::scene::ticks_at;

/// The ticks that one frame runs. They are the actors' too.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steps {
    /// The ticks that have run or been skipped by the end of the frame.
    pub end: u64,
    pub count: u32,
    /// How far the clock is before the end of the last.
    behind_s: f32,
}

impl Steps {
    /// Of a frame at `clock_ns`, after `done` ticks.
    pub fn new(done: u64, clock_ns: u64) -> Self {
        let (end, fraction) = ticks_at(clock_ns);
        Self {
            end,
            count: end.saturating_sub(done).min(MAX_STEPS.into()) as u32,
            behind_s: (1.0 - fraction) / TICKS_PER_S as f32,
        }
    }

    /// For each that runs, the ticks that come before it.
    pub fn ticks(self) -> std::ops::Range<u64> {
        self.end - u64::from(self.count)..self.end
    }

    pub fn into_world(self, world: World) -> World {
        World { steps: self.count, last_tick: self.end as u32, behind_s: self.behind_s, ..world }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PhysicsInputs<'a> {
    pub crowd: Crowd<'a>,
    pub world: &'a Buffer<World>,
    pub steps: Steps,
    /// Any of `TERRAIN` and `FORCES`.
    pub specialization: u32,
}

impl<'a> PhysicsInputs<'a> {
    pub fn specialization_of(scene: &crate::Scene) -> u32 {
        let stirred = !(scene.physics.colliders.is_empty() && scene.physics.fields.is_empty());
        spec::when(scene.terrain.is_some(), spec::TERRAIN) | spec::when(stirred, spec::FORCES)
    }

    /// A kernel that includes `simulate/physics.glsl`, with what that binds.
    pub fn kernel(&self, shader: &'static throng_shaders::Shader) -> Call<'a> {
        self.crowd.actors.bind(Call::compute(shader)).read("world", self.world)
    }
}

//! What the particle, body and cloth kernels share: the frame's ticks, and the world that they move in.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use throng_shaders::Shader;
use throng_shaders::layout::World;
use throng_shaders::layout::spec::Specialization;

use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::gpu_scene::{Crowd, PhysicsBuffers, PhysicsTicks};

#[derive(Clone, Copy)]
pub(crate) struct PhysicsInputs<'a> {
    /// Its view is the focus of the simulation.
    pub crowd: Crowd<'a>,
    pub world: &'a Buffer<World>,
    pub ticks: PhysicsTicks,
    /// Any of `TERRAIN`, `LEVEL` and `FORCES`.
    pub specialization: Specialization,
}

impl<'a> PhysicsInputs<'a> {
    pub fn new(crowd: Crowd<'a>, physics: &'a PhysicsBuffers) -> Self {
        Self { crowd, world: &physics.world, ticks: physics.ticks, specialization: physics.specialization }
    }

    /// A kernel that includes `simulate/physics.glsl`, with what that binds.
    pub fn kernel(&self, shader: &'static Shader) -> Call<'a> {
        self.crowd.actors.bind_level(Call::compute(shader)).read("world", self.world)
    }
}

//! One pool of particles for all emitters, advanced by three dispatches. It grows as they need, and at its limit thins them all
//! by the same share. `shade/particles.rs` draws it.

mod demand;
mod markers;
#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;
mod surfaces;

use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{
    Affine, DispatchArgs, Emission, Particle, ParticleCounts, ParticleParams, THINNING_ROUNDS, View,
};
use throng_shaders::{self as shaders, Shader};

pub(crate) use demand::LiveParticleBound;

use super::actors::GraphEvents;
use super::attachments;
use super::physics::PhysicsInputs;
use crate::Scene;
use crate::effect::Emitter;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Emissions, EmitterBuffers};
use crate::passes::raster::gbuffer::GBuffer;
use markers::Markers;
use surfaces::EmittingSurfaces;

/// The pool starts with room for this many, and doubles.
const FIRST_CAPACITY: u32 = 1 << 16;

pub(crate) struct ParticlePool {
    /// The setting that it was made under.
    pub max_particles: u32,
    pub live_bound: LiveParticleBound,
    pub counts: Buffer<ParticleCounts>,
    pub live: Buffer<Particle>,
    /// An invocation for each live particle.
    pub live_groups: Buffer<DispatchArgs>,
    /// Survivors and new particles are packed into this, which then changes places with `live`.
    next: Buffer<Particle>,
    /// For thinning. It is zeros between its rounds.
    histogram: Buffer<u32>,
    emissions: Buffer<Emission>,
    /// Where each emitter's joint is.
    joints: Buffer<Affine>,
    surfaces: EmittingSurfaces,
    markers: Markers,
}

/// The depth that particles collide with: a view's from the last frame, since this frame's is drawn after they have moved.
#[derive(Clone, Copy)]
pub(crate) struct CollisionDepth<'a> {
    pub view: &'a Buffer<View>,
    pub gbuffer: &'a GBuffer,
    /// If not, the two only fill bindings.
    pub is_drawn: bool,
}

/// What one frame's particle kernels read.
#[derive(Clone, Copy)]
pub(crate) struct ParticleInputs<'a> {
    pub physics: PhysicsInputs<'a>,
    pub emitters: &'a EmitterBuffers,
    pub events: &'a GraphEvents,
    pub depth: CollisionDepth<'a>,
}

/// The same, with what the frame has worked out from them.
struct Step<'a> {
    inputs: ParticleInputs<'a>,
    specialization: Specialization,
    params: ParticleParams,
    has_markers: bool,
}

impl ParticlePool {
    /// An empty pool.
    pub fn new(recorder: &mut Recorder, max_particles: u32) -> Result<Self, GpuError> {
        let device = recorder.device;
        let capacity =
            (max_particles.min(FIRST_CAPACITY) as usize).min(device.max_pool_bytes() as usize / size_of::<Particle>());
        let pool = Self {
            max_particles,
            live_bound: LiveParticleBound::default(),
            counts: Buffer::new(device, "particle counts", 1)?,
            live: Buffer::new(device, "particles A", capacity)?,
            live_groups: Buffer::new(device, "particle groups", 1)?,
            next: Buffer::new(device, "particles B", capacity)?,
            histogram: Buffer::new(device, "new particles by priority", 256)?,
            emissions: Buffer::new(device, "emissions", 0)?,
            joints: Buffer::new(device, "emitters' joints", 0)?,
            surfaces: EmittingSurfaces::new(device)?,
            markers: Markers::new(device)?,
        };
        recorder.fill(&[&pool.counts, &pool.live_groups, &pool.histogram], 0);
        Ok(pool)
    }

    /// Makes room for `wanted` particles, or for `limit`, and keeps those that are alive.
    fn grow(&mut self, recorder: &mut Recorder, wanted: u64, limit: u32) -> Result<(), GpuError> {
        let capacity = wanted.next_power_of_two().min(limit.into()) as usize;
        if capacity > self.live.len() {
            recorder.resize(&mut self.live, capacity)?;
            self.next.resize(capacity)?;
        }
        Ok(())
    }

    /// Runs the frame's ticks on the live particles, and spawns the new ones.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        inputs: ParticleInputs,
        emissions: Emissions,
        scene: &Scene,
    ) -> Result<(), GpuError> {
        let ParticleInputs { physics, emitters, events, depth } = inputs;
        let Emissions { mut params, mut by_emitter } = emissions;
        let dropped_at = std::mem::offset_of!(ParticleCounts, dropped);
        recorder.upload_pieces(&self.counts, std::iter::once((dropped_at, bytemuck::bytes_of(&0u32))))?;
        if physics.ticks.count == 0 && by_emitter.iter().all(|emission| emission.clears == 0) {
            return Ok(());
        }

        let listeners = if events.first_tick.is_some() { scene.listeners() } else { Vec::new() };
        let for_markers = demand::room_for_markers(scene, &listeners, events.most_for_host as usize);
        let most_alive = self.live_bound.add_spawns(params.spawn_count) + for_markers;
        self.grow(recorder, most_alive, emitters.pool_limit)?;
        params.capacity = self.live.len() as u32;
        params.steady_share = 1.0;
        if params.capacity == emitters.pool_limit {
            let share = f64::from(params.capacity) * f64::from(params.spawn_stride) / demand::steady_count(scene);
            params.steady_share = share.min(1.0) as f32;
        }
        let may_overflow = most_alive > params.capacity.into() || params.steady_share < 1.0;

        recorder.resize(&mut self.joints, emitters.joint_queries.len())?;
        if params.spawn_count > 0 {
            self.surfaces.record(recorder, physics.crowd, scene, &mut by_emitter)?;
            if scene.emitters.iter().any(|source| source.anchor.character().is_some()) {
                attachments::query_joints(recorder, physics.crowd, &emitters.joint_queries, &self.joints)?;
            }
        }
        recorder.replace(&mut self.emissions, &by_emitter)?;

        let any = |holds: fn(&Emitter) -> bool| scene.emitters.iter().any(|source| holds(&source.emitter));
        let specialization = physics.specialization
            | spec::when(any(|emitter| emitter.turbulence > 0.0), spec::FORCES)
            | spec::when(depth.is_drawn && any(|emitter| emitter.hits_depth), spec::DEPTH_COLLISION);
        let mut step = Step { inputs, specialization, params, has_markers: !listeners.is_empty() };
        self.kernel(&shaders::SIMULATE_PARTICLES_UPDATE_COMP, &step).read("particles", &self.live).dispatch_indirect(
            recorder,
            &self.live_groups,
            0,
        )?;
        if step.has_markers {
            self.markers.record(recorder, physics, events, &listeners, emitters, &self.counts)?;
        }
        let first_round = if may_overflow { 0 } else { THINNING_ROUNDS };
        for round in first_round..=THINNING_ROUNDS {
            step.params.round = round;
            self.spawn(recorder, &step)?;
        }
        Call::compute(&shaders::SIMULATE_PARTICLES_PUBLISH_COMP)
            .write("counts", &self.counts)
            .write("live_groups", &self.live_groups)
            .push(&params)
            .dispatch(recorder, 1)?;
        std::mem::swap(&mut self.live, &mut self.next);
        Ok(())
    }

    /// Makes the frame's new particles. A round of thinning only counts them, and narrows down which have room.
    fn spawn(&self, recorder: &mut Recorder, step: &Step) -> Result<(), GpuError> {
        let physics = step.inputs.physics;
        let spawning = |shader| self.kernel(shader, step).write("histogram", &self.histogram);
        spawning(&shaders::SIMULATE_PARTICLES_SPAWN_COMP)
            .read("joints", &self.joints)
            .read("headers", &physics.crowd.characters.headers)
            .read("triangles", &self.surfaces.triangles)
            .read("vertices", &self.surfaces.poses.vertices)
            .dispatch(recorder, step.params.spawn_count)?;
        if step.has_markers {
            spawning(&shaders::SIMULATE_PARTICLES_BURST_COMP)
                .read("joints", &self.markers.joints)
                .read("bursts", &self.markers.bursts)
                .dispatch_indirect(recorder, &self.markers.groups, 0)?;
        }
        if step.params.round == THINNING_ROUNDS {
            return Ok(());
        }
        Call::compute(&shaders::SIMULATE_PARTICLES_THIN_COMP)
            .read("world", physics.world)
            .write("counts", &self.counts)
            .write("histogram", &self.histogram)
            .push(&step.params)
            .dispatch(recorder, 1)
    }

    /// A kernel that includes `simulate/particles/pool.glsl`, with what that binds.
    fn kernel<'a>(&'a self, shader: &'static Shader, step: &Step<'a>) -> Call<'a> {
        let ParticleInputs { physics, emitters, depth, .. } = step.inputs;
        depth
            .gbuffer
            .bind(physics.kernel(shader))
            .specialize(step.specialization)
            .read("view", depth.view)
            .read("emitters", &emitters.records)
            .read("emissions", &self.emissions)
            .write("counts", &self.counts)
            .write("next_particles", &self.next)
            .push(&step.params)
    }
}

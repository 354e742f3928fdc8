//! One pool of particles for all emitters, advanced by three dispatches and drawn by one indirect draw. It grows as they
//! need, and at its limit thins them all by the same share.

mod demand;
mod draw;
mod markers;
#[cfg(test)]
pub(crate) mod reference;
mod schedule;
mod surfaces;

use std::collections::BTreeSet;

use throng_shaders::layout::{
    Affine, Attachment, DispatchArgs, Emission, EmitterRecord, Particle, ParticleCounts, ParticleParams,
    THINNING_ROUNDS, spec,
};
use throng_shaders::{self as shaders, Shader};

pub(crate) use demand::LiveParticleBound;
pub(crate) use schedule::Schedule;

use crate::Scene;
use crate::effect::{Emitter, Sprite};
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError, Image};
use crate::gpu_scene::Scatter;
use crate::passes::keep_if;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::simulate::actors::Simulation;
use crate::passes::simulate::attachments;
use crate::passes::simulate::physics::PhysicsInputs;
use crate::scene::Emitters;
use draw::Sorting;
use markers::Markers;
use surfaces::Surfaces;

/// The pool starts with room for this many, and doubles.
const FIRST_CAPACITY: u32 = 1 << 16;

pub(crate) struct Particles {
    /// What the settings let the pool grow to.
    pub max_particles: u32,
    pub live_bound: LiveParticleBound,
    pub counts: Buffer<ParticleCounts>,
    pub live: Buffer<Particle>,
    /// Only while their order matters.
    pub sorting: Option<Sorting>,
    next: Buffer<Particle>,
    live_groups: Buffer<DispatchArgs>,
    /// For thinning. It is zeros between its rounds.
    histogram: Buffer<u32>,
    emitters: Buffer<EmitterRecord>,
    emissions: Buffer<Emission>,
    /// This and the next are for each emitter's joint.
    joint_queries: Buffer<Attachment>,
    joints: Buffer<Affine>,
    sprites: (Vec<Sprite>, Image),
    schedule: Schedule,
    surfaces: Surfaces,
    markers: Markers,
}

/// What one frame's kernels have in common.
struct Stepping<'a> {
    around: &'a PhysicsInputs<'a>,
    gbuffer: &'a GBuffer,
    specialization: u32,
    params: ParticleParams,
}

impl Particles {
    /// An empty pool.
    pub fn new(recorder: &mut Recorder, max_particles: u32, emitters: &mut Emitters) -> Result<Self, GpuError> {
        let (device, capacity) = (recorder.device, max_particles.min(FIRST_CAPACITY));
        let particles = Self {
            max_particles,
            live_bound: LiveParticleBound::default(),
            histogram: Buffer::new(device, "new particles by priority", 256)?,
            counts: Buffer::new(device, "particle counts", 1)?,
            live: Buffer::new(device, "particles A", capacity as usize)?,
            sorting: None,
            next: Buffer::new(device, "particles B", capacity as usize)?,
            live_groups: Buffer::new(device, "particle groups", 1)?,
            emitters: Buffer::new(device, "emitters", 0)?,
            emissions: Buffer::new(device, "emissions", 0)?,
            joint_queries: Buffer::new(device, "emitters' questions", 0)?,
            joints: Buffer::new(device, "emitters' joints", 0)?,
            sprites: (Vec::new(), draw::upload_sprites(recorder, &[])?),
            schedule: Schedule::default(),
            surfaces: Surfaces::new(device)?,
            markers: Markers::new(device)?,
        };
        recorder.fill(&[&particles.counts, &particles.live_groups, &particles.histogram], 0);
        emitters.mark_all();
        Ok(particles)
    }

    /// Makes room for `wanted` particles, or for `limit`, and keeps those that are alive.
    fn grow(&mut self, recorder: &mut Recorder, wanted: u64, limit: u32) -> Result<(), GpuError> {
        let capacity = wanted.next_power_of_two().min(limit.into()) as usize;
        if capacity <= self.live.len() {
            return Ok(());
        }
        recorder.resize(&mut self.live, capacity)?;
        self.next.resize(capacity)?;
        self.sorting.iter_mut().try_for_each(|sorting| sorting.resize(capacity))
    }

    /// Uploads the emitters that have changed.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        emitters: &mut Emitters,
        is_repeatable: bool,
    ) -> Result<(), GpuError> {
        let most = emitters.sources.len().next_power_of_two();
        scatter.upload(recorder, &mut self.emitters, &mut emitters.records, most)?;
        scatter.upload(recorder, &mut self.joint_queries, &mut emitters.joint_queries, most)?;
        recorder.resize(&mut self.joints, self.joint_queries.len())?;
        if self.sprites.0 != emitters.sprites {
            self.sprites = (emitters.sprites.clone(), draw::upload_sprites(recorder, &emitters.sprites)?);
        }
        let covers = emitters.iter().any(|source| !source.emitter.additive);
        keep_if(covers || is_repeatable, &mut self.sorting, || Sorting::new(recorder.device, self.live.len()))?;
        self.sorting.iter_mut().for_each(|sorting| sorting.by_depth = covers);
        Ok(())
    }

    /// Runs the frame's ticks. The G-buffer is this frame's.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        (around, simulation): (&PhysicsInputs, &Simulation),
        gbuffer: &GBuffer,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        let limit = self.max_particles.min((recorder.device.max_buffer_bytes() / size_of::<Particle>() as u64) as u32);
        let (mut params, mut emissions) = self.schedule.advance(&mut scene.emitters, around.steps, limit);
        recorder
            .upload_pieces(&self.counts, [(std::mem::offset_of!(ParticleCounts, dropped), &[0; 4][..])].into_iter())?;
        if around.steps.count == 0 && emissions.iter().all(|emission| emission.clears == 0) {
            return Ok(());
        }
        let listeners = if simulation.ran_graphs { scene.listeners() } else { Vec::new() };
        let for_markers = demand::room_for_markers(scene, &listeners, simulation.max_events as usize);
        let most_alive = self.live_bound.add_spawns(params.spawn_count) + for_markers;
        self.grow(recorder, most_alive, limit)?;
        params.capacity = self.live.len() as u32;
        params.steady_share = 1.0;
        if params.capacity == limit {
            let share = f64::from(limit) * f64::from(params.spawn_stride) / demand::steady_count(scene);
            params.steady_share = share.min(1.0) as f32;
        }
        let may_overflow = most_alive > params.capacity.into() || params.steady_share < 1.0;
        if params.spawn_count > 0 {
            self.surfaces.record(recorder, around.crowd, scene, &mut emissions)?;
            let carriers = scene.emitters.iter().filter_map(|source| source.anchor.character());
            let models: BTreeSet<_> =
                carriers.map(|character| scene.characters.model_slot(character.0.slot())).collect();
            attachments::answer(recorder, around.crowd, (&self.joint_queries, &self.joints), models.into_iter())?;
        }
        recorder.replace(&mut self.emissions, &emissions)?;
        let any = |holds: fn(&Emitter) -> bool| scene.emitters.iter().any(|source| holds(&source.emitter));
        let specialization = around.specialization
            | spec::when(any(|emitter| emitter.turbulence > 0.0), spec::FORCES)
            | spec::when(any(|emitter| emitter.hits_depth), spec::DEPTH_COLLISION);
        let mut stepping = Stepping { around, gbuffer, specialization, params };

        let update = self.stepping(&shaders::SIMULATE_PARTICLES_UPDATE_COMP, &stepping).read("particles", &self.live);
        update.dispatch_indirect(recorder, &self.live_groups, 0)?;
        if !listeners.is_empty() {
            self.markers.record(recorder, (around, simulation), &listeners, (&self.emitters, &self.counts))?;
        }
        let first_round = if may_overflow { 0 } else { THINNING_ROUNDS };
        for round in first_round..=THINNING_ROUNDS {
            stepping.params.round = round;
            self.give_birth(recorder, &stepping, !listeners.is_empty())?;
        }
        let publish = Call::compute(&shaders::SIMULATE_PARTICLES_PUBLISH_COMP).write("counts", &self.counts);
        publish.write("live_groups", &self.live_groups).push(&params).dispatch(recorder, 1)?;
        std::mem::swap(&mut self.live, &mut self.next);
        Ok(())
    }

    /// Makes the frame's new particles. A round of thinning only counts them, and narrows down which have room.
    fn give_birth(&self, recorder: &mut Recorder, stepping: &Stepping, has_markers: bool) -> Result<(), GpuError> {
        let Stepping { around, params, .. } = stepping;
        let birth = |kernel| self.stepping(kernel, stepping).write("histogram", &self.histogram);
        birth(&shaders::SIMULATE_PARTICLES_SPAWN_COMP)
            .read("joints", &self.joints)
            .read("headers", &around.crowd.characters.headers)
            .read("triangles", &self.surfaces.triangles)
            .read("vertices", &self.surfaces.vertices)
            .dispatch(recorder, params.spawn_count)?;
        if has_markers {
            birth(&shaders::SIMULATE_PARTICLES_BURST_COMP)
                .read("joints", &self.markers.joints)
                .read("bursts", &self.markers.bursts)
                .dispatch_indirect(recorder, &self.markers.groups, 0)?;
        }
        if params.round == THINNING_ROUNDS {
            return Ok(());
        }
        Call::compute(&shaders::SIMULATE_PARTICLES_THIN_COMP)
            .read("world", around.world)
            .write("counts", &self.counts)
            .write("histogram", &self.histogram)
            .push(params)
            .dispatch(recorder, 1)
    }

    /// A kernel that includes `simulate/particles/pool.glsl`, with what that binds.
    fn stepping<'a>(&'a self, kernel: &'static Shader, stepping: &Stepping<'a>) -> Call<'a> {
        stepping
            .gbuffer
            .bind(stepping.around.kernel(kernel))
            .specialize(stepping.specialization)
            .read("view", stepping.around.crowd.view)
            .read("emitters", &self.emitters)
            .read("emissions", &self.emissions)
            .write("counts", &self.counts)
            .write("next_particles", &self.next)
            .push(&stepping.params)
    }
}

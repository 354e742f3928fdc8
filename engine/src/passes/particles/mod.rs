//! One pool of particles for all emitters, advanced by three dispatches and drawn by one indirect draw. It grows as they
//! need, and at its limit thins them all by the same share.

mod demand;
mod draw;
mod markers;
mod schedule;
mod surfaces;
#[cfg(test)]
pub(crate) mod twin;

use std::collections::BTreeSet;

use throng_shaders::layout::{
    Affine, Attachment, DispatchArgs, Emission, EmitterRecord, Particle, ParticleCounts, ParticleParams,
    THINNING_ROUNDS, switch,
};
use throng_shaders::{self as shaders, Shader};

pub(crate) use demand::Census;
pub(crate) use schedule::Schedule;

use super::gbuffer::GBuffer;
use super::physics::Surroundings;
use super::simulate::Simulation;
use super::{attach, keep_if};
use crate::Scene;
use crate::effect::{Emitter, Sprite};
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, GpuError, Image};
use crate::mirror::Scatter;
use crate::scene::Emitters;
use draw::Sorting;
use markers::Markers;
use surfaces::Surfaces;

/// The pool starts with room for this many, and doubles.
const FIRST_CAPACITY: u32 = 1 << 16;

pub(crate) struct Particles {
    /// What the settings let the pool grow to.
    pub max_particles: u32,
    pub census: Census,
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
    questions: Buffer<Attachment>,
    joints: Buffer<Affine>,
    sprites: (Vec<Sprite>, Image),
    schedule: Schedule,
    surfaces: Surfaces,
    markers: Markers,
}

/// What one frame's kernels have in common.
struct Stepping<'a> {
    around: &'a Surroundings<'a>,
    gbuffer: &'a GBuffer,
    switches: u32,
    params: ParticleParams,
}

impl Particles {
    /// An empty pool.
    pub fn new(frame: &mut Frame, max_particles: u32, emitters: &mut Emitters) -> Result<Self, GpuError> {
        let (device, capacity) = (frame.device, max_particles.min(FIRST_CAPACITY));
        let particles = Self {
            max_particles,
            census: Census::default(),
            histogram: Buffer::new(device, "new particles by priority", 256)?,
            counts: Buffer::new(device, "particle counts", 1)?,
            live: Buffer::new(device, "particles A", capacity as usize)?,
            sorting: None,
            next: Buffer::new(device, "particles B", capacity as usize)?,
            live_groups: Buffer::new(device, "particle groups", 1)?,
            emitters: Buffer::new(device, "emitters", 0)?,
            emissions: Buffer::new(device, "emissions", 0)?,
            questions: Buffer::new(device, "emitters' questions", 0)?,
            joints: Buffer::new(device, "emitters' joints", 0)?,
            sprites: (Vec::new(), draw::upload_sprites(frame, &[])?),
            schedule: Schedule::default(),
            surfaces: Surfaces::new(device)?,
            markers: Markers::new(device)?,
        };
        frame.fill(&[&particles.counts, &particles.live_groups, &particles.histogram], 0);
        emitters.mark_all();
        Ok(particles)
    }

    /// Makes room for `wanted` particles, or for `limit`, and keeps those that are alive.
    fn grow(&mut self, frame: &mut Frame, wanted: u64, limit: u32) -> Result<(), GpuError> {
        let capacity = wanted.next_power_of_two().min(limit.into()) as usize;
        if capacity <= self.live.len() {
            return Ok(());
        }
        frame.resize(&mut self.live, capacity)?;
        self.next.resize(capacity)?;
        self.sorting.iter_mut().try_for_each(|sorting| sorting.resize(capacity))
    }

    /// Uploads the emitters that have changed.
    pub fn upload(
        &mut self,
        frame: &mut Frame,
        scatter: &mut Scatter,
        emitters: &mut Emitters,
        is_repeatable: bool,
    ) -> Result<(), GpuError> {
        let most = emitters.sources.len().next_power_of_two();
        scatter.upload(frame, &mut self.emitters, &mut emitters.records, most)?;
        scatter.upload(frame, &mut self.questions, &mut emitters.questions, most)?;
        frame.resize(&mut self.joints, self.questions.len())?;
        if self.sprites.0 != emitters.sprites {
            self.sprites = (emitters.sprites.clone(), draw::upload_sprites(frame, &emitters.sprites)?);
        }
        let covers = emitters.iter().any(|source| !source.emitter.additive);
        keep_if(covers || is_repeatable, &mut self.sorting, || Sorting::new(frame.device, self.live.len()))?;
        self.sorting.iter_mut().for_each(|sorting| sorting.by_depth = covers);
        Ok(())
    }

    /// Runs the frame's ticks. The G-buffer is this frame's.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        (around, simulation): (&Surroundings, &Simulation),
        gbuffer: &GBuffer,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        let limit = self.max_particles.min((frame.device.max_buffer_bytes() / size_of::<Particle>() as u64) as u32);
        let (mut params, mut emissions) = self.schedule.advance(&mut scene.emitters, around.steps, limit);
        frame
            .upload_pieces(&self.counts, [(std::mem::offset_of!(ParticleCounts, dropped), &[0; 4][..])].into_iter())?;
        if around.steps.count == 0 && emissions.iter().all(|emission| emission.clears == 0) {
            return Ok(());
        }
        let listeners = if simulation.ran_graphs { scene.listeners() } else { Vec::new() };
        let for_markers = demand::room_for_markers(scene, &listeners, simulation.max_events as usize);
        let most_alive = self.census.add_spawns(params.spawn_count) + for_markers;
        self.grow(frame, most_alive, limit)?;
        params.capacity = self.live.len() as u32;
        params.steady_share = 1.0;
        if params.capacity == limit {
            let share = f64::from(limit) * f64::from(params.spawn_stride) / demand::steady_count(scene);
            params.steady_share = share.min(1.0) as f32;
        }
        let may_overflow = most_alive > params.capacity.into() || params.steady_share < 1.0;
        if params.spawn_count > 0 {
            self.surfaces.record(frame, around.crowd, scene, &mut emissions)?;
            let carriers = scene.emitters.iter().filter_map(|source| source.anchor.character());
            let models: BTreeSet<_> =
                carriers.map(|character| scene.characters.model_slot(character.0.slot())).collect();
            attach::answer(frame, around.crowd, (&self.questions, &self.joints), models.into_iter())?;
        }
        frame.replace(&mut self.emissions, &emissions)?;
        let any = |holds: fn(&Emitter) -> bool| scene.emitters.iter().any(|source| holds(&source.emitter));
        let switches = around.switches
            | switch::when(any(|emitter| emitter.turbulence > 0.0), switch::STIRRED)
            | switch::when(any(|emitter| emitter.hits_depth), switch::DEPTH_COLLISION);
        let mut stepping = Stepping { around, gbuffer, switches, params };

        let update = self.stepping(&shaders::PARTICLES_UPDATE_COMP, &stepping).read("particles", &self.live);
        update.dispatch_indirect(frame, &self.live_groups, 0)?;
        if !listeners.is_empty() {
            self.markers.record(frame, (around, simulation), &listeners, (&self.emitters, &self.counts))?;
        }
        let first_round = if may_overflow { 0 } else { THINNING_ROUNDS };
        for round in first_round..=THINNING_ROUNDS {
            stepping.params.round = round;
            self.give_birth(frame, &stepping, !listeners.is_empty())?;
        }
        let publish = Call::compute(&shaders::PARTICLES_PUBLISH_COMP).write("counts", &self.counts);
        publish.write("live_groups", &self.live_groups).push(&params).dispatch(frame, 1)?;
        std::mem::swap(&mut self.live, &mut self.next);
        Ok(())
    }

    /// Makes the frame's new particles. A round of thinning only counts them, and narrows down which have room.
    fn give_birth(&self, frame: &mut Frame, stepping: &Stepping, has_markers: bool) -> Result<(), GpuError> {
        let Stepping { around, params, .. } = stepping;
        let birth = |kernel| self.stepping(kernel, stepping).write("histogram", &self.histogram);
        birth(&shaders::PARTICLES_SPAWN_COMP)
            .read("joints", &self.joints)
            .read("looks", &around.crowd.characters.looks)
            .read("triangles", &self.surfaces.triangles)
            .read("vertices", &self.surfaces.vertices)
            .dispatch(frame, params.spawn_count)?;
        if has_markers {
            birth(&shaders::PARTICLES_BURST_COMP)
                .read("joints", &self.markers.joints)
                .read("bursts", &self.markers.bursts)
                .dispatch_indirect(frame, &self.markers.groups, 0)?;
        }
        if params.round == THINNING_ROUNDS {
            return Ok(());
        }
        Call::compute(&shaders::PARTICLES_THIN_COMP)
            .read("world", around.world)
            .write("counts", &self.counts)
            .write("histogram", &self.histogram)
            .push(params)
            .dispatch(frame, 1)
    }

    /// A kernel that includes `particles/pool.glsl`, with what that binds.
    fn stepping<'a>(&'a self, kernel: &'static Shader, stepping: &Stepping<'a>) -> Call<'a> {
        stepping
            .gbuffer
            .bind(stepping.around.kernel(kernel))
            .switches(stepping.switches)
            .read("view", stepping.around.crowd.view)
            .read("emitters", &self.emitters)
            .read("emissions", &self.emissions)
            .write("counts", &self.counts)
            .write("next_particles", &self.next)
            .push(&stepping.params)
    }
}

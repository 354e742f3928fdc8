//! One pool of particles for all emitters, advanced by three dispatches and drawn by one indirect draw.

mod draw;
mod markers;
mod schedule;
mod surfaces;
#[cfg(test)]
pub(crate) mod twin;

use std::collections::BTreeSet;

use throng_shaders::layout::{
    Affine, Attachment, DispatchArgs, Emission, EmitterRecord, Particle, ParticleCounts, ParticleParams, switch,
};
use throng_shaders::{self as shaders, Shader};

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

pub(crate) struct Particles {
    pub counts: Buffer<ParticleCounts>,
    pub live: Buffer<Particle>,
    /// Only while some hide what is behind them.
    pub sorting: Option<Sorting>,
    next: Buffer<Particle>,
    live_groups: Buffer<DispatchArgs>,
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
    pub fn new(frame: &mut Frame, capacity: u32, emitters: &mut Emitters) -> Result<Self, GpuError> {
        let device = frame.device;
        let particles = Self {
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
        frame.fill(&[&particles.counts, &particles.live_groups], 0);
        emitters.mark_all();
        Ok(particles)
    }

    pub fn capacity(&self) -> u32 {
        self.live.len() as u32
    }

    /// Uploads the emitters that have changed.
    pub fn upload(
        &mut self,
        frame: &mut Frame,
        scatter: &mut Scatter,
        emitters: &mut Emitters,
    ) -> Result<(), GpuError> {
        let most = emitters.sources.len().next_power_of_two();
        scatter.upload(frame, &mut self.emitters, &mut emitters.records, most)?;
        scatter.upload(frame, &mut self.questions, &mut emitters.questions, most)?;
        frame.resize(&mut self.joints, self.questions.len())?;
        if self.sprites.0 != emitters.sprites {
            self.sprites = (emitters.sprites.clone(), draw::upload_sprites(frame, &emitters.sprites)?);
        }
        let covers = emitters.iter().any(|source| !source.emitter.additive);
        keep_if(covers, &mut self.sorting, || Sorting::new(frame.device, self.live.len()))
    }

    /// Runs the frame's ticks. The G-buffer is this frame's.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        (around, simulation): (&Surroundings, &Simulation),
        gbuffer: &GBuffer,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        let (params, mut emissions) = self.schedule.advance(&mut scene.emitters, around.steps, self.live.len() as u32);
        frame
            .upload_pieces(&self.counts, [(std::mem::offset_of!(ParticleCounts, dropped), &[0; 4][..])].into_iter())?;
        if around.steps.count == 0 && emissions.iter().all(|emission| emission.clears == 0) {
            return Ok(());
        }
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
        let stepping = Stepping { around, gbuffer, switches, params };

        let update = self.stepping(&shaders::PARTICLES_UPDATE_COMP, &stepping).read("particles", &self.live);
        update.dispatch_indirect(frame, &self.live_groups, 0)?;
        self.stepping(&shaders::PARTICLES_SPAWN_COMP, &stepping)
            .read("joints", &self.joints)
            .read("looks", &around.crowd.characters.looks)
            .read("triangles", &self.surfaces.triangles)
            .read("vertices", &self.surfaces.vertices)
            .dispatch(frame, params.spawn_count)?;
        let listeners = if simulation.ran_graphs { scene.listeners() } else { Vec::new() };
        if !listeners.is_empty() {
            self.markers.record(frame, (around, simulation), &listeners, (&self.emitters, &self.counts))?;
            let burst = self.stepping(&shaders::PARTICLES_BURST_COMP, &stepping).read("joints", &self.markers.joints);
            burst.read("bursts", &self.markers.bursts).dispatch_indirect(frame, &self.markers.groups, 0)?;
        }
        let publish = Call::compute(&shaders::PARTICLES_PUBLISH_COMP).write("counts", &self.counts);
        publish.write("live_groups", &self.live_groups).push(&params).dispatch(frame, 1)?;
        std::mem::swap(&mut self.live, &mut self.next);
        Ok(())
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

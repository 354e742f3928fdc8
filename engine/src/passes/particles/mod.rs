//! One pool of particles for all emitters, advanced by three dispatches and drawn by one indirect draw.

mod schedule;
#[cfg(test)]
pub(crate) mod twin;

use throng_shaders as shaders;
use throng_shaders::layout::{DispatchArgs, EmitterState, Particle, ParticleCounts, ParticleParams, View};

pub(crate) use schedule::Schedule;

use crate::Scene;
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Blend, Buffer, DepthUse, GpuError, Image, RasterState};

pub(crate) struct Particles {
    pub counts: Buffer<ParticleCounts>,
    pub live: Buffer<Particle>,
    next: Buffer<Particle>,
    emitters: Buffer<EmitterState>,
    update_groups: Buffer<DispatchArgs>,
    schedule: Schedule,
    params: ParticleParams,
}

impl Particles {
    /// An empty pool whose emitters start at `clock_ns`.
    pub fn new(frame: &mut Frame, capacity: u32, clock_ns: u64) -> Result<Self, GpuError> {
        let device = frame.device;
        let particles = Self {
            counts: Buffer::new(device, "particle counts", 1)?,
            live: Buffer::new(device, "particles A", capacity as usize)?,
            next: Buffer::new(device, "particles B", capacity as usize)?,
            emitters: Buffer::new(device, "emitters", 0)?,
            update_groups: Buffer::new(device, "particle update groups", 1)?,
            schedule: Schedule::new(clock_ns),
            params: ParticleParams { capacity, ..ParticleParams::default() },
        };
        frame.fill(&[&particles.counts, &particles.update_groups], 0);
        Ok(particles)
    }

    pub fn capacity(&self) -> u32 {
        self.params.capacity
    }

    /// Brings the pool up to the scene's clock.
    pub fn advance(&mut self, frame: &mut Frame, scene: &Scene) -> Result<(), GpuError> {
        let (params, emitters) = self.schedule.advance(scene, self.capacity());
        self.params = params;
        self.emitters.resize(emitters.len())?;
        frame.upload(&self.emitters, &emitters)?;
        if params.ticks == 0 && params.spawn_count == 0 {
            return Ok(());
        }
        let filling = |kernel| {
            let call = Call::compute(kernel).read("emitters", &self.emitters).write("counts", &self.counts);
            call.write("next_particles", &self.next).push(&params)
        };
        filling(&shaders::PARTICLES_UPDATE_COMP).read("particles", &self.live).dispatch_indirect(
            frame,
            &self.update_groups,
            0,
        )?;
        filling(&shaders::PARTICLES_SPAWN_COMP).dispatch(frame, params.spawn_count)?;
        let publish = Call::compute(&shaders::PARTICLES_PUBLISH_COMP)
            .write("counts", &self.counts)
            .write("update_groups", &self.update_groups);
        publish.push(&params).dispatch(frame, 1)?;
        std::mem::swap(&mut self.live, &mut self.next);
        Ok(())
    }

    /// Adds their light to `light`, where they are in front of `depth`.
    pub fn draw(
        &self,
        frame: &mut Frame,
        view: &Buffer<View>,
        (light, depth): (&Image, &Image),
        switches: u32,
    ) -> Result<(), GpuError> {
        let mut raster = Raster::continuing(&[light.view()], Some(depth.view()));
        let call = Call::draw(&shaders::PARTICLES_DRAW_VERT, &shaders::PARTICLES_DRAW_FRAG)
            .state(RasterState { depth: DepthUse::Test, blend: Blend::Over, ..RasterState::default() })
            .read("view", view)
            .read("emitters", &self.emitters)
            .read("particles", &self.live);
        raster.draw_indirect(call.switches(switches).push(&self.params), &self.counts);
        raster.record(frame)
    }
}

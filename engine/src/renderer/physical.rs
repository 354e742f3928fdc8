//! The passes of physical animation. Each is there only while the scene has any of its kind.

use throng_shaders::layout::World;

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, Scatter};
use crate::passes::keep_if;
use crate::passes::simulate::bodies::BodyPass;
use crate::passes::simulate::cloth::ClothPass;
use crate::passes::simulate::particles::Particles;
use crate::passes::simulate::physics::{PhysicsInputs, Steps};
use crate::{Scene, Settings};

/// The particle pool outlives its last emitter by this many frames, so that short effects do not keep making it again.
const PARTICLES_LINGER_FRAMES: u32 = 600;

/// The world and the clock that the three share.
pub(crate) struct Shared {
    pub world: Buffer<World>,
    steps: Steps,
    specialization: u32,
}

impl Shared {
    pub fn around<'a>(&'a self, crowd: Crowd<'a>) -> PhysicsInputs<'a> {
        PhysicsInputs { crowd, world: &self.world, steps: self.steps, specialization: self.specialization }
    }
}

pub(crate) struct Physical {
    pub shared: Shared,
    pub particles: Option<Particles>,
    pub bodies: Option<BodyPass>,
    pub cloth: Option<ClothPass>,
    /// The frames that the pool has left without an emitter.
    particles_linger: u32,
}

impl Physical {
    /// Its first frame takes in what time has passed, as far as a frame may.
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let shared = Shared { world: Buffer::new(device, "world", 1)?, steps: Steps::default(), specialization: 0 };
        Ok(Self { shared, particles: None, bodies: None, cloth: None, particles_linger: 0 })
    }

    pub fn is_idle(&self) -> bool {
        self.particles.is_none() && self.bodies.is_none() && self.cloth.is_none()
    }

    /// Begins a frame: counts its ticks, makes or drops the passes, and uploads what does not wait for a tick.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        scene: &mut Scene,
        settings: &Settings,
    ) -> Result<(), GpuError> {
        self.shared.steps = Steps::new(self.shared.steps.end, scene.clock_ns);
        self.particles_linger =
            if scene.emitters.count() > 0 { PARTICLES_LINGER_FRAMES } else { self.particles_linger.saturating_sub(1) };
        let most = (self.particles_linger > 0).then_some(settings.max_particles);
        if self.particles.as_ref().map(|particles| particles.max_particles) != most {
            self.particles = most.map(|most| Particles::new(recorder, most, &mut scene.emitters)).transpose()?;
        }
        if self.cloth.as_ref().map(|cloth| cloth.poses) != scene.cloths.poses {
            self.cloth =
                scene.cloths.poses.map(|poses| ClothPass::new(recorder, poses, &mut scene.cloths)).transpose()?;
        }
        let has_bodies = scene.bodies.count() > 0 || !scene.bodies.requests.is_empty();
        keep_if(has_bodies, &mut self.bodies, || BodyPass::new(recorder.device))?;
        if !has_bodies && scene.bodies.records.len() > 0 {
            scene.bodies = Default::default();
        }
        if self.is_idle() {
            return Ok(());
        }
        if let Some(particles) = &mut self.particles {
            particles.upload(recorder, scatter, &mut scene.emitters, settings.repeatable_particles)?;
        }
        self.cloth.iter_mut().try_for_each(|cloth| cloth.upload(recorder, scatter, scene))?;
        self.shared.specialization = PhysicsInputs::specialization_of(scene);
        // It has been checked, unless only an empty pool lingers.
        recorder.upload(&self.shared.world, &[self.shared.steps.into_world(scene.physics.pack().unwrap_or_default())])
    }
}

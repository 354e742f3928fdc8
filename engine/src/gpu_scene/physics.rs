//! The world that particles, bodies and cloth move in, and the buffers of each while the scene has any.

use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{BodyRecord, World};

use super::scatter::grow_to;
use super::{ClothBuffers, EmitterBuffers, PhysicsTicks};
use crate::Scene;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::scene::Emitters;

/// The particle pool outlives its last emitter by this many frames, so that short effects do not keep making it again.
const POOL_LINGER_FRAMES: u32 = 600;

pub(crate) struct PhysicsBuffers {
    pub world: Buffer<World>,
    /// This frame's.
    pub ticks: PhysicsTicks,
    /// Any of `TERRAIN`, `LEVEL` and `FORCES`.
    pub specialization: Specialization,
    pub emitters: Option<EmitterBuffers>,
    pub cloths: Option<ClothBuffers>,
    pub bodies: Option<Buffer<BodyRecord>>,
    /// The frames that the particle pool has left without an emitter.
    pool_frames_left: u32,
}

impl PhysicsBuffers {
    /// Its first frame takes in the time that has passed on the scene's clock, as far as one frame may.
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            world: Buffer::new(device, "world", 1)?,
            ticks: PhysicsTicks::default(),
            specialization: spec::NONE,
            emitters: None,
            cloths: None,
            bodies: None,
            pool_frames_left: 0,
        })
    }

    pub(super) fn is_idle(&self) -> bool {
        self.emitters.is_none() && self.bodies.is_none() && self.cloths.is_none()
    }

    /// Whether there is a particle pool in this frame. Call it once a frame.
    pub(super) fn needs_particle_pool(&mut self, emitters: &Emitters) -> bool {
        self.pool_frames_left =
            if emitters.count() > 0 { POOL_LINGER_FRAMES } else { self.pool_frames_left.saturating_sub(1) };
        self.pool_frames_left > 0
    }

    /// Makes room for so many bodies' records, or drops their buffer.
    pub(super) fn fit_bodies(&mut self, recorder: &mut Recorder, count: Option<usize>) -> Result<(), GpuError> {
        let Some(count) = count else {
            self.bodies = None;
            return Ok(());
        };
        let records = self.bodies.take().map_or_else(|| Buffer::new(recorder.device, "bodies", 0), Ok)?;
        grow_to(recorder, self.bodies.insert(records), count)
    }

    pub(super) fn upload_world(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<(), GpuError> {
        if self.is_idle() {
            return Ok(());
        }
        let has_forces = !(scene.physics.colliders.is_empty() && scene.physics.fields.is_empty());
        self.specialization = spec::when(scene.terrain.is_some(), spec::TERRAIN)
            | spec::when(has_forces, spec::FORCES)
            | spec::when(scene.navigation.is_some(), spec::LEVEL);
        recorder.upload(&self.world, &[self.ticks.into_world(scene.packed_physics.world)])
    }
}

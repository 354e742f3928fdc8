//! Turns the frame's markers into bursts, on the device.

use std::collections::BTreeSet;

use throng_shaders as shaders;
use throng_shaders::layout::{
    Affine, Attachment, Burst, DispatchArgs, EmitterRecord, Listener, ParticleCounts, ParticleParams,
};

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::passes::simulate::actors::Simulation;
use crate::passes::simulate::attachments;
use crate::passes::simulate::physics::PhysicsInputs;

pub(super) struct Markers {
    pub bursts: Buffer<Burst>,
    /// Where each burst is.
    pub joints: Buffer<Affine>,
    /// One workgroup for each.
    pub groups: Buffer<DispatchArgs>,
    listeners: Buffer<Listener>,
    joint_queries: Buffer<Attachment>,
}

impl Markers {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            bursts: Buffer::new(device, "markers' bursts", 0)?,
            joints: Buffer::new(device, "bursts' joints", 0)?,
            groups: Buffer::new(device, "burst groups", 1)?,
            listeners: Buffer::new(device, "listeners", 0)?,
            joint_queries: Buffer::new(device, "bursts' questions", 0)?,
        })
    }

    /// There is room for a burst for each event that a frame can bring back.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        (around, simulation): (&PhysicsInputs, &Simulation),
        listeners: &[Listener],
        (emitters, counts): (&Buffer<EmitterRecord>, &Buffer<ParticleCounts>),
    ) -> Result<(), GpuError> {
        let room =
            (simulation.max_events as usize).min(recorder.device.max_buffer_bytes() as usize / size_of::<Attachment>());
        self.bursts.resize(room).and(self.joints.resize(room)).and(self.joint_queries.resize(room))?;
        recorder.replace(&mut self.listeners, listeners)?;
        recorder.fill(&[&self.joint_queries, &self.groups], 0);
        let (listener_count, first_event_tick) = (listeners.len() as u32, simulation.first_tick as u32);
        around
            .kernel(&shaders::SIMULATE_PARTICLES_LISTEN_COMP)
            .read("view", around.crowd.view)
            .read("event_count", &simulation.event_count)
            .read("events", &simulation.events)
            .read("listeners", &self.listeners)
            .read("headers", &around.crowd.characters.headers)
            .read("transforms", &around.crowd.characters.transforms)
            .read("emitters", emitters)
            .write("counts", counts)
            .write("bursts", &self.bursts)
            .write("joint_queries", &self.joint_queries)
            .write("groups", &self.groups)
            .push(&ParticleParams { listener_count, first_event_tick, ..ParticleParams::default() })
            .dispatch(recorder, simulation.events.len() as u32)?;
        let models: BTreeSet<_> = listeners.iter().map(|listener| listener.model as usize).collect();
        attachments::answer(recorder, around.crowd, (&self.joint_queries, &self.joints), models.into_iter())
    }
}

//! Turns the frame's markers into bursts, on the device.

use std::collections::BTreeSet;

use throng_shaders as shaders;
use throng_shaders::layout::{
    Affine, Attachment, Burst, DispatchArgs, EmitterRecord, Listener, ParticleCounts, ParticleParams,
};

use crate::frame::Frame;
use crate::gpu::{Buffer, Device, GpuError};
use crate::passes::attach;
use crate::passes::physics::Surroundings;
use crate::passes::simulate::Simulation;

pub(super) struct Markers {
    pub bursts: Buffer<Burst>,
    /// Where each burst is.
    pub joints: Buffer<Affine>,
    /// One workgroup for each.
    pub groups: Buffer<DispatchArgs>,
    listeners: Buffer<Listener>,
    questions: Buffer<Attachment>,
}

impl Markers {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            bursts: Buffer::new(device, "markers' bursts", 0)?,
            joints: Buffer::new(device, "bursts' joints", 0)?,
            groups: Buffer::new(device, "burst groups", 1)?,
            listeners: Buffer::new(device, "listeners", 0)?,
            questions: Buffer::new(device, "bursts' questions", 0)?,
        })
    }

    /// There is room for a burst for each event that a frame can bring back.
    pub fn record(
        &mut self,
        frame: &mut Frame,
        (around, simulation): (&Surroundings, &Simulation),
        listeners: &[Listener],
        (emitters, counts): (&Buffer<EmitterRecord>, &Buffer<ParticleCounts>),
    ) -> Result<(), GpuError> {
        let room =
            (simulation.max_events as usize).min(frame.device.max_buffer_bytes() as usize / size_of::<Attachment>());
        self.bursts.resize(room).and(self.joints.resize(room)).and(self.questions.resize(room))?;
        frame.replace(&mut self.listeners, listeners)?;
        frame.fill(&[&self.questions, &self.groups], 0);
        let (listener_count, first_event_tick) = (listeners.len() as u32, simulation.first_tick as u32);
        around
            .kernel(&shaders::PARTICLES_LISTEN_COMP)
            .read("view", around.crowd.view)
            .read("event_count", &simulation.event_count)
            .read("events", &simulation.events)
            .read("listeners", &self.listeners)
            .read("looks", &around.crowd.characters.looks)
            .read("transforms", &around.crowd.characters.transforms)
            .read("emitters", emitters)
            .write("counts", counts)
            .write("bursts", &self.bursts)
            .write("questions", &self.questions)
            .write("groups", &self.groups)
            .push(&ParticleParams { listener_count, first_event_tick, ..ParticleParams::default() })
            .dispatch(frame, simulation.events.len() as u32)?;
        let models: BTreeSet<_> = listeners.iter().map(|listener| listener.model as usize).collect();
        attach::answer(frame, around.crowd, (&self.questions, &self.joints), models.into_iter())
    }
}

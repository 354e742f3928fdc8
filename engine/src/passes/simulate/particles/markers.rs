//! Turns the frame's marker events into bursts of particles, on the device.

use throng_shaders as shaders;
use throng_shaders::layout::{Affine, Attachment, Burst, DispatchArgs, Listener, ParticleCounts, ParticleParams};

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::EmitterBuffers;
use crate::passes::simulate::actors::GraphEvents;
use crate::passes::simulate::attachments;
use crate::passes::simulate::physics::PhysicsInputs;

pub(super) struct Markers {
    pub bursts: Buffer<Burst>,
    /// The world matrix of each burst's joint.
    pub joints: Buffer<Affine>,
    /// The indirect dispatch that spawns the bursts, with one workgroup for each.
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
            joint_queries: Buffer::new(device, "bursts' joint queries", 0)?,
        })
    }

    /// Lists the bursts and finds their joints. There is room for as many bursts as a frame can report events to the
    /// host.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        physics: PhysicsInputs,
        events: &GraphEvents,
        listeners: &[Listener],
        emitters: &EmitterBuffers,
        counts: &Buffer<ParticleCounts>,
    ) -> Result<(), GpuError> {
        let room =
            (events.most_for_host as usize).min(recorder.device.max_buffer_bytes() as usize / size_of::<Attachment>());
        self.bursts.resize(room)?;
        self.joints.resize(room)?;
        self.joint_queries.resize(room)?;
        recorder.replace(&mut self.listeners, listeners)?;
        recorder.fill(&[&self.joint_queries, &self.groups], 0);
        let listener_count = listeners.len() as u32;
        let first_event_tick = events.first_tick.unwrap_or(0) as u32;
        physics
            .kernel(&shaders::SIMULATE_PARTICLES_LISTEN_COMP)
            .read("view", physics.crowd.view)
            .read("event_count", &events.count)
            .read("events", &events.records)
            .read("listeners", &self.listeners)
            .read("headers", &physics.crowd.characters.headers)
            .read("transforms", &physics.crowd.characters.transforms)
            .read("emitters", &emitters.records)
            .write("counts", counts)
            .write("bursts", &self.bursts)
            .write("joint_queries", &self.joint_queries)
            .write("groups", &self.groups)
            .push(&ParticleParams { listener_count, first_event_tick, ..ParticleParams::default() })
            .dispatch(recorder, events.records.len() as u32)?;
        attachments::query_joints(recorder, physics.crowd, &self.joint_queries, &self.joints)
    }
}

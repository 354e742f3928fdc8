//! The actors' arrays on the device.

use std::sync::Arc;

use throng_shaders::layout::{Actor, ActorParams, Agent, Attachment};

use super::fit;
use super::scatter::Scatter;
use crate::Terrain;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::scene::Actors;

pub(crate) struct ActorBuffers {
    /// The ticks that have run; `None` while there are no actors.
    pub ticks: Option<u64>,
    pub stage: Buffer<ActorParams>,
    pub records: Buffer<Actor>,
    pub agents: Buffer<Agent>,
    pub arena: Buffer<u32>,
    pub attachments: Buffer<Attachment>,
    pub heights: Buffer<f32>,
    /// What `heights` holds.
    terrain: Option<Arc<[f32]>>,
}

impl ActorBuffers {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let heights = Buffer::new(device, "terrain heights", 0)?;
        let device = &device.spending_on(Purpose::Characters);
        Ok(Self {
            ticks: None,
            stage: Buffer::new(device, "actor_params", 1)?,
            records: Buffer::new(device, "actors", 0)?,
            agents: Buffer::new(device, "agents", 0)?,
            arena: Buffer::new(device, "actors' arena", 0)?,
            attachments: Buffer::new(device, "attachments", 0)?,
            heights,
            terrain: None,
        })
    }

    /// Makes room for the arrays, and uploads what does not wait for a tick.
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        actors: &mut Actors,
        terrain: Option<&Terrain>,
    ) -> Result<(), GpuError> {
        fit(recorder, &mut self.records, actors.records.len())?;
        fit(recorder, &mut self.agents, actors.agents.len())?;
        fit(recorder, &mut self.arena, actors.arena.words.len())?;
        let most = recorder.device.max_buffer_bytes() as usize / size_of::<Attachment>();
        scatter.upload(recorder, &mut self.attachments, &mut actors.attachments.list, most)?;
        self.upload_terrain(recorder, terrain)
    }

    pub fn upload_terrain(&mut self, recorder: &mut Recorder, terrain: Option<&Terrain>) -> Result<(), GpuError> {
        let heights = terrain.map(|terrain| terrain.heights.clone());
        if heights.as_ref().map(Arc::as_ptr) != self.terrain.as_ref().map(Arc::as_ptr) {
            self.heights.resize(heights.as_ref().map_or(0, |heights| heights.len()))?;
            recorder.upload(&self.heights, heights.as_deref().unwrap_or_default())?;
            self.terrain = heights;
        }
        Ok(())
    }

    /// Uploads what the host wrote until so many ticks had run.
    pub fn catch_up(
        &self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        actors: &mut Actors,
        tick: u64,
    ) -> Result<(), GpuError> {
        scatter.catch_up(recorder, &self.records, &mut actors.records, tick)?;
        scatter.catch_up(recorder, &self.agents, &mut actors.agents, tick)?;
        scatter.catch_up(recorder, &self.arena, &mut actors.arena.words, tick)
    }

    /// Binds what `common/actors.glsl` declares, whether the kernel reads or writes it.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        call.read("actor_params", &self.stage)
            .read("heights", &self.heights)
            .access("actors", &self.records)
            .access("arena", &self.arena)
    }
}

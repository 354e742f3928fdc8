//! The actors' arrays on the device.

use std::sync::Arc;

use throng_shaders::layout::{Actor, Attachment, Mover, Stage};

use super::fit;
use super::scatter::Scatter;
use crate::Terrain;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::scene::Actors;

pub(crate) struct ActorBuffers {
    /// The ticks that have run; `None` while there are no actors.
    pub ticks: Option<u64>,
    pub stage: Buffer<Stage>,
    pub records: Buffer<Actor>,
    pub movers: Buffer<Mover>,
    pub words: Buffer<u32>,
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
            stage: Buffer::new(device, "stage", 1)?,
            records: Buffer::new(device, "actors", 0)?,
            movers: Buffer::new(device, "movers", 0)?,
            words: Buffer::new(device, "actors' words", 0)?,
            attachments: Buffer::new(device, "attachments", 0)?,
            heights,
            terrain: None,
        })
    }

    /// Makes room for the arrays, and uploads what does not wait for a tick.
    pub fn prepare(
        &mut self,
        frame: &mut Frame,
        scatter: &mut Scatter,
        actors: &mut Actors,
        terrain: Option<&Terrain>,
    ) -> Result<(), GpuError> {
        fit(frame, &mut self.records, actors.records.len())?;
        fit(frame, &mut self.movers, actors.movers.len())?;
        fit(frame, &mut self.words, actors.heap.words.len())?;
        let most = frame.device.max_buffer_bytes() as usize / size_of::<Attachment>();
        scatter.upload(frame, &mut self.attachments, &mut actors.attachments.list, most)?;
        self.upload_terrain(frame, terrain)
    }

    pub fn upload_terrain(&mut self, frame: &mut Frame, terrain: Option<&Terrain>) -> Result<(), GpuError> {
        let heights = terrain.map(|terrain| terrain.heights.clone());
        if heights.as_ref().map(Arc::as_ptr) != self.terrain.as_ref().map(Arc::as_ptr) {
            self.heights.resize(heights.as_ref().map_or(0, |heights| heights.len()))?;
            frame.upload(&self.heights, heights.as_deref().unwrap_or_default())?;
            self.terrain = heights;
        }
        Ok(())
    }

    /// Uploads what the host wrote until so many ticks had run.
    pub fn catch_up(
        &self,
        frame: &mut Frame,
        scatter: &mut Scatter,
        actors: &mut Actors,
        tick: u64,
    ) -> Result<(), GpuError> {
        scatter.catch_up(frame, &self.records, &mut actors.records, tick)?;
        scatter.catch_up(frame, &self.movers, &mut actors.movers, tick)?;
        scatter.catch_up(frame, &self.words, &mut actors.heap.words, tick)
    }

    /// Binds what `actors/stage.glsl` declares, whether the kernel reads or writes it.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        call.read("stage", &self.stage)
            .read("heights", &self.heights)
            .access("actors", &self.records)
            .access("words", &self.words)
    }
}

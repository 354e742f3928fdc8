//! The actors' arrays on the device.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec4;
use throng_shaders::layout::{Actor, ActorParams, Agent, Attachment, GraphLayerState, GraphValue, Walker};

use super::level::LevelBuffers;
use super::scatter::{Scatter, TickWrites, grow_to};
use crate::Terrain;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::scene::navigation::FieldState;
use crate::scene::{Actors, RegionChanges, WorkspaceShape};

pub(crate) struct ActorBuffers {
    /// How many ticks have run; `None` while there are no actors.
    pub(super) ticks_run: Option<u64>,
    pub params: Buffer<ActorParams>,
    pub records: Buffer<Actor>,
    pub agents: Buffer<Agent>,
    pub walkers: Buffer<Walker>,
    /// The tables of graphs and IK, and the blocks of fades, IK goals and supplied poses.
    pub arena: Buffer<u32>,
    pub layer_states: Buffer<GraphLayerState>,
    pub graph_values: Buffer<GraphValue>,
    pub attachments: Buffer<Attachment>,
    /// What posing any one of them takes.
    pub workspace_shape: WorkspaceShape,
    /// For the passes that find joints, which take turns with it. It grows to what they ask for.
    pub joint_workspace: RefCell<Buffer<UVec4>>,
    /// The terrain's.
    pub heights: Buffer<f32>,
    pub level: LevelBuffers,
    /// What `heights` holds.
    heights_source: Option<Arc<[f32]>>,
}

/// The actors' ticks of one frame, and what the host wrote between them.
pub(crate) struct ActorTicks {
    /// The number of each tick that runs.
    pub ticks: Range<u64>,
    /// Whether any character has had a graph since the last frame.
    pub has_graphs: bool,
    /// Whether the host waits for a joint, a transform or a state, which may be that of a character out of view.
    pub has_requests: bool,
    pub region_changes: RegionChanges,
    /// The routes that a snapshot has brought.
    pub restored_fields: Option<Arc<FieldState>>,
    pub(super) record_writes: TickWrites,
    pub(super) agent_writes: TickWrites,
    pub(super) walker_writes: TickWrites,
    pub(super) arena_writes: TickWrites,
    pub(super) layer_writes: TickWrites,
    pub(super) value_writes: TickWrites,
}

impl ActorTicks {
    /// Uploads what the host wrote until so many ticks had run.
    pub fn apply_writes(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        buffers: &ActorBuffers,
        tick: u64,
    ) -> Result<(), GpuError> {
        scatter.apply_until(recorder, &buffers.records, &mut self.record_writes, tick)?;
        scatter.apply_until(recorder, &buffers.agents, &mut self.agent_writes, tick)?;
        scatter.apply_until(recorder, &buffers.walkers, &mut self.walker_writes, tick)?;
        scatter.apply_until(recorder, &buffers.layer_states, &mut self.layer_writes, tick)?;
        scatter.apply_until(recorder, &buffers.graph_values, &mut self.value_writes, tick)?;
        scatter.apply_until(recorder, &buffers.arena, &mut self.arena_writes, tick)
    }
}

impl ActorBuffers {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        let heights = Buffer::new(device, "terrain heights", 0)?;
        let device = &device.spending_on(Purpose::Characters);
        Ok(Self {
            ticks_run: None,
            params: Buffer::new(device, "actors' parameters", 1)?,
            records: Buffer::new(device, "actors", 0)?,
            agents: Buffer::new(device, "agents", 0)?,
            walkers: Buffer::new(device, "walkers", 0)?,
            arena: Buffer::new(device, "actors' arena", 0)?,
            layer_states: Buffer::new(device, "graph layer states", 0)?,
            graph_values: Buffer::new(device, "graph values", 0)?,
            attachments: Buffer::new(device, "attachments", 0)?,
            workspace_shape: WorkspaceShape::default(),
            joint_workspace: RefCell::new(Buffer::new(device, "workspace for finding joints", 0)?),
            heights,
            level: LevelBuffers::new(device)?,
            heights_source: None,
        })
    }

    /// Makes room for the arrays, and uploads what does not wait for a tick.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        actors: &mut Actors,
    ) -> Result<(), GpuError> {
        self.workspace_shape = actors.workspace_shape;
        grow_to(recorder, &mut self.records, actors.records.len())?;
        grow_to(recorder, &mut self.agents, actors.agents.len())?;
        grow_to(recorder, &mut self.walkers, actors.walkers.len())?;
        grow_to(recorder, &mut self.arena, actors.arena.words.len())?;
        grow_to(recorder, &mut self.layer_states, actors.graph_states.layers.array.len())?;
        grow_to(recorder, &mut self.graph_values, actors.graph_states.values.array.len())?;
        let most = recorder.device.max_buffer_bytes() as usize / size_of::<Attachment>();
        scatter.upload(recorder, &mut self.attachments, &mut actors.attachments.list, most)?;
        Ok(())
    }

    pub(super) fn upload_terrain(
        &mut self,
        recorder: &mut Recorder,
        terrain: Option<&Terrain>,
    ) -> Result<(), GpuError> {
        let heights = terrain.map(|terrain| terrain.heights.clone());
        if heights.as_ref().map(Arc::as_ptr) != self.heights_source.as_ref().map(Arc::as_ptr) {
            self.heights.resize(heights.as_ref().map_or(0, |heights| heights.len()))?;
            recorder.upload(&self.heights, heights.as_deref().unwrap_or_default())?;
            self.heights_source = heights;
        }
        Ok(())
    }

    /// Binds what `common/actors.glsl` declares, whether the kernel reads or writes it.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        call.read("actor_params", &self.params)
            .read("heights", &self.heights)
            .access("actors", &self.records)
            .access("arena", &self.arena)
    }

    /// The same for `common/navmesh.glsl`, which includes that file.
    pub fn bind_level<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        self.level.bind(self.bind(call))
    }

    /// The same for `common/graph.glsl`, which includes that file.
    pub fn bind_graphs<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        self.bind(call).access("layer_states", &self.layer_states).access("graph_values", &self.graph_values)
    }
}

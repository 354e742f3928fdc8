//! Advances graphs and steering on a fixed tick, and shows the outcome to selection.

#[cfg(test)]
pub(crate) mod reference;

use glam::{UVec2, Vec2};
use throng_shaders as shaders;
use throng_shaders::layout::{ActorParams, EventRecord, Neighbour};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{ActorBuffers, Crowd, GpuScene};
use crate::passes::visibility::cells::Cells;
use crate::scene::ticks_at;
use crate::{Anchor, Scene};

pub(crate) struct Simulation {
    pub events: Buffer<EventRecord>,
    /// How many of them go back to the host.
    pub max_events: u32,
    pub event_count: Buffer<u32>,
    /// This and the next are of the last frame.
    pub first_tick: u64,
    pub ran_graphs: bool,
    stage: ActorParams,
    squares: Buffer<u32>,
    neighbours: Buffer<Neighbour>,
}

/// What the renderer asks of one frame.
#[derive(Clone, Copy)]
pub(crate) struct Orders {
    pub max_ticks: u32,
    pub max_events: u32,
    /// Then attachments are placed whether or not the first view sees them.
    pub has_more_views: bool,
}

fn params_of(scene: &Scene, orders: Orders) -> ActorParams {
    let (actors, terrain) = (&scene.actors, scene.terrain.as_ref());
    // Those must hear every character, however few of the events the host wants.
    let has_marker_emitters = scene.emitters.iter().any(|source| matches!(source.anchor, Anchor::Marker { .. }));
    ActorParams {
        now: scene.clock_words(),
        terrain_origin: terrain.map_or(Vec2::ZERO, |terrain| terrain.origin),
        terrain_size: terrain.map_or(UVec2::ZERO, |terrain| terrain.size),
        terrain_spacing_m: terrain.map_or(1.0, |terrain| terrain.spacing_m),
        terrain_slope: terrain.map_or(0.0, |terrain| terrain.slope),
        tick_fraction: ticks_at(scene.clock_ns).1,
        actor_count: actors.records.len() as u32,
        agent_count: actors.agents.len() as u32,
        grid_side: (actors.agents.len().isqrt() as u32 + 1).next_power_of_two().max(32),
        classes: actors.size_classes,
        event_capacity: orders.max_events.max(if has_marker_emitters { actors.records.len() as u32 } else { 0 }),
        places_unseen: (orders.has_more_views || scene.readback.has_requests()).into(),
        pad: 0,
    }
}

impl Simulation {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            events: Buffer::new(device, "events", 0)?,
            max_events: 0,
            event_count: Buffer::new(device, "event count", 1)?,
            first_tick: 0,
            ran_graphs: false,
            stage: ActorParams::default(),
            squares: Buffer::new(device, "neighbour grid", 0)?,
            neighbours: Buffer::new(device, "neighbours", 0)?,
        })
    }

    /// Runs the ticks that are due, each after the changes that were made before it. Past the cap, the oldest are skipped.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        mirror: &mut GpuScene,
        scene: &mut Scene,
        orders: Orders,
    ) -> Result<(), GpuError> {
        let (due, _) = ticks_at(scene.clock_ns);
        if !std::mem::replace(&mut scene.actors.mirrored, true) {
            mirror.actors = ActorBuffers::new(recorder.device)?;
        }
        let idle_until = scene.actors.records.batches.front().map_or(due, |batch| batch.tick);
        let done = mirror.actors.ticks.replace(due).unwrap_or(idle_until);
        self.first_tick = done.max(due.saturating_sub(orders.max_ticks.into()));
        self.ran_graphs = scene.actors.has_graphs && self.first_tick < due;
        self.stage = params_of(scene, orders);
        self.max_events = orders.max_events;
        self.events.resize(if scene.actors.has_graphs { self.stage.event_capacity as usize } else { 0 })?;
        self.squares.resize(self.stage.grid_side.pow(2) as usize)?;

        let GpuScene { characters, actors, .. } = mirror;
        actors.prepare(recorder, &mut characters.scatter, &mut scene.actors, scene.terrain.as_ref())?;
        self.neighbours.resize(actors.agents.len())?;
        recorder.upload(&actors.stage, &[self.stage])?;
        recorder.fill(&[&self.event_count], 0);
        for (number, tick) in (0u32..).zip(self.first_tick..due) {
            actors.catch_up(recorder, &mut characters.scatter, &mut scene.actors, tick)?;
            self.move_all(recorder, actors)?;
            if scene.actors.has_graphs {
                let call =
                    actors.bind(Call::compute(&shaders::SIMULATE_ACTORS_TICK_COMP)).write("agents", &actors.agents);
                let call = call.write("event_count", &self.event_count).write("events", &self.events);
                call.push(&number).dispatch(recorder, self.stage.actor_count)?;
            }
        }
        scene.actors.caught_up();
        actors.catch_up(recorder, &mut characters.scatter, &mut scene.actors, due)
    }

    fn move_all(&self, recorder: &mut Recorder, actors: &ActorBuffers) -> Result<(), GpuError> {
        if self.stage.agent_count == 0 {
            return Ok(());
        }
        recorder.fill(&[&self.squares], 0);
        [&shaders::SIMULATE_ACTORS_BIN_AGENTS_COMP, &shaders::SIMULATE_ACTORS_STEER_COMP].into_iter().try_for_each(
            |kernel| {
                let call = actors.bind(Call::compute(kernel)).write("agents", &actors.agents);
                call.access("squares", &self.squares)
                    .access("neighbours", &self.neighbours)
                    .dispatch(recorder, self.stage.agent_count)
            },
        )
    }

    /// Writes each actor's transform, strongest clip and deviation from that, and has its cell refitted.
    pub fn publish(&self, recorder: &mut Recorder, crowd: Crowd, cells: &Cells) -> Result<(), GpuError> {
        crowd
            .actors
            .bind(Call::compute(&shaders::SIMULATE_ACTORS_PUBLISH_COMP))
            .read("agents", &crowd.actors.agents)
            .read("headers", &crowd.characters.headers)
            .read("models", &crowd.models.infos.buffer)
            .read("places", &cells.places)
            .write("transforms", &crowd.characters.transforms)
            .write("playbacks", &crowd.characters.playbacks)
            .write("stale", &cells.stale)
            .push(&cells.params)
            .dispatch(recorder, self.stage.actor_count)
    }
}

//! Advances graphs and steering on a fixed tick, and shows the outcome to selection.

#[cfg(test)]
pub(crate) mod twin;

use glam::{UVec2, Vec2};
use throng_shaders as shaders;
use throng_shaders::layout::{EventRecord, Neighbour, Stage};

use super::cells::Cells;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError};
use crate::mirror::{ActorBuffers, Crowd, Mirror};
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
    stage: Stage,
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

fn stage_of(scene: &Scene, orders: Orders) -> Stage {
    let (actors, terrain) = (&scene.actors, scene.terrain.as_ref());
    // Those must hear every character, however few of the events the host wants.
    let has_marker_emitters = scene.emitters.iter().any(|source| matches!(source.anchor, Anchor::Marker { .. }));
    Stage {
        now: scene.clock_words(),
        terrain_origin: terrain.map_or(Vec2::ZERO, |terrain| terrain.origin),
        terrain_size: terrain.map_or(UVec2::ZERO, |terrain| terrain.size),
        terrain_spacing_m: terrain.map_or(1.0, |terrain| terrain.spacing_m),
        terrain_slope: terrain.map_or(0.0, |terrain| terrain.slope),
        tick_fraction: ticks_at(scene.clock_ns).1,
        actor_count: actors.records.len() as u32,
        mover_count: actors.movers.len() as u32,
        grid_side: (actors.movers.len().isqrt() as u32 + 1).next_power_of_two().max(32),
        classes: actors.size_classes,
        event_capacity: orders.max_events.max(if has_marker_emitters { actors.records.len() as u32 } else { 0 }),
        places_unseen: (orders.has_more_views || scene.mail.has_questions()).into(),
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
            stage: Stage::default(),
            squares: Buffer::new(device, "neighbour grid", 0)?,
            neighbours: Buffer::new(device, "neighbours", 0)?,
        })
    }

    /// Runs the ticks that are due, each after the changes that were made before it. Past the cap, the oldest are skipped.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        mirror: &mut Mirror,
        scene: &mut Scene,
        orders: Orders,
    ) -> Result<(), GpuError> {
        let (due, _) = ticks_at(scene.clock_ns);
        if !std::mem::replace(&mut scene.actors.mirrored, true) {
            mirror.actors = ActorBuffers::new(frame.device)?;
        }
        let idle_until = scene.actors.records.batches.front().map_or(due, |batch| batch.tick);
        let done = mirror.actors.ticks.replace(due).unwrap_or(idle_until);
        self.first_tick = done.max(due.saturating_sub(orders.max_ticks.into()));
        self.ran_graphs = scene.actors.has_graphs && self.first_tick < due;
        self.stage = stage_of(scene, orders);
        self.max_events = orders.max_events;
        self.events.resize(if scene.actors.has_graphs { self.stage.event_capacity as usize } else { 0 })?;
        self.squares.resize(self.stage.grid_side.pow(2) as usize)?;

        let Mirror { characters, actors, .. } = mirror;
        actors.prepare(frame, &mut characters.scatter, &mut scene.actors, scene.terrain.as_ref())?;
        self.neighbours.resize(actors.movers.len())?;
        frame.upload(&actors.stage, &[self.stage])?;
        frame.fill(&[&self.event_count], 0);
        for (number, tick) in (0u32..).zip(self.first_tick..due) {
            actors.catch_up(frame, &mut characters.scatter, &mut scene.actors, tick)?;
            self.move_all(frame, actors)?;
            if scene.actors.has_graphs {
                let call = actors.bind(Call::compute(&shaders::SIMULATE_TICK_COMP)).write("movers", &actors.movers);
                let call = call.write("event_count", &self.event_count).write("events", &self.events);
                call.push(&number).dispatch(frame, self.stage.actor_count)?;
            }
        }
        scene.actors.caught_up();
        actors.catch_up(frame, &mut characters.scatter, &mut scene.actors, due)
    }

    fn move_all(&self, frame: &mut Frame, actors: &ActorBuffers) -> Result<(), GpuError> {
        if self.stage.mover_count == 0 {
            return Ok(());
        }
        frame.fill(&[&self.squares], 0);
        [&shaders::SIMULATE_ENLIST_COMP, &shaders::SIMULATE_STEER_COMP].into_iter().try_for_each(|kernel| {
            let call = actors.bind(Call::compute(kernel)).write("movers", &actors.movers);
            call.access("squares", &self.squares)
                .access("neighbours", &self.neighbours)
                .dispatch(frame, self.stage.mover_count)
        })
    }

    /// Writes each actor's transform, strongest clip and deviation from that, and has its cell refitted.
    pub fn publish(&self, frame: &mut Frame, crowd: Crowd, cells: &Cells) -> Result<(), GpuError> {
        crowd
            .actors
            .bind(Call::compute(&shaders::SIMULATE_PUBLISH_COMP))
            .read("movers", &crowd.actors.movers)
            .read("looks", &crowd.characters.looks)
            .read("models", &crowd.models.infos.buffer)
            .read("places", &cells.places)
            .write("transforms", &crowd.characters.transforms)
            .write("playbacks", &crowd.characters.playbacks)
            .write("stale", &cells.stale)
            .push(&cells.params)
            .dispatch(frame, self.stage.actor_count)
    }
}

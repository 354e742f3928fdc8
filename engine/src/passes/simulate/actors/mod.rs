//! Advances animation graphs and steering on a fixed tick, and publishes the outcome as plain characters for selection.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use glam::{UVec2, Vec2};
use throng_shaders as shaders;
use throng_shaders::layout::{ActorParams, EventRecord, Neighbour, RegionChange};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{ActorBuffers, ActorTicks, Crowd, Scatter};
use crate::passes::counting_sort::SortBins;
use crate::passes::simulate::walkers::WalkerSimulation;
use crate::passes::visibility::cells::Cells;
use crate::scene::ticks_at;
use crate::{Anchor, Scene};

pub(crate) struct ActorSimulation {
    pub events: GraphEvents,
    /// `None` without a level.
    pub walkers: Option<WalkerSimulation>,
    params: ActorParams,
    squares: SortBins,
    /// The agents in the order of their squares.
    neighbours: Buffer<Neighbour>,
    scatter: Scatter,
}

/// What happened in the graphs during one frame's ticks.
pub(crate) struct GraphEvents {
    pub records: Buffer<EventRecord>,
    /// How many happened, which may be more than `records` holds.
    pub count: Buffer<u32>,
    /// How many of them go back to the host.
    pub most_for_host: u32,
    /// The tick that the records' ticks count from; `None` if no graph ran, and the buffers hold nothing.
    pub first_tick: Option<u64>,
}

fn params_of(scene: &Scene, max_events: u32, places_unseen: bool) -> ActorParams {
    let actors = &scene.actors;
    let terrain = scene.terrain.as_ref();
    // An emitter on a marker must hear every character, however few of the events the host wants.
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
        event_capacity: max_events.max(if has_marker_emitters { actors.records.len() as u32 } else { 0 }),
        places_unseen: places_unseen.into(),
        has_builds: scene.model_features.has_builds.into(),
        mesh: scene.level().map(|level| level.0.mesh.params).unwrap_or_default(),
    }
}

impl ActorSimulation {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            events: GraphEvents {
                records: Buffer::new(device, "events", 0)?,
                count: Buffer::new(device, "event count", 1)?,
                most_for_host: 0,
                first_tick: None,
            },
            walkers: None,
            params: ActorParams::default(),
            squares: SortBins::new(device, "neighbour grid", 0)?,
            neighbours: Buffer::new(device, "neighbours", 0)?,
            scatter: Scatter::new(device)?,
        })
    }

    /// Runs the frame's ticks, each after the writes that the host made before it. Unless the frame `has_one_view`, attachments
    /// are later placed whether or not the focus sees them.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        ticks: &mut ActorTicks,
        scene: &Scene,
        max_events: u32,
        has_one_view: bool,
    ) -> Result<(), GpuError> {
        let actors = crowd.actors;
        // Which characters cast for spot and point lights is known only in a view.
        let places_unseen = !has_one_view || ticks.has_requests || scene.lights.shadow_map_count > 0;
        self.params = params_of(scene, max_events, places_unseen);
        self.events.most_for_host = max_events;
        self.events.first_tick = (ticks.has_graphs && !ticks.ticks.is_empty()).then_some(ticks.ticks.start);
        self.events.records.resize(if ticks.has_graphs { self.params.event_capacity as usize } else { 0 })?;
        self.begin_walkers(recorder, ticks, scene)?;
        // On a level, plain steering runs only the ticks from before that was set.
        let first_walking_tick = scene.navigation.as_ref().map_or(u64::MAX, |navigation| navigation.tables.first_tick);
        let steers = ticks.ticks.start < first_walking_tick;
        self.squares.resize(if steers { self.params.grid_side.pow(2) as usize } else { 0 })?;
        self.neighbours.resize(if steers { actors.agents.len() } else { 0 })?;
        recorder.upload(&actors.params, &[self.params])?;
        recorder.fill(&[&self.events.count], 0);
        for (number_in_frame, tick) in (0u32..).zip(ticks.ticks.clone()) {
            self.apply_changes(recorder, crowd, ticks, tick)?;
            match &mut self.walkers {
                Some(walkers) if tick >= first_walking_tick => walkers.tick(recorder, crowd, tick, number_in_frame)?,
                _ => self.steer(recorder, actors)?,
            }
            if ticks.has_graphs {
                actors
                    .bind_graphs(crowd.bind_outfits(Call::compute(&shaders::SIMULATE_ACTORS_TICK_COMP)))
                    .write("agents", &actors.agents)
                    .read("walkers", &actors.walkers)
                    .write("event_count", &self.events.count)
                    .write("events", &self.events.records)
                    .push(&number_in_frame)
                    .dispatch(recorder, self.params.actor_count)?;
            }
        }
        self.apply_changes(recorder, crowd, ticks, ticks.ticks.end)
    }

    fn begin_walkers(&mut self, recorder: &mut Recorder, ticks: &ActorTicks, scene: &Scene) -> Result<(), GpuError> {
        let navigation = scene.navigation.as_ref();
        if self.walkers.as_ref().map(|walkers| walkers.serial) != navigation.map(|navigation| navigation.serial) {
            self.walkers =
                navigation.map(|navigation| WalkerSimulation::new(recorder.device, navigation)).transpose()?;
        }
        let (Some(walkers), Some(navigation)) = (&mut self.walkers, navigation) else { return Ok(()) };
        walkers.begin_frame(recorder, navigation, scene.actors.agents.len(), ticks.restored_fields.as_deref())
    }

    /// Uploads what the host wrote until so many ticks had run, and makes the changes that it asked for in regions.
    fn apply_changes(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        ticks: &mut ActorTicks,
        tick: u64,
    ) -> Result<(), GpuError> {
        ticks.apply_writes(recorder, &mut self.scatter, crowd.actors, tick)?;
        while let Some((_, change)) = ticks.region_changes.pop_front_if(|(due, _)| *due <= tick) {
            crowd
                .actors
                .bind_graphs(Call::compute(&shaders::SIMULATE_ACTORS_CHANGE_COMP))
                .read("agents", &crowd.actors.agents)
                .read("transforms", &crowd.characters.transforms)
                .write("walkers", &crowd.actors.walkers)
                .push(&RegionChange { count: self.params.actor_count, ..change })
                .dispatch(recorder, self.params.actor_count)?;
        }
        Ok(())
    }

    /// Bins the agents into the neighbour grid, and moves each by one tick.
    fn steer(&self, recorder: &mut Recorder, actors: &ActorBuffers) -> Result<(), GpuError> {
        if self.params.agent_count == 0 {
            return Ok(());
        }
        let kernel = |shader| {
            actors
                .bind(Call::compute(shader))
                .write("agents", &actors.agents)
                .access("squares", &self.squares.counts)
                .access("neighbours", &self.neighbours)
        };
        let agents = self.params.agent_count;
        recorder.fill(&[&self.squares.counts], 0);
        kernel(&shaders::SIMULATE_ACTORS_BIN_AGENTS_COMP).push(&0u32).dispatch(recorder, agents)?;
        self.squares.prefix_sum(recorder)?;
        kernel(&shaders::SIMULATE_ACTORS_BIN_AGENTS_COMP).push(&1u32).dispatch(recorder, agents)?;
        kernel(&shaders::SIMULATE_ACTORS_STEER_COMP).dispatch(recorder, agents)
    }

    /// Writes each actor's transform, strongest clip and deviation from that, and has its cell refitted.
    pub fn publish(&self, recorder: &mut Recorder, crowd: Crowd, cells: &Cells) -> Result<(), GpuError> {
        crowd
            .actors
            .bind_graphs(Call::compute(&shaders::SIMULATE_ACTORS_PUBLISH_COMP))
            .read("agents", &crowd.actors.agents)
            .read("walkers", &crowd.actors.walkers)
            .read("headers", &crowd.characters.headers)
            .read("models", &crowd.models.infos.buffer)
            .read("places", &cells.places)
            .write("transforms", &crowd.characters.transforms)
            .write("playbacks", &crowd.characters.playbacks)
            .write("stale", &cells.stale)
            .push(&cells.params)
            .dispatch(recorder, self.params.actor_count)
    }
}

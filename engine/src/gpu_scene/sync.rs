//! The one step of a frame that changes the scene. It uploads what has changed, and takes out of the scene whatever the
//! frame uses up: writes that wait for a tick, bursts of particles and read-back requests.

use std::sync::Arc;

use super::{
    ActorBuffers, ActorTicks, CharacterChanges, ClothBuffers, Emissions, EmitterBuffers, GpuScene, MarkBuffers,
    ModelStore, OverlayBuffers, PhysicsTicks, ReadbackRequests, SceneSummary, TickWrites,
};
use crate::gpu::recorder::{Recorder, SUBMISSION_INVOCATIONS};
use crate::gpu::{GpuError, Purpose};
use crate::scene::{GpuLink, RegionChanges, SceneLimits, ticks_at};
use crate::{Scene, SceneError};

/// The settings that a sync depends on.
#[derive(Clone, Copy)]
pub(crate) struct SyncOptions {
    /// About the most to upload of new models.
    pub model_bytes: usize,
    pub max_actor_ticks: u32,
    pub max_cloths: u32,
    pub max_particles: u32,
    /// Whether a view will look up joints, which takes the actors' buffers even in a scene without actors.
    pub views_query_joints: bool,
    /// Whether the last frame has left depth for particles to collide with.
    pub has_depth: bool,
}

/// What a sync leaves for the rest of the frame to do.
pub(crate) struct Synced {
    pub changes: CharacterChanges,
    /// `None` if the scene has no actors and no level, and nothing looks up a joint.
    pub actor_ticks: Option<ActorTicks>,
    pub body_writes: TickWrites,
    pub body_changes: RegionChanges,
    /// `None` without a particle pool.
    pub emissions: Option<Emissions>,
    pub requests: ReadbackRequests,
}

/// Tells a scene what it may grow to on the renderer that is about to draw it. It fails if the scene holds more than `hard_limits`.
pub(crate) fn apply_limits(scene: &mut Scene, limits: SceneLimits, hard_limits: SceneLimits) -> Result<(), SceneError> {
    scene.limits = hard_limits;
    let wanted = scene.characters.count();
    let limit = scene.character_limit();
    scene.limits = limits;
    if wanted > limit { Err(SceneError::Full { wanted, limit }) } else { Ok(()) }
}

impl GpuScene {
    /// Brings the buffers up to date with `scene`.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        model_store: &mut ModelStore,
        scene: &mut Scene,
        options: SyncOptions,
    ) -> Result<Synced, GpuError> {
        if !self.is_of(scene) {
            self.take_over(scene);
        }
        self.models.upload(recorder, model_store, scene, options.model_bytes)?;
        self.lights.upload(recorder, &mut self.scatter, &mut scene.lights)?;
        self.lights.upload_sky(recorder, scene.environment.sky.as_ref())?;
        let most_characters = scene.limits.beside(0);
        let changes = self.characters.upload(recorder, &mut self.scatter, &mut scene.characters, most_characters)?;
        let spawned = scene.characters.born.take_changes();
        if let Some(previous) = &mut self.previous {
            previous.forget(recorder, &mut self.scatter, &self.characters, &spawned)?;
        }
        OverlayBuffers::upload(&mut self.overlay, recorder, &scene.overlay)?;
        MarkBuffers::upload(&mut self.marks, recorder, scene)?;

        scene.reserve_cloth_poses(options.max_cloths);
        let emissions =
            recorder.spending_on(Purpose::Physics, |recorder| self.sync_physics(recorder, scene, options))?;
        let actor_ticks = self.sync_actors(recorder, scene, options)?;
        self.actors.upload_terrain(recorder, scene.terrain.as_ref())?;
        self.actors.level.upload(recorder, scene.level())?;

        self.pixel_requests.extend(super::requests::take_pixel_requests(&mut scene.readback));
        let mut requests = self.take_requests(scene);
        self.summary = SceneSummary { shadow_map_count: self.lights.shadow_map_count, ..SceneSummary::of(scene) };
        let body_writes = std::mem::take(&mut scene.bodies.records.batches);
        let body_changes = std::mem::take(&mut scene.bodies.region_changes);
        requests.add_snapshots(scene);
        Ok(Synced { changes, actor_ticks, body_writes, body_changes, emissions, requests })
    }

    /// Makes this the scene's GPU copy. What only an earlier copy knew starts again from what the host knows.
    fn take_over(&mut self, scene: &mut Scene) {
        scene.characters.mark_all();
        scene.lights.mark_all();
        if scene.gpu_link.is_some() {
            scene.bodies.restart();
        }
        scene.actors.restart();
        scene.recover();
        self.link = Arc::downgrade(scene.gpu_link.insert(Arc::new(GpuLink)));
    }

    /// Counts the frame's physics ticks, and makes, updates or drops the buffers of particles, cloths and bodies.
    fn sync_physics(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        options: SyncOptions,
    ) -> Result<Option<Emissions>, GpuError> {
        let physics = &mut self.physics;
        physics.ticks = PhysicsTicks::new(physics.ticks.end, scene.clock_ns);

        let max_particles = physics.needs_particle_pool(&scene.emitters).then_some(options.max_particles);
        if physics.emitters.as_ref().map(|emitters| emitters.max_particles) != max_particles {
            physics.emitters = max_particles.map(|most| EmitterBuffers::new(recorder, most)).transpose()?;
            scene.emitters.mark_all();
        }
        let mut emissions = None;
        if let Some(emitters) = &mut physics.emitters {
            emissions = Some(emitters.upload(
                recorder,
                &mut self.scatter,
                &mut scene.emitters,
                physics.ticks,
                options.has_depth,
            )?);
        }

        if physics.cloths.as_ref().map(|cloths| cloths.poses) != scene.cloths.poses {
            physics.cloths = scene.cloths.poses.map(|poses| ClothBuffers::new(recorder.device, poses)).transpose()?;
            scene.cloths.records.mark_all();
        }
        if let Some(cloths) = &mut physics.cloths {
            cloths.upload(recorder, &mut self.scatter, &mut scene.cloths, &scene.models)?;
        }

        let has_bodies = scene.bodies.count() > 0 || !scene.bodies.requests.is_empty();
        if !has_bodies && scene.bodies.records.len() > 0 {
            scene.bodies = Default::default();
        }
        scene.bodies.records.close(physics.ticks.end);
        physics.fit_bodies(recorder, has_bodies.then(|| scene.bodies.records.len()))?;

        physics.upload_world(recorder, scene)?;
        Ok(emissions)
    }

    /// Makes room for the actors, and takes the writes that go between this frame's ticks. Past the cap on ticks, the oldest
    /// are skipped.
    fn sync_actors(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        options: SyncOptions,
    ) -> Result<Option<ActorTicks>, GpuError> {
        let (due, _) = ticks_at(scene.clock_ns);
        scene.actors.close(due);
        let has_requests = scene.readback.has_requests();
        let queries_joints =
            has_requests || scene.lights.any_attached() || options.views_query_joints || scene.navigation.is_some();
        // The scene frees its arrays with the last actor. One more frame through here does the same for the device's.
        let were_freed = self.actors.ticks_run.is_some() && !scene.actors.is_on_device;
        if scene.actors.is_idle() && !queries_joints && self.physics.is_idle() && !were_freed {
            self.actors.ticks_run = None;
            return Ok(None);
        }
        let actors = &mut scene.actors;
        if !std::mem::replace(&mut actors.is_on_device, true) {
            self.actors = ActorBuffers::new(recorder.device)?;
        }
        self.actors.upload(recorder, &mut self.scatter, actors)?;
        let idle_until = actors.records.batches.front().map_or(due, |batch| batch.tick);
        let already_run = self.actors.ticks_run.replace(due).unwrap_or(idle_until);
        let mut most_ticks = u64::from(options.max_actor_ticks);
        if !recorder.can_split() {
            // A tick runs one kernel over the actors, and three over the agents. The prefix sum counts as a fourth.
            let invocations = (actors.records.len() + 4 * actors.agents.len()).max(1) as u64;
            most_ticks = most_ticks.min((SUBMISSION_INVOCATIONS / invocations).max(2));
        }
        let ticks = ActorTicks {
            ticks: already_run.max(due.saturating_sub(most_ticks))..due,
            has_graphs: actors.has_graphs,
            has_requests,
            region_changes: std::mem::take(&mut actors.region_changes),
            restored_fields: scene.navigation.as_mut().and_then(|navigation| navigation.restored.take()),
            record_writes: std::mem::take(&mut actors.records.batches),
            agent_writes: std::mem::take(&mut actors.agents.batches),
            walker_writes: std::mem::take(&mut actors.walkers.batches),
            arena_writes: std::mem::take(&mut actors.arena.words.batches),
            layer_writes: std::mem::take(&mut actors.graph_states.layers.array.batches),
            value_writes: std::mem::take(&mut actors.graph_states.values.array.batches),
        };
        actors.caught_up();
        Ok(Some(ticks))
    }

    /// Requests about characters wait in the scene until all of its models have been uploaded.
    fn take_requests(&self, scene: &mut Scene) -> ReadbackRequests {
        let mut requests = ReadbackRequests::new(scene);
        for (characters, responder) in std::mem::take(&mut scene.bodies.requests) {
            requests.add_bodies(scene, &characters, responder);
        }
        if self.models.pending() > 0 {
            return requests;
        }
        for (character, joint, responder) in std::mem::take(&mut scene.readback.joint_requests) {
            requests.add_joint(scene, character, joint, responder);
        }
        requests.add_queries(scene);
        for (character, responder) in std::mem::take(&mut scene.readback.state_requests) {
            requests.add_states(scene, character, responder);
        }
        for (characters, responder) in std::mem::take(&mut scene.readback.transform_requests) {
            requests.add_transforms(scene, &characters, responder);
        }
        requests
    }
}

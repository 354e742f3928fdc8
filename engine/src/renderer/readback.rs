//! The copies that bring a frame's counts and results back to the host. They are read once the device has finished the frame.

use std::ops::Range;

use bytemuck::pod_read_unaligned;
use throng_shaders::layout::{COUNTERS, ParticleCounts, ROUND_FILL, SET_EARLY, SET_LATE, ViewTotals};

use super::FrameStats;
use super::prepared_view::PreparedView;
use super::results::{PickResults, SceneResults, reuse};
use super::scene_state::SceneState;
use crate::gpu::recorder::Recorder;
use crate::gpu::{GpuError, HostBuffer};
use crate::gpu_scene::{ModelStore, PixelRequest, Synced};
use crate::passes::simulate::particles::LiveParticleBound;
use crate::{ModelId, PreparedModel};

/// Selection's counters for one LOD: a hardware and a software list for each set of instances, and then its pose jobs.
type LodCounters = [u32; COUNTERS as usize];

/// Its buffers are handed on from frame to frame.
#[derive(Default)]
pub(super) struct Readback {
    pub views: ViewReadback,
    scenes: Vec<SceneReadback>,
    /// How many of `scenes` this frame has used.
    scene_count: usize,
}

impl Readback {
    /// Readies it for another frame.
    pub fn restart(&mut self) {
        self.scene_count = 0;
    }

    pub fn next_scene(&mut self) -> &mut SceneReadback {
        if self.scene_count == self.scenes.len() {
            self.scenes.push(SceneReadback::default());
        }
        self.scene_count += 1;
        &mut self.scenes[self.scene_count - 1]
    }

    /// Sends the finished frame's results to the scenes that asked for them, and adds its counts to `stats`.
    pub fn deliver(&mut self, stats: &mut FrameStats) {
        self.views.deliver(stats);
        self.scenes.truncate(self.scene_count);
        for scene in &mut self.scenes {
            scene.deliver(stats);
        }
    }

    /// The frame has failed, so the copies hold nothing.
    pub fn abandon(&mut self) {
        *self = Self::default();
    }
}

/// What comes back from the view phase.
#[derive(Default)]
pub(super) struct ViewReadback {
    /// Those of each view, and some to spare from earlier frames.
    totals: Vec<Option<HostBuffer>>,
    view_count: usize,
    /// Whether a view that has been delivered lacked the room to share the poses of those before it.
    pub has_lost_poses: bool,
    lod_counters: Option<HostBuffer>,
    /// `None` until a view's counters have been copied to that.
    counted: Option<CountedView>,
    picks: Vec<PickResults>,
}

/// What the host knows of the view whose counts are the frame's.
struct CountedView {
    /// Among the frame's views.
    index: usize,
    models: Vec<CountedModel>,
    room_for_lights: u32,
    room_for_layers: u32,
}

struct CountedModel {
    id: ModelId,
    prepared: PreparedModel,
    /// Its rows among the LODs' counters.
    rows: Range<usize>,
    is_scenery: bool,
}

impl ViewReadback {
    /// Copies a view's totals. That is all for a view that is only for shadows.
    pub fn record_totals(&mut self, recorder: &mut Recorder, view: &PreparedView) -> Result<(), GpuError> {
        self.view_count += 1;
        self.totals.resize_with(self.totals.len().max(self.view_count), || None);
        let slot = &mut self.totals[self.view_count - 1];
        let totals = reuse(slot, recorder.device, "view totals readback", size_of::<ViewTotals>())?;
        recorder.read_back(&view.work.totals, totals);
        Ok(())
    }

    /// Answers the view's picks, and copies its counts if it is the frame's first.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        view: &PreparedView,
        picks: Vec<PixelRequest>,
    ) -> Result<(), GpuError> {
        self.picks.extend(PickResults::record(recorder, view, picks)?);
        self.record_totals(recorder, view)?;
        if self.counted.is_some() {
            return Ok(());
        }
        let round_bytes = view.crowd.models.lods.rows.len() * size_of::<LodCounters>();
        let lod_counters = reuse(
            &mut self.lod_counters,
            recorder.device,
            "LOD counters readback",
            round_bytes.max(size_of::<LodCounters>()),
        )?;
        if round_bytes > 0 {
            let first_word = ROUND_FILL as usize * round_bytes / size_of::<u32>();
            let filled = first_word..first_word + round_bytes / size_of::<u32>();
            recorder.read_back_runs(&view.work.counters, std::slice::from_ref(&filled), lod_counters);
        }
        self.counted = Some(CountedView {
            index: self.view_count - 1,
            models: view
                .crowd
                .resident_models()
                .map(|model| CountedModel {
                    id: model.entry.id,
                    prepared: model.prepared().clone(),
                    rows: model.lod_rows(),
                    is_scenery: model.entry.is_scenery,
                })
                .collect(),
            room_for_lights: view.state.lights.visible_lights.len() as u32,
            room_for_layers: view.state.oit.as_ref().map_or(0, |oit| oit.fragments.len() as u32),
        });
        Ok(())
    }

    fn deliver(&mut self, stats: &mut FrameStats) {
        self.picks.drain(..).for_each(PickResults::deliver);
        let copies = self.totals[..std::mem::take(&mut self.view_count)].iter().flatten();
        let of_views: Vec<ViewTotals> = copies.map(|totals| pod_read_unaligned(totals.mapped())).collect();
        self.has_lost_poses = of_views.iter().skip(1).any(|totals| totals.reuses_poses == 0);
        let sum = |count: fn(&ViewTotals) -> u32| of_views.iter().map(count).fold(0, u32::saturating_add);
        stats.poses = sum(|totals| totals.poses);
        stats.posed_joints = sum(|totals| totals.posed_joints);
        stats.ik_solves = sum(|totals| totals.ik_solves);
        stats.skinned_vertices = sum(|totals| totals.skinned_vertices);

        let (Some(view), Some(lod_counters)) = (self.counted.take(), &self.lod_counters) else {
            return;
        };
        let lod_counters = lod_counters.to_vec::<u32>();
        let (lod_counters, _) = lod_counters.as_chunks::<{ COUNTERS as usize }>();
        let camera_lists = 2 * SET_EARLY as usize..2 * (SET_LATE as usize + 1);
        let levels_of = |CountedModel { id, prepared: PreparedModel(packed), rows, .. }| {
            let mut levels = vec![0; packed.main_chain().len()];
            for (row, counters) in lod_counters[rows].iter().enumerate() {
                levels[packed.main_level_of(row)] += counters[camera_lists.clone()].iter().sum::<u32>();
            }
            (id, levels)
        };
        let (scenery, characters): (Vec<_>, Vec<_>) = view.models.into_iter().partition(|model| model.is_scenery);
        stats.levels = characters.into_iter().map(levels_of).collect();
        stats.scenery_chunks = scenery.into_iter().flat_map(|model| levels_of(model).1).sum();

        let totals = of_views[view.index];
        let drawn = totals.drawn.saturating_sub(stats.scenery_chunks);
        stats.visible = drawn + totals.between_pixels;
        stats.far = totals.software.min(drawn);
        stats.between_pixels = totals.between_pixels;
        stats.occluded = totals.occluded;
        stats.degraded = totals.degraded;
        stats.triangles = u64::from(totals.triangles.y) << 32 | u64::from(totals.triangles.x);
        stats.lights = totals.lights.min(view.room_for_lights);
        stats.dropped_lights = totals.lights.saturating_sub(view.room_for_lights);
        stats.shadowed_lights = totals.shadowed_lights;
        stats.unshadowed_lights = totals.unshadowed_lights;
        stats.cached_shadow_maps = totals.cached_shadow_maps;
        stats.unsorted_layers = totals.layers.saturating_sub(view.room_for_layers);
    }
}

/// What comes back from one scene's simulation.
#[derive(Default)]
pub(super) struct SceneReadback {
    results: SceneResults,
    particle_counts: Option<HostBuffer>,
    /// That of the pool whose counts this frame has copied, which is told how full the pool was.
    live_particle_bound: Option<LiveParticleBound>,
    cloth_count: Option<HostBuffer>,
    has_cloth_count: bool,
}

impl SceneReadback {
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        scene: &SceneState,
        models: &ModelStore,
        synced: Synced,
    ) -> Result<(), GpuError> {
        if let Some(pool) = &scene.particles {
            let copy = reuse(
                &mut self.particle_counts,
                recorder.device,
                "particle count readback",
                size_of::<ParticleCounts>(),
            )?;
            recorder.read_back(&pool.counts, copy);
            self.live_particle_bound = Some(pool.live_bound.clone());
        }
        if let Some(solver) = &scene.cloth {
            let copy = reuse(&mut self.cloth_count, recorder.device, "cloth count readback", size_of::<u32>())?;
            recorder.read_back(&solver.simulated_count, copy);
            self.has_cloth_count = true;
        }
        self.results.record(recorder, scene, models, synced.requests)
    }

    fn deliver(&mut self, stats: &mut FrameStats) {
        self.results.deliver();
        if let (Some(bound), Some(counts)) = (self.live_particle_bound.take(), &self.particle_counts) {
            let counts: ParticleCounts = pod_read_unaligned(counts.mapped());
            bound.report(counts.live);
            stats.particles += counts.live;
            stats.dropped_particles += counts.dropped;
        }
        if let (true, Some(count)) = (std::mem::take(&mut self.has_cloth_count), &self.cloth_count) {
            stats.cloths += pod_read_unaligned::<u32>(count.mapped());
        }
    }
}

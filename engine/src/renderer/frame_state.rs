//! What lasts for one frame: from its first recorded command until the device has finished it.

use std::time::Duration;

use super::budget::PoseGrowth;
use super::readback::Readback;
use super::scene_state::{SceneId, ViewDemand};
use super::{FrameStats, Settings};
use crate::gpu::GpuError;
use crate::gpu_scene::Synced;

pub(super) struct FrameState {
    /// Counted from 0 over all that the renderer has recorded.
    pub number: u64,
    /// As they were when the frame began, so that all of its phases agree.
    pub settings: Settings,
    pub pose_growth: PoseGrowth,
    /// What the last finished frame drew, as a guess at what this one will.
    pub expected_triangles: u64,
    /// Whether its focus is its only view, so that what the focus does not see need not be placed.
    pub has_one_view: bool,
    /// The scene of its latest view.
    pub last_viewed: Option<SceneId>,
    /// Those that it has begun to simulate, in that order.
    pub scenes: Vec<SceneInFrame>,
    pub readback: Readback,
    /// The device's first error. Nothing more is recorded after it.
    pub failure: Option<GpuError>,
    /// The CPU time that recording it has taken so far.
    pub host_time: Duration,
    /// What the host knew of it at its end. It stays `None` if the frame failed, or only answered a query.
    pub stats: Option<FrameStats>,
}

/// One scene's part in a frame.
pub(super) struct SceneInFrame {
    pub id: SceneId,
    /// What the sync left for the rest of the frame to do.
    pub synced: Synced,
    /// Whether both halves of its simulate phase have been recorded, so that views may follow.
    pub is_simulated: bool,
    /// What its views have asked for so far; `None` until it has had one.
    pub demand: Option<ViewDemand>,
    /// Whether any of its views has followed another of its own.
    pub has_shared_poses: bool,
    /// The ids of those of its views that had pixels, in order.
    pub drawn_views: Vec<u32>,
}

impl FrameState {
    pub fn new(number: u64, settings: Settings, pose_growth: PoseGrowth, readback: Readback) -> Self {
        Self {
            number,
            settings,
            pose_growth,
            expected_triangles: 0,
            has_one_view: false,
            last_viewed: None,
            scenes: Vec::new(),
            readback,
            failure: None,
            host_time: Duration::ZERO,
            stats: None,
        }
    }

    /// Ends what the frame can do. Whoever waits for one of its answers is told that none will come.
    pub fn fail(&mut self, error: GpuError) {
        self.failure = Some(error);
        self.scenes.clear();
        self.readback.abandon();
        self.stats = None;
    }

    pub fn scene(&self, id: SceneId) -> Option<&SceneInFrame> {
        self.scenes.iter().find(|scene| scene.id == id)
    }
}

impl SceneInFrame {
    pub fn new(id: SceneId, synced: Synced) -> Self {
        Self { id, synced, is_simulated: false, demand: None, has_shared_poses: false, drawn_views: Vec::new() }
    }

    /// Whether anything of the scene goes back to the host. Requests, events, tracked transforms and the counts of particles
    /// and cloths all come with the actors' ticks.
    pub fn has_readback(&self) -> bool {
        self.synced.actor_ticks.is_some() || self.synced.requests.snapshot.is_some()
    }
}

//! The application's read-back requests, with their handles turned into places in the GPU scene's buffers. A request whose
//! handle has gone stale is answered with that error at once.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, UVec2};

use crate::animation::graph::Graph;
use crate::model::JointId;
use crate::scene::{EventQueue, RayRequest, ReadbackQueue, RegionRequest, Responder, SavedScene, TrackingUpdate};
use crate::{BodyState, CharacterId, Hit, Scene, SceneError, Snapshot, Transform};

/// For the transform from a joint to the world.
pub(crate) struct JointRequest {
    pub slot: usize,
    pub joint: JointId,
    pub responder: Responder<Affine3A>,
}

/// For the state of each layer of a graph.
pub(crate) struct StateRequest {
    /// Among the layer states of all characters.
    pub layers: Range<usize>,
    pub graph: Graph,
    pub responder: Responder<Vec<Arc<str>>>,
}

/// For some elements of one buffer.
pub(crate) struct RowRequest<T> {
    pub indices: Vec<usize>,
    pub responder: Responder<Vec<T>>,
}

/// For what is under a pixel of the target.
pub(crate) struct PixelRequest {
    pub pixel: UVec2,
    pub responder: Responder<Option<Hit>>,
}

/// For the device's half of a snapshot.
pub(crate) struct SnapshotRequest {
    pub host_half: Box<SavedScene>,
    pub responders: Vec<Responder<Snapshot>>,
}

/// All that one frame reads back for one scene, apart from picks.
pub(crate) struct ReadbackRequests {
    pub joints: Vec<JointRequest>,
    pub states: Vec<StateRequest>,
    pub transforms: Vec<RowRequest<Transform>>,
    pub bodies: Vec<RowRequest<BodyState>>,
    pub regions: Vec<RegionRequest>,
    pub rays: Vec<RayRequest>,
    /// For each of the scene's models, whether those two pass over it.
    pub is_scenery: Vec<u32>,
    pub snapshot: Option<SnapshotRequest>,
    /// This frame's share of the slots that the device moves, which are read back unasked.
    pub tracked_slots: Vec<Range<usize>>,
    pub tracking: TrackingUpdate,
    /// Where the frame's events go.
    pub events: EventQueue,
}

pub(super) fn take_pixel_requests(queue: &mut ReadbackQueue) -> impl Iterator<Item = PixelRequest> {
    queue.pick_requests.drain(..).map(|(pixel, responder)| PixelRequest { pixel: pixel.into(), responder })
}

impl<T> RowRequest<T> {
    fn checked(indices: Result<Vec<usize>, SceneError>, responder: Responder<Vec<T>>) -> Option<Self> {
        let indices = indices.map_err(|error| responder.send(Err(error))).ok()?;
        Some(Self { indices, responder })
    }
}

impl ReadbackRequests {
    /// Only what every frame reads back unasked.
    pub(super) fn new(scene: &Scene) -> Self {
        let (tracked_slots, tracking) = scene.tracking.next_update(scene.clock_ns);
        Self {
            joints: Vec::new(),
            states: Vec::new(),
            transforms: Vec::new(),
            bodies: Vec::new(),
            regions: Vec::new(),
            rays: Vec::new(),
            is_scenery: Vec::new(),
            snapshot: None,
            tracked_slots,
            tracking,
            events: scene.readback.inbox.clone(),
        }
    }

    pub(super) fn add_queries(&mut self, scene: &mut Scene) {
        self.regions = std::mem::take(&mut scene.readback.region_requests);
        self.rays = std::mem::take(&mut scene.readback.ray_requests);
        if !(self.regions.is_empty() && self.rays.is_empty()) {
            self.is_scenery = (0..scene.models.len()).map(|slot| scene.is_scenery(slot).into()).collect();
        }
    }

    pub(super) fn add_snapshots(&mut self, scene: &mut Scene) {
        let responders = std::mem::take(&mut scene.snapshot_requests);
        self.snapshot = (!responders.is_empty())
            .then(|| SnapshotRequest { host_half: Box::new(SavedScene::of(scene)), responders });
    }

    pub(super) fn add_joint(
        &mut self,
        scene: &Scene,
        character: CharacterId,
        joint: JointId,
        responder: Responder<Affine3A>,
    ) {
        match scene.characters.slot(character) {
            Ok(slot) => self.joints.push(JointRequest { slot, joint, responder }),
            Err(error) => responder.send(Err(error)),
        }
    }

    pub(super) fn add_states(&mut self, scene: &Scene, character: CharacterId, responder: Responder<Vec<Arc<str>>>) {
        match scene.machine_of(character) {
            Ok((graph, first)) => {
                let layers = first..first + graph.0.layers.len();
                self.states.push(StateRequest { layers, graph: graph.clone(), responder });
            }
            Err(error) => responder.send(Err(error)),
        }
    }

    pub(super) fn add_transforms(
        &mut self,
        scene: &Scene,
        characters: &[CharacterId],
        responder: Responder<Vec<Transform>>,
    ) {
        let slots = characters.iter().map(|&character| scene.characters.slot(character)).collect();
        self.transforms.extend(RowRequest::checked(slots, responder));
    }

    pub(super) fn add_bodies(
        &mut self,
        scene: &Scene,
        characters: &[CharacterId],
        responder: Responder<Vec<BodyState>>,
    ) {
        let indices = characters.iter().map(|&character| scene.body_index(character)).collect();
        self.bodies.extend(RowRequest::checked(indices, responder));
    }
}

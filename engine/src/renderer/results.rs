//! The results of the application's read-back requests, and a frame's events. Each is copied to the host during the frame, and
//! delivered once the device has finished it.

use std::ops::Range;

use bytemuck::{Pod, pod_read_unaligned};
use glam::{Affine3A, UVec2, Vec3};
use throng_shaders::layout::{
    Affine, Attachment, BodyRecord, CharacterTransform, EventRecord, KIND_BACKGROUND, KIND_CHARACTER, NONE, PickRequest,
};

use super::prepared_view::PreparedView;
use super::query_results::QueryResults;
use super::scene_state::SceneState;
use super::snapshot_results::SnapshotResults;
use crate::asset::prepare::{pack_affine, unpack_affine};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, HostBuffer};
use crate::gpu_scene::{Crowd, JointRequest, ModelStore, PixelRequest, ReadbackRequests, RowRequest, StateRequest};
use crate::passes::post::picking;
use crate::passes::simulate::actors::GraphEvents;
use crate::passes::simulate::attachments;
use crate::passes::simulate::walkers::WalkerSimulation;
use crate::scene::{EventQueue, Responder, TRACKED_SLOTS_PER_FRAME, TrackingUpdate, unpack_transform};
use crate::{BodyState, Hit, Transform};

/// A queue of events that nobody empties stops at this many frames' worth.
const FRAMES_OF_EVENTS_KEPT: usize = 4;
/// Walkers' news still joins it until it holds this many events.
const NEWS_KEPT: usize = 1 << 18;

/// The buffer that an earlier frame left in `kept` if it has this size, and otherwise a new one.
pub(super) fn reuse<'a>(
    kept: &'a mut Option<HostBuffer>,
    device: &Device,
    name: &str,
    bytes: usize,
) -> Result<&'a HostBuffer, GpuError> {
    let fitting = kept.take().filter(|buffer| buffer.bytes() == bytes as u64);
    Ok(kept.insert(fitting.map_or_else(|| HostBuffer::for_readback(device, name, bytes), Ok)?))
}

/// A request for some elements of a buffer, with a copy of the run that holds them all.
struct Rows<T> {
    request: RowRequest<T>,
    copy: HostBuffer,
    /// The index of the run's first element.
    first: usize,
}

impl<T> Rows<T> {
    fn record<R: Pod>(recorder: &mut Recorder, from: &Buffer<R>, request: RowRequest<T>) -> Result<Self, GpuError> {
        let first = request.indices.iter().copied().min().unwrap_or(0);
        let last = request.indices.iter().copied().max().unwrap_or(0);
        Ok(Self { copy: recorder.read_back_run(from, first..last + 1)?, first, request })
    }

    fn deliver<R: Pod>(self, unpack: impl Fn(R) -> T) {
        let row = |&index: &usize| {
            let start = (index - self.first) * size_of::<R>();
            unpack(pod_read_unaligned(&self.copy.mapped()[start..start + size_of::<R>()]))
        };
        self.request.responder.send(Ok(self.request.indices.iter().map(row).collect()));
    }
}

struct JointResults {
    requests: Vec<JointRequest>,
    copy: HostBuffer,
}

impl JointResults {
    fn record(recorder: &mut Recorder, crowd: Crowd, requests: Vec<JointRequest>) -> Result<Self, GpuError> {
        let query = |request: &JointRequest| Attachment {
            joint_from_child: pack_affine(Affine3A::IDENTITY),
            parent: request.slot as u32,
            joint: request.joint.index() as u32,
            depth: NONE,
            ..Attachment::default()
        };
        let queries = recorder.buffer_of("joint queries", &requests.iter().map(query).collect::<Vec<_>>())?;
        let results = Buffer::new(recorder.device, "joint results", requests.len())?;
        attachments::query_joints(recorder, crowd, &queries, &results)?;
        Ok(Self { copy: recorder.read_back_run(&results, 0..requests.len())?, requests })
    }

    fn deliver(self) {
        for (Affine { rows }, request) in self.copy.to_vec().into_iter().zip(self.requests) {
            request.responder.send(Ok(unpack_affine(rows)));
        }
    }
}

/// Where a frame's events go.
struct EventDestination {
    queue: EventQueue,
    /// The tick that the records' ticks count from.
    first_tick: u64,
}

/// A frame's share of the characters that the device moves, whose transforms are read back unasked.
struct TrackedSlots {
    runs: Vec<Range<usize>>,
    update: TrackingUpdate,
}

/// All that one frame's simulation sends back to one scene. The buffers in options are handed on from frame to frame.
#[derive(Default)]
pub(super) struct SceneResults {
    events: Option<EventDestination>,
    event_count: Option<HostBuffer>,
    event_records: Option<HostBuffer>,
    news: Option<EventDestination>,
    news_count: Option<HostBuffer>,
    news_records: Option<HostBuffer>,
    queries: QueryResults,
    snapshot: Option<SnapshotResults>,
    tracked: Option<TrackedSlots>,
    tracked_transforms: Option<HostBuffer>,
    joints: Option<JointResults>,
    states: Vec<(StateRequest, HostBuffer)>,
    transforms: Vec<Rows<Transform>>,
    bodies: Vec<Rows<BodyState>>,
}

impl SceneResults {
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        scene: &SceneState,
        models: &ModelStore,
        mut requests: ReadbackRequests,
    ) -> Result<(), GpuError> {
        let crowd = scene.gpu.crowd(models, &scene.focus);
        self.queries.record(recorder, crowd, &scene.cells, &mut requests, scene.gpu.summary.next_serial)?;
        self.snapshot =
            requests.snapshot.map(|request| SnapshotResults::record(recorder, scene, request)).transpose()?;
        if let Some(walkers) = &scene.actors.walkers {
            self.record_news(recorder, walkers, requests.events.clone())?;
        }
        self.record_events(recorder, &scene.actors.events, requests.events)?;
        self.record_tracked(recorder, crowd, TrackedSlots { runs: requests.tracked_slots, update: requests.tracking })?;
        if !requests.joints.is_empty() {
            self.joints = Some(JointResults::record(recorder, crowd, requests.joints)?);
        }
        for request in requests.states {
            let layers = recorder.read_back_run(&crowd.actors.layer_states, request.layers.clone())?;
            self.states.push((request, layers));
        }
        for request in requests.transforms {
            self.transforms.push(Rows::record(recorder, &crowd.characters.transforms, request)?);
        }
        for request in requests.bodies {
            let records = scene.gpu.physics.bodies.as_ref().expect("a request for bodies keeps their buffer");
            self.bodies.push(Rows::record(recorder, records, request)?);
        }
        Ok(())
    }

    fn record_events(
        &mut self,
        recorder: &mut Recorder,
        events: &GraphEvents,
        queue: EventQueue,
    ) -> Result<(), GpuError> {
        let Some(first_tick) = events.first_tick else { return Ok(()) };
        let bytes = events.most_for_host as usize * size_of::<EventRecord>();
        let count = reuse(&mut self.event_count, recorder.device, "event count readback", size_of::<u32>())?;
        recorder.read_back(&events.count, count);
        let records = reuse(&mut self.event_records, recorder.device, "event readback", bytes)?;
        recorder.read_back(&events.records, records);
        self.events = Some(EventDestination { queue, first_tick });
        Ok(())
    }

    fn record_news(
        &mut self,
        recorder: &mut Recorder,
        walkers: &WalkerSimulation,
        queue: EventQueue,
    ) -> Result<(), GpuError> {
        let Some(first_tick) = walkers.first_tick else { return Ok(()) };
        let count = reuse(&mut self.news_count, recorder.device, "news count readback", size_of::<u32>())?;
        recorder.read_back(&walkers.news_count, count);
        let records = reuse(&mut self.news_records, recorder.device, "news readback", walkers.news.bytes() as usize)?;
        recorder.read_back(&walkers.news, records);
        self.news = Some(EventDestination { queue, first_tick });
        Ok(())
    }

    fn record_tracked(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        mut tracked: TrackedSlots,
    ) -> Result<(), GpuError> {
        if tracked.runs.is_empty() {
            return Ok(());
        }
        let transforms = &crowd.characters.transforms;
        for run in &mut tracked.runs {
            run.end = run.end.min(transforms.len());
        }
        let bytes = TRACKED_SLOTS_PER_FRAME * size_of::<CharacterTransform>();
        let copy = reuse(&mut self.tracked_transforms, recorder.device, "tracked transforms", bytes)?;
        recorder.read_back_runs(transforms, &tracked.runs, copy);
        self.tracked = Some(tracked);
        Ok(())
    }

    pub fn deliver(&mut self) {
        self.deliver_news();
        self.deliver_events();
        self.queries.deliver();
        self.snapshot.take().into_iter().for_each(SnapshotResults::deliver);
        self.deliver_tracked();
        self.joints.take().into_iter().for_each(JointResults::deliver);
        for (request, layers) in self.states.drain(..) {
            if let Some(states) = request.graph.0.states_in(&layers.to_vec()) {
                request.responder.send(Ok(states));
            }
        }
        self.transforms.drain(..).for_each(|rows| rows.deliver(unpack_transform));
        self.bodies.drain(..).for_each(|rows| rows.deliver::<BodyRecord>(BodyState::from));
    }

    fn deliver_events(&mut self) {
        let (Some(destination), Some(count), Some(records)) =
            (self.events.take(), &self.event_count, &self.event_records)
        else {
            return;
        };
        let happened = pod_read_unaligned::<u32>(count.mapped()) as usize;
        let records = records.mapped().chunks_exact(size_of::<EventRecord>());
        let most_kept = FRAMES_OF_EVENTS_KEPT * records.len();
        destination.queue.deliver(destination.first_tick, records.map(pod_read_unaligned), happened, most_kept);
    }

    fn deliver_news(&mut self) {
        let (Some(destination), Some(count), Some(records)) = (self.news.take(), &self.news_count, &self.news_records)
        else {
            return;
        };
        let records = records.mapped().chunks_exact(size_of::<EventRecord>());
        let records: Vec<_> =
            records.take(pod_read_unaligned::<u32>(count.mapped()) as usize).map(pod_read_unaligned).collect();
        destination.queue.deliver_news(destination.first_tick, &records, NEWS_KEPT);
    }

    fn deliver_tracked(&mut self) {
        let (Some(TrackedSlots { runs, update }), Some(copy)) = (self.tracked.take(), &self.tracked_transforms) else {
            return;
        };
        let mut rest = copy.mapped();
        for run in runs {
            let (rows, after) = rest.split_at(run.len() * size_of::<CharacterTransform>());
            update.deliver(run.start, rows);
            rest = after;
        }
        // The transforms that the application asked for in this frame are news of its characters too.
        for asked in &self.transforms {
            update.deliver(asked.first, asked.copy.mapped());
        }
    }
}

/// One view's answers to picks.
pub(super) struct PickResults {
    responders: Vec<Responder<Option<Hit>>>,
    copy: HostBuffer,
    /// The positions in the copy are relative to this.
    eye: Vec3,
    /// Handles from this serial number on were made after the frame's sync.
    next_serial: u64,
}

impl PickResults {
    /// Requests for pixels outside the target are answered at once. It returns `None` if there are no others.
    pub fn record(
        recorder: &mut Recorder,
        view: &PreparedView,
        requests: Vec<PixelRequest>,
    ) -> Result<Option<Self>, GpuError> {
        let constants = &view.plan.constants;
        let target_size = UVec2::from(view.plan.target_size);
        let mut pixels = Vec::new();
        let mut responders = Vec::new();
        for PixelRequest { pixel, responder } in requests {
            if pixel.cmplt(target_size).all() {
                let pixel = ((pixel.as_vec2() + 0.5) * constants.size_px / target_size.as_vec2()).as_uvec2();
                pixels.push(PickRequest { pixel, ..PickRequest::default() });
                responders.push(responder);
            } else {
                responder.send(Ok(None));
            }
        }
        if pixels.is_empty() {
            return Ok(None);
        }
        let picked = recorder.buffer_of("picked pixels", &pixels)?;
        picking::record(recorder, view.crowd.view, &view.state.gbuffer, &picked)?;
        let copy = recorder.read_back_run(&picked, 0..pixels.len())?;
        Ok(Some(Self { responders, copy, eye: constants.eye, next_serial: view.scene.summary.next_serial }))
    }

    pub fn deliver(self) {
        for (PickRequest { position, kind, character, .. }, responder) in
            self.copy.to_vec().into_iter().zip(self.responders)
        {
            let slot = (kind >= KIND_CHARACTER).then_some(character as usize);
            let hit = (kind != KIND_BACKGROUND).then(|| Hit::new(self.eye + position, slot, self.next_serial));
            responder.send(Ok(hit));
        }
    }
}

//! Brings a frame's events and answers back to the scene that it drew.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{Affine3A, UVec2};
use throng_shaders::layout::{
    Affine, Attachment, BodyRecord, CharacterTransform, EventRecord, KIND_BACKGROUND, KIND_CHARACTER, NONE,
    PickRequest, View,
};

use crate::animation::graph::Graph;
use crate::asset::prepare::{pack_affine, unpack_affine};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError, HostBuffer};
use crate::gpu_scene::Crowd;
use crate::passes::post::debug_lines as inspect;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::simulate::actors::Simulation;
use crate::passes::simulate::attachments;
use crate::scene::{EventQueue, HitFrame, Responder, TRACKED_SLOTS_PER_FRAME, TrackingUpdate, unpack_transform};
use crate::{BodyState, Hit, Scene, SceneError, Transform};

/// An inbox that nobody empties stops at this many frames' worth.
const FRAMES_KEPT: usize = 4;

type PixelReply = Responder<Option<Hit>>;
type StatesReply = Responder<Vec<Arc<str>>>;

/// A copy of a run of a buffer, and the places in it of the elements that were asked for.
struct Rows<T> {
    copy: HostBuffer,
    /// The index of the run's first element.
    first: usize,
    places: Vec<usize>,
    reply: Responder<Vec<T>>,
}

impl<T> Rows<T> {
    /// `None` if the question has been answered with its error.
    fn read<R: Pod>(
        recorder: &mut Recorder,
        from: &Buffer<R>,
        indices: Result<Vec<usize>, SceneError>,
        reply: Responder<Vec<T>>,
    ) -> Result<Option<Self>, GpuError> {
        let Ok(mut places) = indices.map_err(|error| reply.send(Err(error))) else { return Ok(None) };
        let (first, last) = (places.iter().copied().min().unwrap_or(0), places.iter().copied().max().unwrap_or(0));
        places.iter_mut().for_each(|place| *place -= first);
        Ok(Some(Self { copy: recorder.read_back_run(from, first..last + 1)?, first, places, reply }))
    }

    fn deliver<R: Pod>(self, unpack: impl Fn(R) -> T) {
        let row = |place: usize| {
            bytemuck::pod_read_unaligned(&self.copy.mapped()[place * size_of::<R>()..][..size_of::<R>()])
        };
        self.reply.send(Ok(self.places.iter().copied().map(row).map(unpack).collect()));
    }
}

#[derive(Default)]
pub(crate) struct Replies {
    /// The count and the records. They are kept from frame to frame.
    event_buffers: Option<[HostBuffer; 2]>,
    /// With the frame's first tick.
    inbox: Option<(EventQueue, u64)>,
    joints: Option<(HostBuffer, Vec<Responder<Affine3A>>)>,
    pixels: Option<(HostBuffer, HitFrame, Vec<PixelReply>)>,
    transforms: Vec<Rows<Transform>>,
    states: Vec<(HostBuffer, Graph, StatesReply)>,
    bodies: Vec<Rows<BodyState>>,
    /// The runs of slots whose transforms are in `tracked_copy`, which is kept from frame to frame.
    tracked: Option<(Vec<Range<usize>>, TrackingUpdate)>,
    tracked_copy: Option<HostBuffer>,
}

impl Replies {
    pub fn read_events(
        &mut self,
        recorder: &mut Recorder,
        simulation: &Simulation,
        scene: &Scene,
    ) -> Result<(), GpuError> {
        if !simulation.ran_graphs {
            return Ok(());
        }
        let (bytes, kept) =
            (u64::from(simulation.max_events) * size_of::<EventRecord>() as u64, self.event_buffers.take());
        let new = |name, bytes: u64| HostBuffer::for_readback(recorder.device, name, bytes as usize);
        let [count, records] = self.event_buffers.insert(match kept.filter(|[_, records]| records.bytes() == bytes) {
            Some(kept) => kept,
            None => [new("event count readback", 4)?, new("event readback", bytes)?],
        });
        recorder.read_back(&simulation.event_count, count);
        recorder.read_back(&simulation.events, records);
        self.inbox = Some((scene.readback.inbox.clone(), simulation.first_tick));
        Ok(())
    }

    pub fn read_joints(&mut self, recorder: &mut Recorder, crowd: Crowd, scene: &mut Scene) -> Result<(), GpuError> {
        let (mut joint_queries, mut replies, mut models) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (character, joint, reply) in scene.readback.joint_requests.drain(..) {
            let Ok(slot) = scene.characters.slot(character).map_err(|error| reply.send(Err(error))) else { continue };
            let (parent, joint) = (slot as u32, joint.index() as u32);
            joint_queries.push(Attachment {
                joint_from_child: pack_affine(Affine3A::IDENTITY),
                parent,
                joint,
                depth: NONE,
                ..Attachment::default()
            });
            replies.push(reply);
            models.insert(scene.characters.model_slot(slot));
        }
        if !joint_queries.is_empty() {
            let asked = recorder.buffer_of("joint_queries", &joint_queries)?;
            let joint_results = Buffer::new(recorder.device, "joint_results", joint_queries.len())?;
            attachments::answer(recorder, crowd, (&asked, &joint_results), models.into_iter())?;
            self.joints = Some((recorder.read_back_run(&joint_results, 0..joint_queries.len())?, replies));
        }
        Ok(())
    }

    pub fn read_transforms(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        for (characters, reply) in scene.readback.transform_requests.drain(..) {
            let slots = characters.into_iter().map(|character| scene.characters.slot(character)).collect();
            self.transforms.extend(Rows::read(recorder, &crowd.characters.transforms, slots, reply)?);
        }
        Ok(())
    }

    /// Reads back this frame's share of the characters that the device moves.
    pub fn read_tracked(&mut self, recorder: &mut Recorder, crowd: Crowd, scene: &Scene) -> Result<(), GpuError> {
        let (transforms, (mut runs, update)) =
            (&crowd.characters.transforms, scene.tracking.next_update(scene.clock_ns));
        if runs.is_empty() {
            return Ok(());
        }
        runs.iter_mut().for_each(|run| run.end = run.end.min(transforms.len()));
        let bytes = TRACKED_SLOTS_PER_FRAME * size_of::<CharacterTransform>();
        let kept = self.tracked_copy.take();
        let copy = kept.map_or_else(|| HostBuffer::for_readback(recorder.device, "tracked transforms", bytes), Ok)?;
        recorder.pass("read back", |recorder| {
            recorder.read_back_runs(transforms, &runs, self.tracked_copy.insert(copy));
            self.tracked = Some((runs, update));
            Ok(())
        })
    }

    pub fn read_states(&mut self, recorder: &mut Recorder, crowd: Crowd, scene: &mut Scene) -> Result<(), GpuError> {
        for (character, reply) in std::mem::take(&mut scene.readback.state_requests) {
            let Ok((graph, at)) = scene.machine_of(character).map_err(|error| reply.send(Err(error))) else { continue };
            let layers = recorder.read_back_run(&crowd.actors.arena, at..at + graph.0.value_offset(0))?;
            self.states.push((layers, graph.clone(), reply));
        }
        Ok(())
    }

    pub fn read_bodies(
        &mut self,
        recorder: &mut Recorder,
        records: &Buffer<BodyRecord>,
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        for (characters, reply) in std::mem::take(&mut scene.bodies.requests) {
            let indices = characters.into_iter().map(|character| scene.body_index(character)).collect();
            self.bodies.extend(Rows::read(recorder, records, indices, reply)?);
        }
        Ok(())
    }

    /// The questions' pixels are those of a target of `target_size`.
    pub fn read_pixels(
        &mut self,
        recorder: &mut Recorder,
        (view, view_buffer, gbuffer): (&View, &Buffer<View>, &GBuffer),
        target_size: [u32; 2],
        scene: &mut Scene,
    ) -> Result<(), GpuError> {
        let (target_size, mut joint_queries, mut replies) = (UVec2::from(target_size), Vec::new(), Vec::new());
        for (pixel, reply) in scene.readback.pick_requests.drain(..).map(|(pixel, reply)| (UVec2::from(pixel), reply)) {
            if pixel.cmplt(target_size).all() {
                let pixel = ((pixel.as_vec2() + 0.5) * view.size_px / target_size.as_vec2()).as_uvec2();
                joint_queries.push(PickRequest { pixel, ..PickRequest::default() });
                replies.push(reply);
            } else {
                reply.send(Ok(None));
            }
        }
        if !joint_queries.is_empty() {
            let asked = recorder.buffer_of("picked pixels", &joint_queries)?;
            inspect::pick(recorder, view_buffer, gbuffer, &asked)?;
            self.pixels =
                Some((recorder.read_back_run(&asked, 0..joint_queries.len())?, HitFrame::now(view.eye), replies));
        }
        Ok(())
    }

    /// The frame has finished.
    pub fn deliver(&mut self) {
        if let Some(((inbox, first_tick), [count, records])) = self.inbox.take().zip(self.event_buffers.as_ref()) {
            let records = records.mapped().chunks_exact(size_of::<EventRecord>());
            let most = FRAMES_KEPT * records.len();
            inbox.deliver(
                first_tick,
                records.map(bytemuck::pod_read_unaligned),
                count.to_vec::<u32>()[0] as usize,
                most,
            );
        }
        if let Some((joint_results, replies)) = self.joints.take() {
            for (Affine { rows }, reply) in joint_results.to_vec().into_iter().zip(replies) {
                reply.send(Ok(unpack_affine(rows)));
            }
        }
        if let Some((joint_results, hits, replies)) = self.pixels.take() {
            for (PickRequest { position, kind, character, .. }, reply) in
                joint_results.to_vec().into_iter().zip(replies)
            {
                let slot = (kind >= KIND_CHARACTER).then_some(character as usize);
                reply.send(Ok((kind != KIND_BACKGROUND).then(|| hits.hit(position, slot))));
            }
        }
        for (layers, graph, reply) in self.states.drain(..) {
            graph.0.states_in(&layers.to_vec()).into_iter().for_each(|states| reply.send(Ok(states)));
        }
        self.deliver_tracked();
        self.transforms.drain(..).for_each(|rows| rows.deliver(unpack_transform));
        self.bodies.drain(..).for_each(|rows| rows.deliver::<BodyRecord>(BodyState::from));
    }

    /// What the application asked for in this frame is news of its characters too.
    fn deliver_tracked(&mut self) {
        let Some(((runs, update), copy)) = self.tracked.take().zip(self.tracked_copy.as_ref()) else { return };
        let mut rest = copy.mapped();
        for run in runs {
            let (rows, after) = rest.split_at(run.len() * size_of::<CharacterTransform>());
            update.deliver(run.start, rows);
            rest = after;
        }
        self.transforms.iter().for_each(|asked| update.deliver(asked.first, asked.copy.mapped()));
    }

    /// The frame failed, so its copies hold nothing.
    pub fn abandon(&mut self) {
        *self = Self::default();
    }
}

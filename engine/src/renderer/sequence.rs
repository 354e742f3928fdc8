//! The passes that a frame has once, whatever its views. `viewing.rs` has those of a view.

use throng_shaders::layout::MovedSlots;

use super::physical::Physical;
use super::replies::Replies;
use super::stats::Readback;
use super::viewing::Viewer;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::gpu_scene::{GpuScene, LightBuffers, Parked, PreviousFrame};
use crate::passes::simulate::actors::{Orders, Simulation};
use crate::passes::simulate::attachments;
use crate::passes::visibility::cells::Cells;
use crate::passes::visibility::select::ViewWork;
use crate::scene::ticks_at;
use crate::{Scene, Settings};

/// A view that has not been drawn for this many frames gives back its images.
const VIEWER_LINGER_FRAMES: u64 = 120;

/// The most that any view of a frame asks of the buffers that they share.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub cascades: u32,
    pub motion: bool,
}

/// What the views of the frame that is being recorded have done.
#[derive(Default)]
pub(super) struct Progress {
    pub has_view: bool,
    has_particles: bool,
    pub has_counts: bool,
    pub demand: Demand,
}

/// Everything that the device holds for a scene. It can be made again from the scene.
pub(crate) struct Sequence {
    serial: u64,
    pub mirror: GpuScene,
    /// Made when the scene first has an actor, or needs a joint.
    simulation: Option<Simulation>,
    parked: Parked,
    pub(super) cells: Cells,
    pub work: ViewWork,
    /// One word, which an application binds for a model without tangents.
    pub no_tangents: Buffer<u32>,
    pub physical: Physical,
    /// The last that was used.
    pub viewer: Viewer,
    pub(super) other_viewers: Vec<Viewer>,
    /// The crowd in the last frame that was drawn, while there are motion vectors.
    pub(super) before: Option<PreviousFrame>,
    /// Those that have begun.
    pub(super) frames: u64,
    pub(super) progress: Progress,
    /// That of the last frame, if it had several views.
    pub(super) last_demand: Demand,
}

impl Sequence {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let (simulation, parked, other_viewers, before, frames, progress, last_demand) = Default::default();
        Ok(Self {
            serial: crate::scene::new_mirror(),
            mirror: GpuScene::new(device)?,
            cells: Cells::new(&device.spending_on(Purpose::Characters))?,
            work: ViewWork::new(device)?,
            no_tangents: Buffer::new(device, "no tangents", 1)?,
            physical: Physical::new(device)?,
            viewer: Viewer::new(device, 0)?,
            simulation,
            parked,
            other_viewers,
            before,
            frames,
            progress,
            last_demand,
        })
    }

    /// Starts a frame.
    pub(super) fn begin(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        settings: &Settings,
        replies: &mut Replies,
        has_more_views: bool,
    ) -> Result<(), GpuError> {
        let last = std::mem::take(&mut self.progress);
        (self.frames, self.last_demand) =
            (self.frames + 1, if has_more_views { last.demand } else { Demand::default() });
        self.other_viewers.retain(|viewer| viewer.frame + VIEWER_LINGER_FRAMES > self.frames);
        self.advance(recorder, scene, settings, replies, has_more_views)?;
        recorder.pass("upload", |recorder| {
            recorder.spending_on(Purpose::Physics, |recorder| {
                self.physical.upload(recorder, &mut self.mirror.characters.scatter, scene, settings)
            })?;
            self.mirror.lights.upload_sky(recorder, scene.environment.sky.as_ref())?;
            self.mirror.actors.upload_terrain(recorder, scene.terrain.as_ref())
        })
    }

    /// What moves once a frame, but spends by what is seen. The first view decides.
    pub(super) fn lead(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        readback: &mut Readback,
    ) -> Result<(), GpuError> {
        if std::mem::replace(&mut self.progress.has_view, true) {
            return Ok(());
        }
        self.move_bodies(recorder, scene, &mut readback.replies)?;
        self.attach(recorder, scene, &mut readback.replies)?;
        self.move_cloth(recorder, scene, readback)
    }

    /// Does what a frame without a view still owes, and keeps what the next frame's motion vectors start from.
    pub(super) fn end(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        if !self.progress.has_view {
            self.move_bodies(recorder, scene, replies)?;
            self.attach(recorder, scene, replies)?;
        }
        self.before.take_if(|_| !self.progress.demand.motion);
        let Some(before) = &mut self.before else { return Ok(()) };
        recorder.group("finish", |recorder| {
            recorder.pass("history", |recorder| before.keep(recorder, self.mirror.crowd(), scene.clock_words()))
        })
    }

    /// The next frame owes nothing to the last.
    pub fn forget_history(&mut self) {
        self.before = None;
        self.other_viewers.iter_mut().chain([&mut self.viewer]).for_each(Viewer::forget_history);
    }

    /// Brings the device up to date with the scene. Attachments are placed only for the first view, unless it `has_more_views`.
    pub(super) fn advance(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        settings: &Settings,
        replies: &mut Replies,
        has_more_views: bool,
    ) -> Result<(), GpuError> {
        if scene.mirror != Some(self.serial) {
            scene.characters.mark_all();
            scene.lights.mark_all();
            self.mirror.lights = LightBuffers::new(recorder.device)?;
            self.forget_history();
            (self.serial, self.physical) = (crate::scene::new_mirror(), Physical::new(recorder.device)?);
            if scene.mirror.is_some() {
                scene.bodies.restart();
            }
            let keeps_actors = self.parked.spec(recorder.device, &mut self.mirror.actors, scene, self.serial)?;
            scene.recover(keeps_actors);
            scene.mirror = Some(self.serial);
        }
        self.parked.tidy();
        let moved = recorder.pass("upload", |recorder| {
            let most = scene.limits.beside(0);
            let allowance = settings.upload_limit_mib.map_or(usize::MAX, |mib| (mib as usize) << 20);
            self.mirror.models.upload(recorder, &scene.models, allowance)?;
            self.mirror.lights.upload(recorder, &mut self.mirror.characters.scatter, &mut scene.lights)?;
            self.mirror.characters.upload(recorder, &mut scene.characters, most)
        })?;
        scene.reserve_cloth_poses(settings.max_cloths);
        self.simulate(recorder, scene, (settings, has_more_views), &moved, replies)
    }

    /// Runs the actors' ticks, if there are any actors, and tells the cells who has moved.
    fn simulate(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        (settings, has_more_views): (&Settings, bool),
        moved: &[MovedSlots],
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        scene.actors.close(ticks_at(scene.clock_ns).0);
        let needs_joints = scene.readback.has_requests() || !scene.lights.riders.is_empty() || settings.debug.skeletons;
        let needs_stage = needs_joints || scene.has_physics() || !self.physical.is_idle();
        if scene.actors.is_idle() && !needs_stage {
            self.mirror.actors.ticks = None;
            return recorder.pass("cells", |recorder| self.cells.update(recorder, self.mirror.crowd(), moved, 0));
        }
        let simulation = self
            .simulation
            .take()
            .map_or_else(|| Simulation::new(&recorder.device.spending_on(Purpose::Characters)), Ok)?;
        let simulation = self.simulation.insert(simulation);
        let orders =
            Orders { max_ticks: settings.max_ticks_per_frame, max_events: settings.max_events, has_more_views };
        recorder.pass("simulate", |recorder| simulation.advance(recorder, &mut self.mirror, scene, orders))?;
        let crowd = self.mirror.crowd();
        recorder.pass("cells", |recorder| {
            self.cells.update(recorder, crowd, moved, (scene.actors.count() + scene.bodies.count()) as u32)
        })?;
        recorder.pass("simulate", |recorder| {
            simulation.publish(recorder, crowd, &self.cells)?;
            replies.read_events(recorder, simulation, scene)
        })
    }

    fn move_bodies(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        let Some(bodies) = &mut self.physical.bodies else { return Ok(()) };
        let around = self.physical.shared.around(self.mirror.crowd());
        recorder.pass("bodies", |recorder| {
            bodies.advance(recorder, &around, &self.cells, &mut scene.bodies)?;
            replies.read_bodies(recorder, &bodies.records, scene)
        })
    }

    fn move_cloth(&mut self, recorder: &mut Recorder, scene: &Scene, readback: &Readback) -> Result<(), GpuError> {
        let Some(cloth) = &mut self.physical.cloth else { return Ok(()) };
        let around = self.physical.shared.around(self.mirror.crowd());
        recorder.pass("cloth", |recorder| {
            cloth.advance(recorder, &around, &self.work.totals, scene)?;
            recorder.read_back(&self.work.totals, &readback.cloth_tally);
            Ok(())
        })
    }

    /// With the frame's first G-buffer.
    pub(super) fn move_particles(&mut self, recorder: &mut Recorder, scene: &mut Scene) -> Result<(), GpuError> {
        if std::mem::replace(&mut self.progress.has_particles, true) {
            return Ok(());
        }
        let (Some(particles), Some(simulation)) = (&mut self.physical.particles, &self.simulation) else {
            return Ok(());
        };
        let around = self.physical.shared.around(self.mirror.crowd());
        recorder.pass("particles", |recorder| {
            recorder.spending_on(Purpose::Physics, |recorder| {
                particles.advance(recorder, (&around, simulation), &self.viewer.canvas.gbuffer, scene)
            })
        })
    }

    /// Puts attachments and lights on their joints, tells the scene where characters have got to, and answers its questions
    /// once its models are there.
    fn attach(&self, recorder: &mut Recorder, scene: &mut Scene, replies: &mut Replies) -> Result<(), GpuError> {
        let (crowd, lights) = (self.mirror.crowd(), &self.mirror.lights);
        let (groups, riders) = (&scene.actors.attachments.groups, &scene.lights.riders);
        if !(groups.is_empty() && riders.is_empty()) {
            recorder.pass("attach", |recorder| {
                attachments::place(recorder, crowd, groups.keys().copied(), &lights.joints)?;
                attachments::answer(recorder, crowd, (&lights.joint_queries, &lights.joints), riders.keys().copied())
            })?;
        }
        replies.read_tracked(recorder, crowd, scene)?;
        if !scene.readback.has_requests() || crowd.models.pending() > 0 {
            return Ok(());
        }
        recorder.pass("read back", |recorder| {
            replies.read_joints(recorder, crowd, scene)?;
            replies.read_states(recorder, crowd, scene)?;
            replies.read_transforms(recorder, crowd, scene)
        })
    }
}

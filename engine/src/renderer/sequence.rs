//! The passes of a frame, in order. `drawing.rs` has those that follow skinning.

use throng_shaders::layout::{JOB_BEFORE, ModelParams, MovedSlots, View};

use super::budget::Budget;
use super::canvas::{Canvas, Needs};
use super::drawing::Drawing;
use super::physical::Physical;
use super::plan::Plan;
use super::replies::Replies;
use super::stats::Readback;
use super::{DebugView, view};
use crate::frame::Frame;
use crate::gpu::{Device, GpuError, Image, Purpose};
use crate::mirror::{Before, LightBuffers, Mirror, Parked};
use crate::passes::cells::Cells;
use crate::passes::overlay::OverlayPass;
use crate::passes::pose::{self, Batch};
use crate::passes::select::{PoseCapacity, Selection, Work};
use crate::passes::simulate::Simulation;
use crate::passes::{attach, keep_if, skin};
use crate::scene::ticks_at;
use crate::{Scene, Settings};

/// Everything that the device holds for a scene. It can be made again from the scene.
pub(crate) struct Sequence {
    serial: u64,
    pub mirror: Mirror,
    /// Made when the scene first has an actor, or needs a joint.
    simulation: Option<Simulation>,
    parked: Parked,
    cells: Cells,
    pub work: Work,
    pub physical: Physical,
    pub canvas: Canvas,
    /// The crowd in the last frame that was drawn, while there are motion vectors.
    before: Option<Before>,
    /// That frame's view.
    last_view: Option<View>,
}

impl Sequence {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            serial: crate::scene::new_mirror(),
            mirror: Mirror::new(device)?,
            simulation: None,
            parked: Parked::default(),
            cells: Cells::new(&device.spending_on(Purpose::Characters))?,
            work: Work::new(device)?,
            physical: Physical::new(device)?,
            canvas: Canvas::new(device)?,
            before: None,
            last_view: None,
        })
    }

    /// Records one whole frame.
    pub(super) fn draw(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        (mut plan, budget): (Plan, Budget),
        target: &Image,
        readback: &mut Readback,
    ) -> Result<(), GpuError> {
        frame.group("advance", |frame| {
            self.advance(frame, scene, &plan.settings, &mut readback.replies)?;
            frame.pass("upload", |frame| self.fit(frame, scene, &mut plan, budget, target))?;
            self.move_bodies(frame, scene, &mut readback.replies)?;
            self.attach(frame, scene, &mut readback.replies)?;
            self.move_cloth(frame, scene)?;
            self.recall(frame, scene, &plan)
        })?;
        frame.group("animate", |frame| self.animate(frame, &plan))?;
        frame.group("rasterise", |frame| self.rasterise(frame, &plan))?;
        frame.group("shade", |frame| {
            self.move_particles(frame, scene)?;
            self.drawing(&plan).shade(frame, target)?;
            self.drawing(&plan).draw_lines(frame, target)?;
            self.draw_overlay(frame, scene, target)
        })?;
        frame.group("finish", |frame| {
            frame.pass("read back", |frame| {
                let inputs = (&plan.view, &self.mirror.view, &self.canvas.gbuffer);
                readback.replies.read_pixels(frame, inputs, target.desc.size, scene)?;
                readback.read_counts(frame, self)
            })?;
            self.remember(frame, &plan)
        })
    }

    /// The next frame owes nothing to the last.
    pub fn forget_history(&mut self) {
        (self.before, self.last_view, self.canvas.effects.temporal) = (None, None, None);
    }

    /// Brings the device up to date with the scene. This part does not depend on the view.
    pub(super) fn advance(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        settings: &Settings,
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        if scene.mirror != Some(self.serial) {
            scene.characters.mark_all();
            scene.lights.mark_all();
            self.mirror.lights = LightBuffers::new(frame.device)?;
            self.forget_history();
            (self.serial, self.physical) = (crate::scene::new_mirror(), Physical::new(frame.device)?);
            if scene.mirror.is_some() {
                scene.bodies.restart();
            }
            self.parked.switch(frame.device, &mut self.mirror.actors, scene, self.serial)?;
            scene.mirror = Some(self.serial);
        }
        self.parked.tidy();
        let moved = frame.pass("upload", |frame| {
            let most = scene.limits.beside(0);
            let allowance = settings.upload_limit_mib.map_or(usize::MAX, |mib| (mib as usize) << 20);
            self.mirror.models.upload(frame, &scene.models, allowance)?;
            self.mirror.lights.upload(frame, &mut self.mirror.characters.scatter, &mut scene.lights)?;
            self.mirror.characters.upload(frame, &mut scene.characters, most)
        })?;
        scene.reserve_cloth_poses(settings.max_cloths);
        self.simulate(frame, scene, settings, &moved, replies)
    }

    /// Runs the actors' ticks, if there are any actors, and tells the cells who has moved.
    fn simulate(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        settings: &Settings,
        moved: &[MovedSlots],
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        scene.actors.close(ticks_at(scene.clock_ns).0);
        let needs_joints = scene.mail.has_questions() || !scene.lights.riders.is_empty() || settings.debug.skeletons;
        let needs_stage = needs_joints || scene.has_physics() || !self.physical.is_idle();
        if scene.actors.is_idle() && !needs_stage {
            self.mirror.actors.ticks = None;
            return frame.pass("cells", |frame| self.cells.update(frame, self.mirror.crowd(), moved, 0));
        }
        let simulation = self
            .simulation
            .take()
            .map_or_else(|| Simulation::new(&frame.device.spending_on(Purpose::Characters)), Ok)?;
        let simulation = self.simulation.insert(simulation);
        frame.pass("simulate", |frame| simulation.advance(frame, &mut self.mirror, scene, settings))?;
        let crowd = self.mirror.crowd();
        frame.pass("cells", |frame| {
            self.cells.update(frame, crowd, moved, (scene.actors.count() + scene.bodies.count()) as u32)
        })?;
        frame.pass("simulate", |frame| {
            simulation.publish(frame, crowd, &self.cells)?;
            replies.read_events(frame, simulation, scene)
        })
    }

    /// Sizes what depends on the view, the target and the crowd, and completes the plan's view.
    fn fit(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        plan: &mut Plan,
        budget: Budget,
        target: &Image,
    ) -> Result<(), GpuError> {
        let mirror = &mut self.mirror;
        frame.spending_on(Purpose::Physics, |frame| {
            self.physical.upload(frame, &mut mirror.characters.scatter, scene, &plan.settings)
        })?;
        frame.fill(&[&self.work.tally], 0);
        mirror.lights.upload_sky(frame, scene.environment.sky.as_ref())?;
        mirror.actors.upload_terrain(frame, scene.terrain.as_ref())?;
        mirror.models.set_paint(frame, plan.settings.debug.view.and_then(DebugView::paint))?;
        let (particles, picking) = (self.physical.particles.is_some(), !scene.mail.pixel_questions.is_empty());
        self.canvas.fit(frame, plan, &Needs { mirror, particles, picking, target })?;
        if let Some(last) = &self.last_view {
            plan.view = view::following(plan.view, last);
            plan.frozen.iter_mut().for_each(|frozen| frozen.then = last.now);
        }
        let current = PoseCapacity { vertices: self.work.skinned.len(), palettes: self.work.palettes.len() };
        let poses = budget.poses(mirror.crowd(), scene, Work::poses_each(plan.motion), current);
        self.work.resize(frame, mirror.crowd(), poses, plan.view.cascade_count, plan.motion)?;
        frame.upload(&mirror.view, &[*plan.culling()])
    }

    fn move_bodies(&mut self, frame: &mut Frame, scene: &mut Scene, replies: &mut Replies) -> Result<(), GpuError> {
        let Some(bodies) = &mut self.physical.bodies else { return Ok(()) };
        let around = self.physical.shared.around(self.mirror.crowd());
        frame.pass("bodies", |frame| {
            bodies.advance(frame, &around, &self.cells, &mut scene.bodies)?;
            replies.read_bodies(frame, &bodies.records, scene)
        })
    }

    fn move_cloth(&mut self, frame: &mut Frame, scene: &Scene) -> Result<(), GpuError> {
        let Some(cloth) = &mut self.physical.cloth else { return Ok(()) };
        let around = self.physical.shared.around(self.mirror.crowd());
        frame.pass("cloth", |frame| cloth.advance(frame, &around, &self.work.tally, scene))
    }

    /// It follows the G-buffer, which they may collide with.
    fn move_particles(&mut self, frame: &mut Frame, scene: &mut Scene) -> Result<(), GpuError> {
        let (Some(particles), Some(simulation)) = (&mut self.physical.particles, &self.simulation) else {
            return Ok(());
        };
        let around = self.physical.shared.around(self.mirror.crowd());
        frame.pass("particles", |frame| particles.advance(frame, (&around, simulation), &self.canvas.gbuffer, scene))
    }

    /// Puts attachments and lights on their joints, and answers the scene's questions once its models are there.
    fn attach(&self, frame: &mut Frame, scene: &mut Scene, replies: &mut Replies) -> Result<(), GpuError> {
        let (crowd, lights) = (self.mirror.crowd(), &self.mirror.lights);
        let (groups, riders) = (&scene.actors.attachments.groups, &scene.lights.riders);
        if !(groups.is_empty() && riders.is_empty()) {
            frame.pass("attach", |frame| {
                attach::place(frame, crowd, groups.keys().copied(), &lights.joints)?;
                attach::answer(frame, crowd, (&lights.questions, &lights.joints), riders.keys().copied())
            })?;
        }
        if !scene.mail.has_questions() || crowd.models.pending() > 0 {
            return Ok(());
        }
        frame.pass("read back", |frame| {
            replies.read_joints(frame, crowd, scene)?;
            replies.read_states(frame, crowd, scene)?;
            replies.read_transforms(frame, crowd, scene)
        })
    }

    /// Readies the last frame's crowd. Without one, this frame's stands in, and nothing has moved.
    fn recall(&mut self, frame: &mut Frame, scene: &mut Scene, plan: &Plan) -> Result<(), GpuError> {
        let (born, is_first) = (scene.characters.born.take_changes(), self.before.is_none());
        keep_if(plan.motion, &mut self.before, || Before::new(frame.device))?;
        let Some(before) = &mut self.before else { return Ok(()) };
        frame.pass("upload", |frame| match is_first {
            true => before.keep(frame, self.mirror.crowd()),
            false => before.forget(frame, &mut self.mirror, &born),
        })
    }

    /// Chooses the characters that the view needs, and poses and skins those.
    fn animate(&self, frame: &mut Frame, plan: &Plan) -> Result<(), GpuError> {
        let (crowd, work) = (self.mirror.crowd(), &self.work);
        frame.pass("cells", |frame| self.cells.cull(frame, crowd, &work.tally))?;
        let selection =
            Selection { crowd, work, before: self.before.as_ref().map(Before::moment), outfits: plan.outfits };
        frame.pass("select", |frame| {
            self.canvas.terrain.iter().try_for_each(|terrain| terrain.choose(frame, crowd.view, &work.tally))?;
            selection.record(frame, &self.cells, plan.settings.occlusion_culling)
        })?;

        let levels = &crowd.models.levels.buffer;
        let batch =
            Batch { levels, work: &work.levels, jobs: &work.jobs, tally: &work.tally, palettes: &work.palettes };
        let moving = || self.mirror.models.resident().filter(|(_, model)| model.moves());
        frame.pass("pose", |frame| {
            moving().try_for_each(|(slot, model)| {
                pose::call((model, model.has_actors), crowd, crowd.now(), batch).dispatch_indirect(
                    frame,
                    &work.pose_groups,
                    slot,
                )?;
                let Some(before) = &self.before else { return Ok(()) };
                let call = pose::call((model, before.had_actors(slot)), crowd, before.moment(), batch);
                call.push(&ModelParams { argument: JOB_BEFORE, ..model.params() }).dispatch_indirect(
                    frame,
                    &work.pose_groups,
                    slot,
                )
            })
        })?;
        frame.pass("skin", |frame| {
            let skin = |model| skin::call(model, batch, &work.skinned, &work.tangents);
            moving().try_for_each(|(slot, model)| skin(model).dispatch_indirect(frame, &work.skin_groups, slot))
        })
    }

    fn drawing<'a>(&'a self, plan: &'a Plan) -> Drawing<'a> {
        let Self { mirror, work, canvas, .. } = self;
        let transforms_before = self.before.as_ref().map_or(mirror.crowd().now(), Before::moment).transforms;
        Drawing { plan, mirror, work, canvas, transforms_before, physical: &self.physical }
    }

    /// Fills the shadow maps and the G-buffer.
    fn rasterise(&mut self, frame: &mut Frame, plan: &Plan) -> Result<(), GpuError> {
        let drawing = self.drawing(plan);
        drawing.cast_shadows(frame)?;
        drawing.draw_occluders(frame)?;
        drawing.test_occlusion(frame)?;
        if plan.frozen.is_some() {
            // That was all for the frozen camera. The real one starts again.
            frame.upload(&self.mirror.view, &[plan.view])?;
            for (pass, (ground, terrain)) in self.canvas.terrain.iter_mut().zip(plan.terrain()) {
                pass.aim(&plan.view, ground, terrain);
            }
            self.drawing(plan).draw_occluders(frame)?;
        }
        self.drawing(plan).draw_rest(frame)
    }

    fn draw_overlay(&mut self, frame: &mut Frame, scene: &Scene, target: &Image) -> Result<(), GpuError> {
        keep_if(!scene.overlay.indices.is_empty(), &mut self.canvas.overlay, || OverlayPass::new(frame.device))?;
        let Some(pass) = &mut self.canvas.overlay else { return Ok(()) };
        frame.pass("overlay", |frame| pass.record(frame, &scene.overlay, target))
    }

    /// Keeps what the next frame's motion vectors and anti-aliasing start from.
    fn remember(&mut self, frame: &mut Frame, plan: &Plan) -> Result<(), GpuError> {
        self.last_view = plan.motion.then_some(plan.view);
        self.canvas.effects.temporal.iter_mut().for_each(|temporal| temporal.advance());
        self.before
            .iter_mut()
            .try_for_each(|before| frame.pass("history", |frame| before.keep(frame, self.mirror.crowd())))
    }
}

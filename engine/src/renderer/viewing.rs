//! The passes of one view, in order. `drawing.rs` has those that follow skinning.

use throng_shaders::layout::{JOB_PREVIOUS, ModelParams, View, ViewTotals};

use super::budget::Budget;
use super::canvas::{Canvas, Needs};
use super::drawing::Drawing;
use super::plan::Plan;
use super::sequence::Sequence;
use super::stats::Readback;
use super::{DebugView, view};
use crate::Scene;
use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{DepthUse, Device, GpuError, Image};
use crate::gpu_scene::PreviousFrame;
use crate::passes::deform::pose::{self, Batch};
use crate::passes::post::compose::{self, Backdrop};
use crate::passes::post::overlay::OverlayPass;
use crate::passes::visibility::select::{self, PoseCapacity, Selection, ViewWork};
use crate::passes::{deform::skin, keep_if};

/// What a view comes to.
pub(crate) enum Output<'a> {
    /// A finished picture: all of the image, or the part of the plan's target size at an offset.
    Picture(&'a Image, Option<[u32; 2]>),
    Composed(Backdrop<'a>),
    /// The lists and the vertices, and no pixels.
    Skinned,
    /// The casters of each of the plan's cascades, in an application's maps.
    Shadows(&'a [Image], DepthUse),
}

impl Output<'_> {
    /// Only such a view has a [`Viewer`] of its own. The others use nothing of one that lasts.
    fn has_pixels(&self) -> bool {
        matches!(self, Self::Picture(..) | Self::Composed(_))
    }
}

/// What a view keeps from frame to frame.
pub(crate) struct Viewer {
    pub id: u32,
    pub canvas: Canvas,
    /// Its last frame's, while it has motion vectors.
    last: Option<View>,
    /// Which of the scene's frames that was.
    pub frame: u64,
}

impl Viewer {
    pub fn new(device: &Device, id: u32) -> Result<Self, GpuError> {
        Ok(Self { id, canvas: Canvas::new(device)?, last: None, frame: 0 })
    }

    pub fn forget_history(&mut self) {
        (self.last, self.canvas.effects.temporal) = (None, None);
    }
}

impl Sequence {
    /// Records one view of a frame that has begun.
    pub(super) fn view(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        (mut plan, budget): (Plan, Budget),
        output: &Output,
        readback: &mut Readback,
    ) -> Result<(), GpuError> {
        if output.has_pixels() {
            self.turn_to(recorder.device, plan.id)?;
        }
        recorder.group("prepare", |recorder| {
            recorder.pass("upload", |recorder| self.fit(recorder, scene, &mut plan, budget, output))?;
            self.lead(recorder, scene, readback)?;
            self.recall(recorder, scene, &plan)
        })?;
        recorder.group("animate", |recorder| self.animate(recorder, &plan))?;
        match output {
            Output::Picture(target, offset_px) => self.draw_picture(recorder, scene, &plan, target, *offset_px)?,
            Output::Composed(backdrop) => self.draw_composed(recorder, scene, &plan, backdrop)?,
            Output::Skinned => recorder.pass("select", |recorder| {
                self.viewer.canvas.occlusion.list(recorder, self.mirror.crowd(), &self.work)?;
                select::write_commands(recorder, self.mirror.crowd(), &self.work, 1)
            })?,
            Output::Shadows(maps, depth) => return self.cast_into(recorder, &plan, maps, *depth),
        }
        recorder.group("finish", |recorder| {
            recorder.pass("read back", |recorder| {
                if output.has_pixels() {
                    let seen = (&plan.view, &self.mirror.view, &self.viewer.canvas.gbuffer);
                    readback.replies.read_pixels(recorder, seen, plan.target_size, scene)?;
                }
                let is_first = !std::mem::replace(&mut self.progress.has_counts, true);
                if is_first { readback.read_counts(recorder, self) } else { Ok(()) }
            })
        })?;
        if output.has_pixels() {
            (self.viewer.last, self.viewer.frame) = (plan.motion.then_some(plan.view), self.frames);
            self.viewer.canvas.effects.temporal.iter_mut().for_each(|temporal| temporal.advance());
        }
        Ok(())
    }

    /// Whether a view with pixels has had this id in this frame.
    pub fn has_drawn(&self, id: u32) -> bool {
        self.other_viewers.iter().chain([&self.viewer]).any(|viewer| (viewer.id, viewer.frame) == (id, self.frames))
    }

    /// Makes that view's the current one.
    fn turn_to(&mut self, device: &Device, id: u32) -> Result<(), GpuError> {
        if self.viewer.id != id {
            let known = self.other_viewers.iter().position(|viewer| viewer.id == id);
            let viewer = known.map_or_else(|| Viewer::new(device, id), |at| Ok(self.other_viewers.swap_remove(at)))?;
            self.other_viewers.push(std::mem::replace(&mut self.viewer, viewer));
        }
        // The crowd's copies are of the last frame, so an older view does not go with them.
        if self.viewer.frame + 1 < self.frames {
            self.viewer.forget_history();
        }
        Ok(())
    }

    /// Sizes what depends on the view, the target and the crowd, and completes the plan's view.
    fn fit(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        plan: &mut Plan,
        budget: Budget,
        output: &Output,
    ) -> Result<(), GpuError> {
        let mirror = &mut self.mirror;
        // An application's depth counts as an occluder.
        let occluders = (matches!(output, Output::Composed(_)) && plan.settings.occlusion_culling).into();
        recorder.upload(&self.work.totals, &[ViewTotals { occluders, ..ViewTotals::default() }])?;
        mirror.models.set_paint(recorder, plan.settings.debug.view.and_then(DebugView::paint))?;
        let (particles, picking) = (self.physical.particles.is_some(), !scene.readback.pick_requests.is_empty());
        match *output {
            Output::Picture(target, offset_px) => {
                let needs = Needs {
                    mirror,
                    particles,
                    picking,
                    format: Some(target.desc.format),
                    is_part: offset_px.is_some(),
                };
                self.viewer.canvas.fit(recorder, plan, &needs)?;
            }
            Output::Composed(_) => self.viewer.canvas.fit(
                recorder,
                plan,
                &Needs { mirror, particles, picking, format: None, is_part: false },
            )?,
            Output::Skinned | Output::Shadows(..) => (),
        }
        if let Some(last) = self.viewer.last.as_ref().filter(|_| output.has_pixels()) {
            plan.view = view::following(plan.view, last);
        }
        if let Some(before) = &self.before {
            plan.frozen.iter_mut().chain([&mut plan.view]).for_each(|view| view.previous_clock = before.clock);
        }
        // Views that take turns share the buffers, which therefore suit all of this frame's and the last one's.
        let [now, then] = [&mut self.progress.demand, &mut self.last_demand];
        (now.cascades, now.motion) = (now.cascades.max(plan.view.cascade_count), now.motion || plan.motion);
        let (cascades, motion) = (now.cascades.max(then.cascades), now.motion || then.motion);
        let current = PoseCapacity { vertices: self.work.skinned.len(), palettes: self.work.palettes.len() };
        let poses = budget.poses(mirror.crowd(), scene, ViewWork::poses_each(motion), current);
        self.work.resize(recorder, mirror.crowd(), poses, cascades, motion)?;
        recorder.upload(&mirror.view, &[*plan.culling()])
    }

    /// Readies the last frame's crowd. Without one, this frame's stands in, and nothing has moved.
    fn recall(&mut self, recorder: &mut Recorder, scene: &mut Scene, plan: &Plan) -> Result<(), GpuError> {
        let born = scene.characters.born.take_changes();
        match &mut self.before {
            Some(before) => recorder.pass("upload", |recorder| before.forget(recorder, &mut self.mirror, &born)),
            None if plan.motion => {
                let before = self.before.insert(PreviousFrame::new(recorder.device)?);
                recorder.pass("upload", |recorder| before.keep(recorder, self.mirror.crowd(), plan.view.clock))
            }
            None => Ok(()),
        }
    }

    /// Chooses the characters that the view needs, and poses and skins those.
    fn animate(&self, recorder: &mut Recorder, plan: &Plan) -> Result<(), GpuError> {
        let (crowd, work, before) = (self.mirror.crowd(), &self.work, self.before.as_ref().filter(|_| plan.motion));
        recorder.pass("cells", |recorder| self.cells.cull(recorder, crowd, &work.totals))?;
        let selection = Selection { crowd, work, before: before.map(PreviousFrame::moment), outfits: plan.outfits };
        recorder.pass("select", |recorder| {
            self.viewer
                .canvas
                .terrain
                .iter()
                .filter(|_| plan.ground.is_some())
                .try_for_each(|terrain| terrain.choose(recorder, crowd.view, &work.totals))?;
            selection.record(recorder, &self.cells, plan.settings.occlusion_culling)
        })?;

        let levels = &crowd.models.lods.buffer;
        let batch =
            Batch { lods: levels, work: &work.lods, jobs: &work.jobs, totals: &work.totals, palettes: &work.palettes };
        let moving = || self.mirror.models.resident().filter(|(_, model)| model.moves());
        recorder.pass("pose", |recorder| {
            moving().try_for_each(|(slot, model)| {
                pose::call((model, model.has_actors), crowd, crowd.now(), batch).dispatch_indirect(
                    recorder,
                    &work.pose_groups,
                    slot,
                )?;
                let Some(before) = before else { return Ok(()) };
                let call = pose::call((model, before.had_actors(slot)), crowd, before.moment(), batch);
                call.push(&ModelParams { argument: JOB_PREVIOUS, ..model.params() }).dispatch_indirect(
                    recorder,
                    &work.pose_groups,
                    slot,
                )
            })
        })?;
        recorder.pass("skin", |recorder| {
            let skin = |model| skin::call(model, batch, &work.skinned, &work.tangents);
            moving().try_for_each(|(slot, model)| skin(model).dispatch_indirect(recorder, &work.skin_groups, slot))
        })
    }

    pub(super) fn drawing<'a>(&'a self, plan: &'a Plan) -> Drawing<'a> {
        let Self { mirror, work, viewer: Viewer { canvas, .. }, physical, .. } = self;
        Drawing { plan, mirror, work, canvas, previous_transforms: self.previous_transforms(), physical }
    }

    pub fn previous_transforms(&self) -> &crate::gpu::RawBuffer {
        self.before.as_ref().map_or(self.mirror.crowd().now(), PreviousFrame::moment).transforms
    }

    /// Fills the shadow maps and the G-buffer, and then moves the particles, which may collide with that.
    fn rasterise(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        plan: &Plan,
        backdrop: Option<&Backdrop>,
    ) -> Result<(), GpuError> {
        let drawing = self.drawing(plan);
        drawing.cast_shadows(recorder)?;
        drawing.draw_occluders(recorder, backdrop)?;
        drawing.test_occlusion(recorder)?;
        if plan.frozen.is_some() {
            // That was all for the frozen camera. The real one starts again.
            recorder.upload(&self.mirror.view, &[plan.view])?;
            for (pass, (ground, terrain)) in self.viewer.canvas.terrain.iter_mut().zip(plan.terrain()) {
                pass.aim(&plan.view, ground, terrain);
            }
            self.drawing(plan).draw_occluders(recorder, None)?;
        }
        self.drawing(plan).draw_rest(recorder)?;
        self.move_particles(recorder, scene)
    }

    fn draw_picture(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        plan: &Plan,
        target: &Image,
        offset_px: Option<[u32; 2]>,
    ) -> Result<(), GpuError> {
        recorder.group("rasterise", |recorder| self.rasterise(recorder, scene, plan, None))?;
        // An overlay is the whole target's, and a part has no room for it.
        let has_overlay = offset_px.is_none() && !scene.overlay.indices.is_empty();
        keep_if(has_overlay, &mut self.viewer.canvas.overlay, || OverlayPass::new(recorder.device))?;
        recorder.group("shade", |recorder| {
            let picture = self.viewer.canvas.effects.part.as_ref().unwrap_or(target);
            self.drawing(plan).shade(recorder, picture)?;
            self.drawing(plan).draw_lines(recorder, picture)?;
            offset_px.into_iter().try_for_each(|at| {
                recorder.pass("compose", |recorder| compose::place(recorder, picture, at, target))
            })?;
            let mut overlay = self.viewer.canvas.overlay.iter_mut();
            overlay
                .try_for_each(|pass| recorder.pass("overlay", |recorder| pass.record(recorder, &scene.overlay, target)))
        })
    }

    fn draw_composed(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        plan: &Plan,
        backdrop: &Backdrop,
    ) -> Result<(), GpuError> {
        recorder.group("rasterise", |recorder| self.rasterise(recorder, scene, plan, Some(backdrop)))?;
        recorder.group("shade", |recorder| self.drawing(plan).shade_over(recorder, backdrop))
    }

    fn cast_into(&self, recorder: &mut Recorder, plan: &Plan, maps: &[Image], depth: DepthUse) -> Result<(), GpuError> {
        (0..).zip(maps).try_for_each(|(cascade, map)| {
            let mut raster = Raster::continuing(&[], Some(map.view()));
            self.drawing(plan).surfaces().draw_shadows(&mut raster, cascade, Some(depth));
            recorder.pass("shadows", |recorder| raster.record(recorder))
        })
    }
}

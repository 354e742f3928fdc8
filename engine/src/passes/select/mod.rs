//! Decides who is drawn, at which detail and in whose pose, and lays out the frame's work. Counts never leave the
//! device: they size the dispatches and draws that follow.

#[cfg(any(test, feature = "benchmarks"))]
pub(crate) mod twin;
mod work;

use throng_shaders::layout::{CellParams, DispatchArgs, PYRAMID_LEVELS, SelectParams, switch};
use throng_shaders::{self as shaders, Shader};

pub(crate) use work::{PoseCapacity, Work};

use super::cells::Cells;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, GpuError};
use crate::mirror::{Crowd, Moment};

#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a Work,
    /// With motion vectors, the camera's characters are chosen in the last frame's pose too.
    pub before: Option<Moment<'a>>,
    /// Whether any character has an outfit.
    pub outfits: bool,
}

impl<'a> Selection<'a> {
    /// Leaves the pose jobs, and the draws of the shadows and of the occluders.
    pub fn record(self, frame: &mut Frame, cells: &Cells, occlusion: bool) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let params = work.params(crowd.models);
        frame.fill(&[&work.pick_groups, &work.counters, &work.demand, &work.shared_poses], 0);
        self.cull(frame, cells, occlusion)?;
        self.choose(frame, params, &work.pick_groups)?;
        reading_levels(&shaders::SELECT_BUDGET_COMP, crowd, work)
            .read("demand", &work.demand)
            .write("retry_groups", &work.retry_groups)
            .push(&params)
            .dispatch(frame, 1)?;
        self.choose(frame, SelectParams { round: 1, ..params }, &work.retry_groups)?;
        reading_levels(&shaders::SELECT_ARRANGE_COMP, crowd, work)
            .write("work", &work.levels)
            .write("pose_groups", &work.pose_groups)
            .write("skin_groups", &work.skin_groups)
            .push(&params)
            .dispatch(frame, 1)?;
        self.fill(frame)?;
        write_commands(frame, crowd, work, 0)
    }

    fn cull(self, frame: &mut Frame, cells: &Cells, occlusion: bool) -> Result<(), GpuError> {
        let (Crowd { view, characters, models, actors }, work) = (self.crowd, self.work);
        Call::compute(&shaders::SELECT_CULL_COMP)
            .read("view", view)
            .read("transforms", &characters.transforms)
            .read("looks", &characters.looks)
            .read("playbacks", &characters.playbacks)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("order", &cells.order)
            .read("actors", &actors.records)
            .read("visible_cells", &cells.visible)
            .read("was_occluded", &work.was_occluded)
            .write("picks", &work.picks)
            .write("tally", &work.tally)
            .write("pick_groups", &work.pick_groups)
            .push(&CellParams { argument: occlusion.into(), ..cells.params })
            .dispatch_indirect(frame, &cells.groups, 0)
    }

    /// A kernel that includes `select/claim.glsl`, with what that binds.
    fn claiming(self, kernel: &'static Shader, moment: Moment<'a>) -> Call<'a> {
        let (Crowd { view, characters, models, .. }, work) = (self.crowd, self.work);
        Call::compute(kernel)
            .switches(switch::when(self.outfits, switch::OUTFITS))
            .read("view", view)
            .read("looks", moment.looks)
            .read("outfits", &characters.outfits)
            .read("playbacks", moment.playbacks)
            .read("actors", moment.actors)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("levels", &models.levels.buffer)
            .read("shared_phases", &models.shared_phases.buffer)
            .read("picks", &work.picks)
            .access("choices", &work.choices)
            .write("counters", &work.counters)
            .write("demand", &work.demand)
            .write("shared_poses", &work.shared_poses)
            .write("tally", &work.tally)
    }

    fn choose(self, frame: &mut Frame, params: SelectParams, groups: &'a Buffer<DispatchArgs>) -> Result<(), GpuError> {
        let now = self.crowd.now();
        let choose = self.claiming(&shaders::SELECT_CHOOSE_COMP, now).read("words", now.words);
        choose.push(&params).dispatch_indirect(frame, groups, 0)?;
        let Some(before) = self.before else { return Ok(()) };
        // Outfits are not kept from the last frame, and the level is settled.
        let choose = Self { outfits: false, ..self }.claiming(&shaders::MOTION_CHOOSE_COMP, before);
        choose.write("requests", &self.work.requests_before).push(&params).dispatch_indirect(frame, groups, 0)
    }

    fn fill(self, frame: &mut Frame) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let writing_jobs = |kernel, moment| {
            let call = work.filling(kernel, crowd, moment).read("shared_phases", &crowd.models.shared_phases.buffer);
            call.write("jobs", &work.jobs)
        };
        writing_jobs(&shaders::SELECT_FILL_COMP, crowd.now()).dispatch_indirect(frame, &work.pick_groups, 0)?;
        let Some(before) = self.before else { return Ok(()) };
        writing_jobs(&shaders::MOTION_RECALL_COMP, before)
            .read("requests", &work.requests_before)
            .read("transforms", before.transforms)
            .write("recalls", &work.recalls)
            .dispatch_indirect(frame, &work.pick_groups, 0)
    }
}

/// Round 0 follows the first filling of the lists, and round 1 the occlusion test.
pub(crate) fn write_commands(frame: &mut Frame, crowd: Crowd, work: &Work, round: u32) -> Result<(), GpuError> {
    let params = SelectParams { round, ..work.params(crowd.models) };
    reading_levels(&shaders::SELECT_COMMANDS_COMP, crowd, work)
        .read("view", crowd.view)
        .read("ranges", &crowd.models.ranges.buffer)
        .write("work", &work.levels)
        .write("commands", &work.commands)
        .write("far_groups", &work.far_groups)
        .write("pyramid_groups", &work.pyramid_groups)
        .push(&params)
        .dispatch(frame, params.range_count.max(params.model_count).max(PYRAMID_LEVELS))
}

/// What the kernels that go through the levels' counters have in common.
fn reading_levels<'a>(kernel: &'static Shader, crowd: Crowd<'a>, work: &'a Work) -> Call<'a> {
    Call::compute(kernel)
        .read("models", &crowd.models.infos.buffer)
        .read("levels", &crowd.models.levels.buffer)
        .read("counters", &work.counters)
        .write("tally", &work.tally)
}

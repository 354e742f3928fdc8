//! Decides who is drawn, at which detail and in whose pose, and lays out the frame's work. Counts never leave the
//! device: they size the dispatches and draws that follow.

#[cfg(any(test, feature = "benchmarks"))]
pub(crate) mod twin;
mod work;

use throng_shaders as shaders;
use throng_shaders::layout::{CellParams, PYRAMID_LEVELS, SelectParams};

pub(crate) use work::{PoseCapacity, Work};

use super::cells::Cells;
use crate::frame::{Call, Frame};
use crate::gpu::{Device, GpuError, Pipeline};
use crate::mirror::Crowd;

pub(crate) struct Select {
    cull: Pipeline,
    choose: Pipeline,
    budget: Pipeline,
    arrange: Pipeline,
    fill: Pipeline,
    commands: Pipeline,
}

impl Select {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            cull: Pipeline::compute(device, &shaders::SELECT_CULL_COMP)?,
            choose: Pipeline::compute(device, &shaders::SELECT_CHOOSE_COMP)?,
            budget: Pipeline::compute(device, &shaders::SELECT_BUDGET_COMP)?,
            arrange: Pipeline::compute(device, &shaders::SELECT_ARRANGE_COMP)?,
            fill: Pipeline::compute(device, &shaders::SELECT_FILL_COMP)?,
            commands: Pipeline::compute(device, &shaders::SELECT_COMMANDS_COMP)?,
        })
    }

    /// Leaves the pose jobs, and the draws of the shadows and of the occluders.
    pub fn record(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        cells: &Cells,
        work: &Work,
        occlusion: bool,
    ) -> Result<(), GpuError> {
        let (Crowd { characters, models, .. }, params) = (crowd, work.params(crowd.models));
        frame.fill(&[&work.pick_groups, &work.counters, &work.demand, &work.shared_poses], 0);
        Call::new(&self.cull)
            .read("view", crowd.view)
            .read("transforms", &characters.transforms)
            .read("looks", &characters.looks)
            .read("playbacks", &characters.playbacks)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("order", &cells.order)
            .read("actors", &crowd.actors.records)
            .read("visible_cells", &cells.visible)
            .read("was_occluded", &work.was_occluded)
            .write("picks", &work.picks)
            .write("tally", &work.tally)
            .write("pick_groups", &work.pick_groups)
            .push(&CellParams { argument: occlusion.into(), ..cells.params })
            .dispatch_indirect(frame, &cells.groups, 0)?;
        self.choose_within_budget(frame, crowd, work)?;
        reading_levels(&self.arrange, crowd, work)
            .write("work", &work.levels)
            .write("pose_groups", &work.pose_groups)
            .write("skin_groups", &work.skin_groups)
            .push(&params)
            .dispatch(frame, 1)?;
        work.filling(&self.fill, crowd)
            .read("shared_phases", &models.shared_phases.buffer)
            .write("jobs", &work.jobs)
            .dispatch_indirect(frame, &work.pick_groups, 0)?;
        self.write_commands(frame, crowd, work, 0)
    }

    fn choose_within_budget(&self, frame: &mut Frame, crowd: Crowd, work: &Work) -> Result<(), GpuError> {
        let (Crowd { characters, models, .. }, params) = (crowd, work.params(crowd.models));
        let choose = Call::new(&self.choose)
            .read("view", crowd.view)
            .read("looks", &characters.looks)
            .read("playbacks", &characters.playbacks)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("levels", &models.levels.buffer)
            .read("shared_phases", &models.shared_phases.buffer)
            .read("picks", &work.picks)
            .read("actors", &crowd.actors.records)
            .read("words", &crowd.actors.words)
            .write("choices", &work.choices)
            .write("counters", &work.counters)
            .write("demand", &work.demand)
            .write("shared_poses", &work.shared_poses)
            .write("tally", &work.tally);
        choose.clone().push(&params).dispatch_indirect(frame, &work.pick_groups, 0)?;
        reading_levels(&self.budget, crowd, work)
            .read("demand", &work.demand)
            .write("retry_groups", &work.retry_groups)
            .push(&params)
            .dispatch(frame, 1)?;
        choose.push(&SelectParams { round: 1, ..params }).dispatch_indirect(frame, &work.retry_groups, 0)
    }

    /// Round 0 follows the first filling of the lists, and round 1 the occlusion test.
    pub fn write_commands(&self, frame: &mut Frame, crowd: Crowd, work: &Work, round: u32) -> Result<(), GpuError> {
        let params = SelectParams { round, ..work.params(crowd.models) };
        reading_levels(&self.commands, crowd, work)
            .read("view", crowd.view)
            .read("ranges", &crowd.models.ranges.buffer)
            .write("work", &work.levels)
            .write("commands", &work.commands)
            .write("far_groups", &work.far_groups)
            .write("pyramid_groups", &work.pyramid_groups)
            .push(&params)
            .dispatch(frame, params.range_count.max(params.model_count).max(PYRAMID_LEVELS))
    }
}

/// What the kernels that go through the levels' counters have in common.
fn reading_levels<'a>(kernel: &'a Pipeline, crowd: Crowd<'a>, work: &'a Work) -> Call<'a> {
    Call::new(kernel)
        .read("models", &crowd.models.infos.buffer)
        .read("levels", &crowd.models.levels.buffer)
        .read("counters", &work.counters)
        .write("tally", &work.tally)
}

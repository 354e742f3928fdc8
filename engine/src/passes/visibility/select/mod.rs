//! Decides who is drawn, at which detail and in whose pose, and lays out the frame's work. Counts never leave the
//! device: they size the dispatches and draws that follow.

#[cfg(any(test, feature = "benchmarks"))]
pub(crate) mod reference;
mod work;

use throng_shaders::layout::{CellParams, DispatchArgs, HI_Z_LEVELS, SelectParams, spec};
use throng_shaders::{self as shaders, Shader};

pub(crate) use work::{PoseCapacity, ViewWork};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, PoseInputs};
use crate::passes::visibility::cells::Cells;

#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a ViewWork,
    /// With motion vectors, the camera's characters are chosen in the last frame's pose too.
    pub before: Option<PoseInputs<'a>>,
    /// Whether any character has an outfit.
    pub outfits: bool,
}

impl<'a> Selection<'a> {
    /// Leaves the pose jobs, and the draws of the shadows and of the occluders.
    pub fn record(self, recorder: &mut Recorder, cells: &Cells, occlusion: bool) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let params = work.params(crowd.models);
        recorder.fill(&[&work.visible_groups, &work.counters, &work.demand, &work.shared_poses], 0);
        self.cull(recorder, cells, occlusion)?;
        self.choose(recorder, params, &work.visible_groups)?;
        reading_lods(&shaders::VISIBILITY_SELECT_BUDGET_COMP, crowd, work)
            .read("demand", &work.demand)
            .write("retry_groups", &work.retry_groups)
            .push(&params)
            .dispatch(recorder, 1)?;
        self.choose(recorder, SelectParams { round: 1, ..params }, &work.retry_groups)?;
        reading_lods(&shaders::VISIBILITY_SELECT_ARRANGE_COMP, crowd, work)
            .write("work", &work.lods)
            .write("pose_groups", &work.pose_groups)
            .write("skin_groups", &work.skin_groups)
            .push(&params)
            .dispatch(recorder, 1)?;
        self.fill(recorder)?;
        write_commands(recorder, crowd, work, 0)
    }

    fn cull(self, recorder: &mut Recorder, cells: &Cells, occlusion: bool) -> Result<(), GpuError> {
        let (Crowd { view, characters, models, actors }, work) = (self.crowd, self.work);
        Call::compute(&shaders::VISIBILITY_SELECT_CULL_COMP)
            .read("view", view)
            .read("transforms", &characters.transforms)
            .read("headers", &characters.headers)
            .read("playbacks", &characters.playbacks)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("order", &cells.order)
            .read("actors", &actors.records)
            .read("visible_cells", &cells.visible)
            .read("was_occluded", &work.was_occluded)
            .write("visible_instances", &work.visible_instances)
            .write("totals", &work.totals)
            .write("visible_groups", &work.visible_groups)
            .push(&CellParams { argument: occlusion.into(), ..cells.params })
            .dispatch_indirect(recorder, &cells.groups, 0)
    }

    /// A kernel that includes `visibility/select/claim.glsl`, with what that binds.
    fn claiming(self, kernel: &'static Shader, moment: PoseInputs<'a>) -> Call<'a> {
        let (Crowd { view, characters, models, .. }, work) = (self.crowd, self.work);
        Call::compute(kernel)
            .specialize(spec::when(self.outfits, spec::OUTFITS))
            .read("view", view)
            .read("headers", moment.headers)
            .read("looks", moment.looks)
            .read("outfits", &characters.outfits)
            .read("playbacks", moment.playbacks)
            .read("actors", moment.actors)
            .read("models", &models.infos.buffer)
            .read("clips", &models.clips.buffer)
            .read("lods", &models.lods.buffer)
            .read("shared_phases", &models.shared_phases.buffer)
            .read("visible_instances", &work.visible_instances)
            .access("choices", &work.choices)
            .write("counters", &work.counters)
            .write("demand", &work.demand)
            .write("shared_poses", &work.shared_poses)
            .write("totals", &work.totals)
    }

    fn choose(
        self,
        recorder: &mut Recorder,
        params: SelectParams,
        groups: &'a Buffer<DispatchArgs>,
    ) -> Result<(), GpuError> {
        let now = self.crowd.now();
        let choose = self.claiming(&shaders::VISIBILITY_SELECT_CHOOSE_COMP, now).read("arena", now.words);
        choose.push(&params).dispatch_indirect(recorder, groups, 0)?;
        let Some(before) = self.before else { return Ok(()) };
        // Outfits are not kept from the last frame, and the LOD is settled.
        let choose = Self { outfits: false, ..self }.claiming(&shaders::VISIBILITY_SELECT_CHOOSE_PREVIOUS_COMP, before);
        choose.write("requests", &self.work.previous_requests).push(&params).dispatch_indirect(recorder, groups, 0)
    }

    fn fill(self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let writing_jobs = |kernel, moment: PoseInputs<'a>| {
            let call = work.filling(kernel, crowd, moment).read("shared_phases", &crowd.models.shared_phases.buffer);
            call.read("looks", moment.looks).write("jobs", &work.jobs)
        };
        writing_jobs(&shaders::VISIBILITY_SELECT_FILL_COMP, crowd.now()).dispatch_indirect(
            recorder,
            &work.visible_groups,
            0,
        )?;
        let Some(before) = self.before else { return Ok(()) };
        writing_jobs(&shaders::VISIBILITY_SELECT_FILL_PREVIOUS_COMP, before)
            .read("requests", &work.previous_requests)
            .read("transforms", before.transforms)
            .write("previous_instances", &work.previous_instances)
            .dispatch_indirect(recorder, &work.visible_groups, 0)
    }
}

/// Round 0 follows the first filling of the lists, and round 1 the occlusion test.
pub(crate) fn write_commands(
    recorder: &mut Recorder,
    crowd: Crowd,
    work: &ViewWork,
    round: u32,
) -> Result<(), GpuError> {
    let params = SelectParams { round, ..work.params(crowd.models) };
    reading_lods(&shaders::VISIBILITY_SELECT_COMMANDS_COMP, crowd, work)
        .read("view", crowd.view)
        .read("ranges", &crowd.models.ranges.buffer)
        .write("work", &work.lods)
        .write("commands", &work.commands)
        .write("software_groups", &work.software_groups)
        .write("hi_z_groups", &work.hi_z_groups)
        .push(&params)
        .dispatch(recorder, params.range_count.max(params.model_count).max(HI_Z_LEVELS))
}

/// What the kernels that go through the LODs' counters have in common.
fn reading_lods<'a>(kernel: &'static Shader, crowd: Crowd<'a>, work: &'a ViewWork) -> Call<'a> {
    Call::compute(kernel)
        .read("models", &crowd.models.infos.buffer)
        .read("lods", &crowd.models.lods.buffer)
        .read("counters", &work.counters)
        .write("totals", &work.totals)
}

//! Frustum culling and LOD selection. It decides who is drawn, at which LOD and in whose pose, and lays out the view's work.
//! Counts never leave the device: they size the dispatches and draws that follow.

#[cfg(any(test, feature = "benchmarks", feature = "selftest"))]
pub(crate) mod reference;
mod work;

use throng_shaders::layout::{CellParams, DispatchArgs, GROUP_SIZE, SelectParams, spec};
use throng_shaders::{self as shaders, Shader};

pub(crate) use work::{PoseCapacity, PoseSharing, ViewWork, WorkSizes};

use super::cells::Cells;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, PoseInputs};

#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub crowd: Crowd<'a>,
    pub work: &'a ViewWork,
    /// With motion vectors, the camera's characters are chosen in the last frame's pose too.
    pub previous: Option<PoseInputs<'a>>,
    /// Whether any character has an outfit.
    pub outfits: bool,
    pub occlusion_culling: bool,
}

impl<'a> Selection<'a> {
    /// Lists the draws and the pose jobs of the early set. `was_occluded` has a bit for each slot.
    pub fn record(self, recorder: &mut Recorder, cells: &Cells, was_occluded: &Buffer<u32>) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let params = work.params(crowd.models);
        self.cull(recorder, cells, was_occluded)?;
        self.choose(recorder, params, &work.visible_groups)?;
        reading_lods(&shaders::VISIBILITY_SELECT_BUDGET_COMP, crowd, work)
            .read("models", &crowd.models.infos.buffer)
            .read("demand", &work.demand)
            .write("retry_groups", &work.retry_groups)
            .push(&params)
            .dispatch(recorder, 1)?;
        self.choose(recorder, SelectParams { round: 1, ..params }, &work.retry_groups)?;
        reading_lods(&shaders::VISIBILITY_SELECT_ARRANGE_COMP, crowd, work)
            .write("work", &work.lods)
            .write("kept", &work.kept)
            .push(&params)
            .dispatch(recorder, 1)?;
        let fill = work.filling(&shaders::VISIBILITY_SELECT_FILL_COMP, crowd, crowd.pose_inputs());
        fill.dispatch_indirect(recorder, &work.visible_groups, 0)?;
        self.finish_lists(recorder, Sets::Early)
    }

    fn cull(self, recorder: &mut Recorder, cells: &Cells, was_occluded: &Buffer<u32>) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        Call::compute(&shaders::VISIBILITY_SELECT_CULL_COMP)
            .read("view", crowd.view)
            .read("character_bounds", &cells.character_bounds)
            .read("order", &cells.order)
            .read("visible_cells", &cells.visible)
            .read("was_occluded", was_occluded)
            .write("visible_instances", &work.visible_instances)
            .write("totals", &work.totals)
            .write("visible_groups", &work.visible_groups)
            .push(&CellParams { argument: self.occlusion_culling.into(), ..cells.params })
            .dispatch_indirect(recorder, &cells.groups, 0)
    }

    /// A kernel that includes `visibility/select/claim.glsl`, with what that binds.
    fn claiming(self, kernel: &'static Shader, inputs: PoseInputs<'a>) -> Call<'a> {
        let Self { crowd: Crowd { view, models, .. }, work, .. } = self;
        self.crowd
            .bind_outfits(Call::compute(kernel))
            .specialize(spec::when(self.outfits, spec::OUTFITS))
            .read("view", view)
            .read("headers", inputs.headers)
            .read("posed_looks", inputs.looks)
            .read("playbacks", inputs.playbacks)
            .read("actors", inputs.actors)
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
        let current = self.crowd.pose_inputs();
        let choose = self.claiming(&shaders::VISIBILITY_SELECT_CHOOSE_COMP, current).read("arena", current.arena);
        choose.push(&params).dispatch_indirect(recorder, groups, 0)?;
        let Some(previous) = self.previous else { return Ok(()) };
        let choose = self.claiming(&shaders::VISIBILITY_SELECT_CHOOSE_PREVIOUS_COMP, previous);
        choose.write("requests", &self.work.previous_requests).push(&params).dispatch_indirect(recorder, groups, 0)
    }

    /// Turns the lists that have just been filled into indirect draws, and dispatches that pose, skin and rasterise.
    pub(super) fn finish_lists(self, recorder: &mut Recorder, sets: Sets) -> Result<(), GpuError> {
        let Self { crowd, work, .. } = self;
        let params = SelectParams { round: sets as u32, ..work.params(crowd.models) };
        if let Some(previous) = self.previous {
            work.filling(&shaders::VISIBILITY_SELECT_FILL_PREVIOUS_COMP, crowd, previous)
                .read("requests", &work.previous_requests)
                .read("transforms", previous.transforms)
                .write("previous_instances", &work.previous_instances)
                .push(&params)
                .dispatch_indirect(recorder, &work.visible_groups, 0)?;
        }
        reading_lods(&shaders::VISIBILITY_SELECT_COMMANDS_COMP, crowd, work)
            .read("view", crowd.view)
            .read("ranges", &crowd.models.ranges.buffer)
            .write("work", &work.lods)
            .write("kept", &work.kept)
            .write("commands", &work.commands)
            .write("software_groups", &work.software_groups)
            .write("deform_groups", &work.deform_groups)
            .write("hi_z_groups", &work.hi_z_groups)
            .write("part_draws", &work.part_draws)
            .write("part_groups", &work.part_groups)
            .push(&params)
            .dispatch(recorder, (params.set_count + 1) * GROUP_SIZE + params.range_count)?;
        if !crowd.models.has_parted_lods() {
            return Ok(());
        }
        crowd
            .bind_outfits(Call::compute(&shaders::VISIBILITY_SELECT_PARTS_COMP))
            .specialize(spec::when(self.outfits, spec::OUTFITS))
            .read("part_draws", &work.part_draws)
            .read("ranges", &crowd.models.ranges.buffer)
            .write("commands", &work.commands)
            .write("instances", &work.instances)
            .write("totals", &work.totals)
            .push(&params)
            .dispatch_indirect(recorder, &work.part_groups, sets as usize)
    }
}

/// The sets of instances whose lists have just been filled.
#[derive(Clone, Copy)]
pub(super) enum Sets {
    /// By selection.
    Early = 0,
    /// By the occlusion test.
    LateAndShadows = 1,
}

/// What the kernels that go through the LODs' counters have in common.
fn reading_lods<'a>(kernel: &'static Shader, crowd: Crowd<'a>, work: &'a ViewWork) -> Call<'a> {
    Call::compute(kernel)
        .read("lods", &crowd.models.lods.buffer)
        .read("counters", &work.counters)
        .access("totals", &work.totals)
}

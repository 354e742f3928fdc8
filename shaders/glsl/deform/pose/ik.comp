#version 460
// The third step of posing actors. One invocation solves one job's IK, and copies the joints that its LOD uses to where
// `walk.comp` will look for them.

#include "deform/pose/ik.glsl"
#include "deform/pose/jobs.glsl"

layout(binding = AUTO) readonly buffer Steps { PoseStep steps[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

void main() {
    uint lod, group;
    FIND_LOD(lod, group, deform_groups_end[DEFORM_POSE]);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    PoseJob job;
    if (!read_job(lod, index, job) || !is_actor_s(job)) return;
    first_row = palette_of(lod, job) + lods[lod].workspace_offset;
    uint solves = solve_ik(read_header());
    if (solves == 0u) return;
    if (params.frame == 0u) atomicAdd(totals.ik_solves, solves);
    uint palette = first_row - lods[lod].workspace_offset;
    for (uint s = 0u; s < lods[lod].step_count; s++) {
        PoseStep step = steps[lods[lod].first_step + s];
        uint place = place_of_joint(read_header().ik, step.joint);
        if (place != NONE) write_local(palette + step.local, local_at(place));
    }
}

#version 460
// The first step of posing actors. One invocation writes one job's blend list. The workspace is the buffer of palettes.

#include "deform/pose/blend_list.glsl"
#include "deform/pose/jobs.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };

void main() {
    uint lod, group;
    FIND_LOD(lod, group, deform_groups_end[DEFORM_POSE]);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    PoseJob job;
    if (!read_job(lod, index, job) || !is_actor_s(job)) return;
    first_row = palette_of(lod, job) + lods[lod].workspace_offset;
    uint actor = job.clip & JOB_INDEX;
    write_blend_list(actors[actor], actor, models[lods[lod].model].first_clip);
}

// What the kernels that go through pose jobs have in common. A dispatch takes the jobs of one frame, this or the
// previous.

#include "common/lod_dispatch.glsl"

layout(push_constant) uniform Push { DeformParams params; };
layout(binding = AUTO) readonly buffer Jobs { PoseJob jobs[]; };

// Reads due job number `index` of an LOD. Returns false if there is none, or it is the other frame's.
bool read_job(uint lod, uint index, out PoseJob job) {
    if (index >= work[lod].due_job_count) return false;
    job = jobs[work[lod].first_due_job + index];
    bool is_of_frame = (job.clip & JOB_PREVIOUS) == params.frame;
    job.clip &= ~JOB_PREVIOUS;
    return is_of_frame;
}

bool is_actor_s(PoseJob job) {
    return (job.clip & JOB_ACTOR) != 0u;
}

uint build_in(PoseJob job) {
    return (job.clip >> JOB_BUILD_SHIFT) % MAX_BUILDS;
}

// Where the job's pose starts among the palettes.
uint palette_of(uint lod, PoseJob job) {
    return work[lod].first_palette + job.pose * lods[lod].palette_size;
}

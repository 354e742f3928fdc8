#version 460
// The kernel for poses that are of one clip, which all shared poses are.

#define JOB_KIND 0u
#include "deform/pose/walk.glsl"

uint clip;
Cursor cursor;

void begin_pose(PoseJob job) {
    clip = job.clip;
    cursor = cursor_at(job.time_s);
}

Local posed_joint(uint joint) {
    return sample_joint(clip, joint, cursor);
}

float posed_morph(uint morph) {
    return sample_morph(clip, morph, cursor);
}

#version 460
// The pose kernel of a model without actors: each pose is one clip.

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

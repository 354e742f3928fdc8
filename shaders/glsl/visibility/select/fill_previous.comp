#version 460
// One invocation lists the pose job that `choose_previous.comp` requested, and notes where the previous frame's
// skinned vertices will be. The looks, playbacks and transforms that are bound are the previous frame's.
// Round 0 takes the occluders, and round 1 those that have passed the occlusion test.

#include "common/view.glsl"
#include "visibility/select/jobs.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer Requests { PoseRequest requests[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) writeonly buffer PreviousInstances { PreviousInstance previous_instances[]; };

void main() {
    uint index = invocation_index();
    if (index >= totals.visible_instances) return;
    uint state = visible_instances[index].flags & (VISIBLE_CAMERA | VISIBLE_OCCLUDER | VISIBLE_OCCLUDED);
    if (state != (params.round == 0u ? VISIBLE_CAMERA | VISIBLE_OCCLUDER : VISIBLE_CAMERA)) return;
    uint character = visible_instances[index].character;
    PoseRequest request = requests[index];
    list_job(character, request, view.previous_clock, JOB_PREVIOUS);
    // An attachment that no view needed was not placed.
    bool was_there = request.lod != NONE && max3(transforms[character].scale) > UNPLACED_SCALE;
    uint offset = skinned_offset_of(character, was_there ? request : choices[index].camera, was_there ? JOB_PREVIOUS : 0u);
    previous_instances[character] = PreviousInstance(offset, uint(was_there));
}

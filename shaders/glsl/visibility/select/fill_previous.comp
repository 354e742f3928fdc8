#version 460
// One invocation writes the pose job that `choose_previous.comp` requested, and notes where the previous frame's
// skinned vertices will be. The looks, playbacks and transforms that are bound are the previous frame's.

#include "common/view.glsl"
#include "visibility/select/jobs.glsl"

layout(binding = AUTO) readonly buffer Requests { PoseRequest requests[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) writeonly buffer PreviousInstances { PreviousInstance previous_instances[]; };

void main() {
    uint index = invocation_index();
    if (index >= totals.visible_instances || (visible_instances[index].flags & VISIBLE_CAMERA) == 0u) return;
    uint character = visible_instances[index].character;
    PoseRequest request = requests[index];
    write_job(character, request, view.previous_clock, JOB_PREVIOUS);
    // An attachment that no view needed was not placed.
    bool was_there = request.lod != NONE && max3(transforms[character].scale) > UNPLACED_SCALE;
    previous_instances[character] =
        PreviousInstance(skinned_offset_of(was_there ? request : choices[index].camera), uint(was_there));
}

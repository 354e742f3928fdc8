#version 460
// One invocation writes the job that `motion/choose.comp` asked for, and notes where its vertices will be. The looks,
// playbacks and transforms are the last frame's.

#include "common/view.glsl"
#include "select/jobs.glsl"

layout(binding = 15) readonly buffer Requests { Request requests[]; };
layout(binding = 16) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 18) writeonly buffer Recalls { Recall recalls[]; };

void main() {
    uint index = invocation_index();
    if (index >= tally.picks || (picks[index].flags & PICK_CAMERA) == 0u) return;
    uint character = picks[index].character;
    Request request = requests[index];
    write_job(character, request, view.then, JOB_BEFORE);
    // An attachment that no view needed was not placed.
    bool was_there = request.level != NONE && max3(transforms[character].scale) > UNPLACED_SCALE;
    recalls[character] = Recall(skinned_offset_of(was_there ? request : choices[index].camera), uint(was_there));
}

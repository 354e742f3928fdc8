#version 460
// One invocation lists one visible instance and its pose job, if it is an occluder and so is drawn before the occlusion
// test.

#include "common/view.glsl"
#include "visibility/select/jobs.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };

void main() {
    const uint EARLY = VISIBLE_CAMERA | VISIBLE_OCCLUDER;
    uint index = invocation_index();
    bool early = false;
    if (index < totals.visible_instances) early = (visible_instances[index].flags & EARLY) == EARLY;
    uint character = NONE;
    PoseRequest request = PoseRequest(NONE, NONE);
    if (early) {
        character = visible_instances[index].character;
        request = choices[index].camera;
        list_job(character, request, view.clock, 0u);
    }
    COUNT_IF(totals.occluders, early);
    add_instance_if(early, character, request, SET_EARLY);
}

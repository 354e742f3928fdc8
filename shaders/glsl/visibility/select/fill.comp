#version 460
// One invocation lists one visible instance for the shadow views, and for the camera if it is drawn before the occlusion
// test. It also lists the pose jobs that those draws need.

#include "common/view.glsl"
#include "visibility/select/jobs.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };

void main() {
    uint index = invocation_index();
    uint character = NONE;
    uint flags = 0u;
    LodChoice choice = LodChoice(PoseRequest(NONE, NONE), PoseRequest(NONE, NONE));
    if (index < totals.visible_instances) {
        character = visible_instances[index].character;
        flags = visible_instances[index].flags;
        choice = choices[index];
        if (is_posed_early(flags, choice)) list_job(character, choice.camera, view.clock, 0u);
        if ((choice.shadow.lod & REQUEST_AS_CAMERA) == 0u) list_job(character, choice.shadow, view.clock, 0u);
    }
    for (uint shadow_view = 0u; shadow_view < view.shadow_view_count; shadow_view++) {
        add_instance_if((flags >> shadow_view & 1u) != 0u, character, choice.shadow, SET_FIRST_SHADOW + shadow_view);
    }
    bool early = (flags & VISIBLE_CAMERA) != 0u && (flags & VISIBLE_OCCLUDER) != 0u;
    COUNT_IF(totals.occluders, early);
    add_instance_if(early, character, choice.camera, SET_EARLY);
}

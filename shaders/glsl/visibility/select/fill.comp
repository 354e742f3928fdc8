#version 460
// One invocation writes one visible instance's pose jobs, lists it for the cascades, and lists it for the camera if it is drawn
// before the occlusion test.

#include "common/view.glsl"
#include "visibility/select/jobs.glsl"

void main() {
    uint index = invocation_index();
    if (index >= totals.visible_instances) return;
    uint character = visible_instances[index].character, flags = visible_instances[index].flags;
    LodChoice choice = choices[index];
    write_job(character, choice.camera, view.clock, 0u);
    write_job(character, choice.shadow, view.clock, 0u);
    for (uint c = 0u; c < view.cascade_count; c++) {
        if ((flags >> c & 1u) != 0u) add_instance(character, choice.shadow, c);
    }
    bool early = (flags & VISIBLE_CAMERA) != 0u && (flags & VISIBLE_OCCLUDER) != 0u;
    COUNT_IF(totals.occluders, early);
    if (early) add_instance(character, choice.camera, SET_EARLY);
}

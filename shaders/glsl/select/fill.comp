#version 460
// One invocation writes one pick's pose jobs, lists it for the cascades, and lists it for the camera if it is drawn
// before the occlusion test.

#include "common/view.glsl"
#include "select/jobs.glsl"

void main() {
    uint index = invocation_index();
    if (index >= tally.picks) return;
    uint character = picks[index].character, flags = picks[index].flags;
    Choice choice = choices[index];
    write_job(character, choice.camera, view.now, 0u);
    write_job(character, choice.shadow, view.now, 0u);
    for (uint c = 0u; c < view.cascade_count; c++) {
        if ((flags >> c & 1u) != 0u) add_instance(character, choice.shadow, c);
    }
    bool early = (flags & PICK_CAMERA) != 0u && (flags & PICK_OCCLUDER) != 0u;
    COUNT_IF(tally.occluders, early);
    if (early) add_instance(character, choice.camera, SET_EARLY);
}

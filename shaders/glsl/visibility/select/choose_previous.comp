#version 460
// For motion vectors, one invocation requests one visible instance's LOD again, in the pose that it had in the previous
// frame. The posed looks, playbacks and actors that are bound are that frame's, and the outfits are this one's. It runs
// after each round of `choose.comp`, so these poses count towards the same budget.

#include "visibility/select/claim.glsl"

layout(binding = AUTO) readonly buffer Choices { LodChoice choices[]; };
layout(binding = AUTO) writeonly buffer Requests { PoseRequest requests[]; };

void main() {
    uint index = invocation_index();
    if (index >= totals.visible_instances || (visible_instances[index].flags & VISIBLE_CAMERA) == 0u) return;
    VisibleInstance visible = visible_instances[index];
    PoseRequest now = choices[index].camera;
    PoseRequest previous = PoseRequest(NONE, NONE);
    if (headers[visible.character].model < HIDDEN) {
        Candidate candidate = candidate_of(visible, view.previous_clock, true);
        uint lod = now.lod & REQUEST_LOD;
        bool degraded = params.round != 0u && lods_lost(candidate.bin, totals.first_degraded_bin) != 0u;
        bool close =
            (now.lod & REQUEST_SHARED) != 0u && can_share(candidate, lod, view.lod_error_px / visible.pixels_per_unit);
        previous = claim(candidate, WantedPose(lod, degraded || close));
    }
    requests[index] = previous;
}

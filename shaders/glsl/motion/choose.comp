#version 460
// One invocation asks for one pick's level again, in the pose that it had in the last frame. The looks, playbacks and
// actors are that frame's. It follows each round of `select/choose.comp`, so these poses are within the same budget.

#include "select/claim.glsl"

layout(binding = 8) readonly buffer Choices { Choice choices[]; };
layout(binding = 13) writeonly buffer Requests { Request requests[]; };

void main() {
    uint index = invocation_index();
    if (index >= tally.picks || (picks[index].flags & PICK_CAMERA) == 0u) return;
    Pick pick = picks[index];
    Request now = choices[index].camera, before = Request(NONE, NONE);
    if (looks[pick.character].model < HIDDEN) {
        Subject subject = subject_of(pick, view.then, true);
        subject.is_hiding = (now.level & REQUEST_HIDING) != 0u;
        uint level = now.level & REQUEST_LEVEL, coarser_phases = (now.level >> REQUEST_COARSER_PHASES_SHIFT) % MAX_LEVELS;
        bool degraded = params.round != 0u && levels_lost(subject.bin, tally.first_degraded_bin) != 0u;
        bool close = (now.level & REQUEST_SHARED) != 0u && can_share(subject, level, view.lod_error_px / pick.pixels_per_unit);
        before = claim(subject, Wish(level, degraded || close, coarser_phases));
    }
    requests[index] = before;
}

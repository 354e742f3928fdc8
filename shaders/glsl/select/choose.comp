#version 460
// One invocation chooses one pick's detail for the camera and for the shadows, and counts what that takes. Round 0
// asks for what `lod_error` wants. Round 1 runs only if that does not fit. Twin: passes/select/twin.rs.

#include "common/random.glsl"
#include "select/claim.glsl"

layout(binding = 8) writeonly buffer Choices { Choice choices[]; };
layout(binding = 22) readonly buffer Words { uint words[]; };

float error_of(Subject subject, uint level) {
    float error = levels[level].error;
    if (subject.level_errors != 0u) error += uintBitsToFloat(words[subject.level_errors + level - subject.finest]);
    return error;
}

// The coarsest level within `allowed` model units, in a shared pose if that is within it too.
Wish wish_for(Subject subject, float allowed, float strictness) {
    uint level = subject.coarsest;
    if (subject.level_errors != 0u && can_share(subject, level, allowed)) return Wish(level, true, 0u);
    while (level > subject.finest && (error_of(subject, level) * (1.0 + SHARING_ALLOWANCE) >= allowed * strictness || !may_draw(subject, level))) level--;
    if (can_share(subject, level, allowed)) return Wish(level, true, 0u);
    // Drawing four more vertices for each joint costs less than an actor's own pose.
    uint most = subject.deviation > 0.0 ? levels[level].vertex_count + 4u * levels[level].step_count : 0u;
    for (uint finer = level; finer > subject.finest && levels[finer - 1u].vertex_count <= most; finer--) {
        if (can_share(subject, finer - 1u, allowed)) return Wish(finer - 1u, true, 0u);
    }
    return Wish(level, false, 0u);
}

Wish within_budget(Subject subject, Wish wish) {
    uint lost = params.round == 0u ? 0u : levels_lost(subject.bin, tally.first_degraded_bin);
    // A model that is never posed costs no memory.
    if (lost == 0u || levels[wish.level].palette_size == 0u) return wish;
    // One that may not be drawn at the cheaper level saves memory by taking only that level's phases.
    uint cheaper = min(wish.level + lost, subject.coarsest), level = cheaper;
    while (!may_draw(subject, level)) level--;
    return Wish(level, true, cheaper - level);
}

void choose_tier(inout Request request, float longest_edge) {
    uint level = request.level & REQUEST_LEVEL;
    if (levels[level].far_step_count != 0u && levels[level].edge < longest_edge) request.level |= REQUEST_FAR;
}

void main() {
    uint index = invocation_index();
    if (index >= tally.picks) return;
    Pick pick = picks[index];
    Subject subject = subject_of(pick, view.now, view.has_actors != 0u);
    Choice choice = Choice(Request(NONE, NONE), Request(NONE, NONE));
    bool seen = (pick.flags & PICK_CAMERA) != 0u, degraded = false;
    float strictness = 1.0 - STAGGER * even_share(pick.character);
    Wish wish = wish_for(subject, view.lod_error_px / pick.pixels_per_unit, strictness);

    if (seen) {
        Wish granted = within_budget(subject, wish);
        degraded = granted != wish;
        choice.camera = claim(subject, granted);
        float limit_px = (pick.flags & PICK_UNCLIPPED) != 0u ? view.far_edge_px : 0.0;
        choose_tier(choice.camera, limit_px / pick.pixels_per_unit);
        count(granted.level, list_of(choice.camera, SET_EARLY));
    }
    if (params.round != 0u) COUNT_IF(tally.degraded, degraded);

    if ((pick.flags & PICK_CASCADES) != 0u) {
        // The camera's vertices cast the shadow too, unless coarser ones come free by sharing.
        Wish shadow = wish_for(subject, view.lod_error_px / pick.texels_per_unit, 1.0);
        if (seen && (shadow.level <= wish.level || !shadow.is_shared)) {
            choice.shadow = Request(choice.camera.level & ~(REQUEST_OWNER | REQUEST_FAR), choice.camera.pose);
        } else {
            choice.shadow = claim(subject, within_budget(subject, shadow));
        }
        choose_tier(choice.shadow, view.far_edge_texels / pick.texels_per_unit);
        for (uint c = 0u; c < CASCADES; c++) {
            if ((pick.flags >> c & 1u) != 0u) count(choice.shadow.level & REQUEST_LEVEL, list_of(choice.shadow, c));
        }
    }
    choices[index] = choice;
}

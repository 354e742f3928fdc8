#version 460
// One invocation chooses one pick's detail for the camera and for the shadows, and counts what that takes. Round 0
// asks for what `lod_error` wants. Round 1 runs only if that does not fit. Twin: passes/select/twin.rs.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/playback.glsl"
#include "common/view.glsl"
#include "select/counters.glsl"

layout(binding = 1) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 2) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = 3) readonly buffer Models { ModelInfo models[]; };
layout(binding = 4) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = 5) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 6) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = 7) readonly buffer Picks { Pick picks[]; };
layout(binding = 8) writeonly buffer Choices { Choice choices[]; };
layout(binding = 9) buffer Counters { uint counters[]; };
layout(binding = 10) buffer Demand { uint demand[]; };
// 0 for a pose that nobody has asked for; in the end, its job's number within the level plus 1.
layout(binding = 11) buffer SharedPoses { uint shared_poses[]; };
layout(binding = 12) buffer TallyBlock { Tally tally; };
layout(binding = 21) readonly buffer Actors { Actor actors[]; };
layout(binding = 22) readonly buffer Words { uint words[]; };

struct Subject {
    uint finest;
    uint coarsest;
    uint clip;
    float phase;
    float travel;
    bool has_own_morphs;
    uint bin;
    // As an actor's.
    float deviation;
    uint level_errors;
};

struct Wish {
    uint level;
    bool is_shared;
};

float error_of(Subject subject, uint level) {
    float error = levels[level].error;
    if (subject.level_errors != 0u) error += uintBitsToFloat(words[subject.level_errors + level - subject.finest]);
    return error;
}

// The shared pose's error is measured from the clip alone, whose joints the level has.
bool can_share(Subject subject, uint level, float allowed) {
    float phases = float(shared_phases[levels[level].first_shared + subject.clip].count);
    bool close = levels[level].error + 0.5 * subject.travel / phases + subject.deviation <= allowed;
    return close && !(subject.has_own_morphs && levels[level].morph_count != 0u);
}

// The coarsest level within `allowed` model units, in a shared pose if that is within it too.
Wish wish_for(Subject subject, float allowed, float strictness) {
    uint level = subject.coarsest;
    if (subject.level_errors != 0u && can_share(subject, level, allowed)) return Wish(level, true);
    while (level > subject.finest && error_of(subject, level) * (1.0 + SHARING_ALLOWANCE) >= allowed * strictness) level--;
    if (can_share(subject, level, allowed)) return Wish(level, true);
    // Drawing four more vertices for each joint costs less than an actor's own pose.
    uint most = subject.deviation > 0.0 ? levels[level].vertex_count + 4u * levels[level].step_count : 0u;
    for (uint finer = level; finer > subject.finest && levels[finer - 1u].vertex_count <= most; finer--) {
        if (can_share(subject, finer - 1u, allowed)) return Wish(finer - 1u, true);
    }
    return Wish(level, false);
}

Wish within_budget(Subject subject, Wish wish) {
    uint lost = params.round == 0u ? 0u : levels_lost(subject.bin, tally.first_degraded_bin);
    // A model that is never posed costs no memory.
    if (lost == 0u || levels[wish.level].palette_size == 0u) return wish;
    return Wish(min(wish.level + lost, subject.coarsest), true);
}

uint count(uint level, uint which) {
    uint index = counter_index(params.round, level, which), slot;
    APPEND(slot, counters[index], index);
    return slot;
}

Request claim(Subject subject, Wish wish) {
    if (levels[wish.level].palette_size == 0u) return Request(wish.level, NONE);
    if (params.round == 0u) {
        uint index = demand_index(wish.level, subject.bin, wish.is_shared), unused;
        APPEND(unused, demand[index], index);
    }
    if (!wish.is_shared) return Request(wish.level | REQUEST_OWNER, count(wish.level, COUNTER_JOBS));

    SharedPhases phases = shared_phases[levels[wish.level].first_shared + subject.clip];
    uint key = params.round * params.key_count + phases.first_key + shared_phase(subject.phase, phases.count);
    // The plain read only spares an atomic when it is certain to lose.
    bool first = shared_poses[key] == 0u && atomicCompSwap(shared_poses[key], 0u, NONE) == 0u;
    if (first) atomicExchange(shared_poses[key], count(wish.level, COUNTER_JOBS) + 1u);
    return Request(wish.level | REQUEST_SHARED | (first ? REQUEST_OWNER : 0u), key);
}

void choose_tier(inout Request request, float longest_edge) {
    uint level = request.level & REQUEST_LEVEL;
    if (levels[level].far_step_count != 0u && levels[level].edge < longest_edge) request.level |= REQUEST_FAR;
}

Subject subject_of(Pick pick) {
    ModelInfo model = models[looks[pick.character].model];
    CharacterPlayback playback = playbacks[pick.character];
    Subject subject = Subject(model.first_level, model.first_level + model.level_count - 1u, playback.clip,
                              phase_at(playback, view.now), clips[model.first_clip + playback.clip].travel,
                              looks[pick.character].morphs != NONE, pick.flags >> PICK_BIN_SHIFT, 0.0, 0u);
    uint actor = NONE;
    if (view.has_actors != 0u) actor = looks[pick.character].actor;
    if (actor != NONE) {
        subject.deviation = actors[actor].deviation;
        subject.level_errors = actors[actor].level_errors;
    }
    return subject;
}

void main() {
    uint index = invocation_index();
    if (index >= tally.picks) return;
    Pick pick = picks[index];
    Subject subject = subject_of(pick);
    Choice choice = Choice(Request(NONE, NONE), Request(NONE, NONE));
    bool seen = (pick.flags & PICK_CAMERA) != 0u, degraded = false;
    // By the golden ratio, which spreads neighbours' shares evenly.
    float strictness = 1.0 - STAGGER * float(pick.character * 2654435769u >> 8) / 16777216.0;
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

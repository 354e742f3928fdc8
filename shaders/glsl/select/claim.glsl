// Asking for a level in a pose, and counting what that takes.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/outfit.glsl"
#include "common/playback.glsl"
#include "common/view.glsl"
#include "select/counters.glsl"

layout(binding = 2) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = 3) readonly buffer Models { ModelInfo models[]; };
layout(binding = 4) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = 5) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 6) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = 7) readonly buffer Picks { Pick picks[]; };
layout(binding = 9) buffer Counters { uint counters[]; };
layout(binding = 10) buffer Demand { uint demand[]; };
// 0 for a pose that nobody has asked for; in the end, its job's number within the level plus 1.
layout(binding = 11) buffer SharedPoses { uint shared_poses[]; };
layout(binding = 12) buffer TallyBlock { Tally tally; };
layout(binding = 21) readonly buffer Actors { Actor actors[]; };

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
    // Whether any of its parts is hidden.
    bool is_hiding;
};

struct Wish {
    uint level;
    bool is_shared;
    // A shared pose is at one of the phases of the level that is this many coarser, which are fewer than its own.
    uint coarser_phases;
};

// A level whose parts are merged shows the hidden ones too.
bool may_draw(Subject subject, uint level) {
    return !(OUTFITS && subject.is_hiding && levels[level].merged != 0u);
}

// The shared pose's error is measured from the clip alone, whose joints the level has.
bool can_share(Subject subject, uint level, float allowed) {
    float phases = float(shared_phases[levels[level].first_shared + subject.clip].count);
    bool close = levels[level].error + 0.5 * subject.travel / phases + subject.deviation <= allowed;
    return close && may_draw(subject, level) && !(subject.has_own_morphs && levels[level].morph_count != 0u);
}

uint count(uint level, uint which) {
    uint index = counter_index(params.round, level, which), slot;
    APPEND(slot, counters[index], index);
    return slot;
}

Request claim(Subject subject, Wish wish) {
    if (levels[wish.level].palette_size == 0u) return Request(wish.level, NONE);
    if (params.round == 0u) {
        uint index = demand_index(wish.level, subject.bin, wish.is_shared ? DEMAND_SHARED : DEMAND_OWN), unused;
        APPEND(unused, demand[index], index);
        if (OUTFITS && subject.is_hiding) {
            index = demand_index(wish.level, subject.bin, DEMAND_HIDING);
            APPEND(unused, demand[index], index);
        }
    }
    uint flagged = wish.level | (subject.is_hiding ? REQUEST_HIDING : 0u) | wish.coarser_phases << REQUEST_COARSER_PHASES_SHIFT;
    if (!wish.is_shared) return Request(flagged | REQUEST_OWNER, count(wish.level, COUNTER_JOBS));

    float phase = subject.phase;
    if (OUTFITS && wish.coarser_phases != 0u) {
        uint fewer = shared_phases[levels[wish.level + wish.coarser_phases].first_shared + subject.clip].count;
        phase = phase_of_step(shared_phase(phase, fewer), fewer);
    }
    SharedPhases phases = shared_phases[levels[wish.level].first_shared + subject.clip];
    uint key = params.round * params.key_count + phases.first_key + shared_phase(phase, phases.count);
    // The plain read only spares an atomic when it is certain to lose.
    bool first = shared_poses[key] == 0u && atomicCompSwap(shared_poses[key], 0u, NONE) == 0u;
    if (first) atomicExchange(shared_poses[key], count(wish.level, COUNTER_JOBS) + 1u);
    return Request(flagged | REQUEST_SHARED | (first ? REQUEST_OWNER : 0u), key);
}

Subject subject_of(Pick pick, uvec2 now, bool may_be_actor) {
    ModelInfo model = models[looks[pick.character].model];
    CharacterPlayback playback = playbacks[pick.character];
    Subject subject = Subject(model.first_level, model.first_level + model.level_count - 1u, playback.clip,
                              phase_at(playback, now), clips[model.first_clip + playback.clip].travel,
                              looks[pick.character].morphs != NONE, pick.flags >> PICK_BIN_SHIFT, 0.0, 0u, false);
    uint actor = NONE;
    if (may_be_actor) actor = looks[pick.character].actor;
    if (actor != NONE) {
        subject.deviation = actors[actor].deviation;
        subject.level_errors = actors[actor].level_errors;
    }
    uint dress = OUTFITS ? looks[pick.character].tint : 0u;
    if (has_outfit(dress)) subject.is_hiding = outfits[dress - HAS_OUTFIT + OUTFIT_HIDDEN_PARTS] != 0u;
    return subject;
}

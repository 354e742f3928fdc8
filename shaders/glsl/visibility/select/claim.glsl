// Asking for an LOD in a pose, and counting what that takes.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/outfit.glsl"
#include "common/playback.glsl"
#include "common/view.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer Demand { uint demand[]; };
// 0 for a pose that nobody has asked for; in the end, its job's number within the LOD plus 1.
layout(binding = AUTO) buffer SharedPoses { uint shared_poses[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };

struct Candidate {
    uint finest;
    uint coarsest;
    uint clip;
    float phase;
    float travel;
    bool has_own_morphs;
    uint bin;
    // As an actor's.
    float deviation;
    uint lod_errors;
    // Whether any of its parts is hidden.
    bool is_hiding;
};

struct WantedPose {
    uint lod;
    bool is_shared;
    // A shared pose is at one of the phases of the LOD that is this many coarser, which are fewer than its own.
    uint coarser_phases;
};

// An LOD whose parts are merged shows the hidden ones too.
bool may_draw(Candidate candidate, uint lod) {
    return !(OUTFITS && candidate.is_hiding && lods[lod].merged != 0u);
}

// The shared pose's error is measured from the clip alone, whose joints the LOD has.
bool can_share(Candidate candidate, uint lod, float allowed) {
    float phases = float(shared_phases[lods[lod].first_shared + candidate.clip].count);
    bool close = lods[lod].error + 0.5 * candidate.travel / phases + candidate.deviation <= allowed;
    return close && may_draw(candidate, lod) && !(candidate.has_own_morphs && lods[lod].morph_count != 0u);
}

uint count(uint lod, uint which) {
    uint index = counter_index(params.round, lod, which), slot;
    APPEND(slot, counters[index], index);
    return slot;
}

PoseRequest claim(Candidate candidate, WantedPose wanted) {
    if (lods[wanted.lod].palette_size == 0u) return PoseRequest(wanted.lod, NONE);
    if (params.round == 0u) {
        uint index = demand_index(wanted.lod, candidate.bin, wanted.is_shared ? DEMAND_SHARED : DEMAND_OWN), unused;
        APPEND(unused, demand[index], index);
        if (OUTFITS && candidate.is_hiding) {
            index = demand_index(wanted.lod, candidate.bin, DEMAND_HIDING);
            APPEND(unused, demand[index], index);
        }
    }
    uint flagged = wanted.lod | (candidate.is_hiding ? REQUEST_HIDING : 0u) | wanted.coarser_phases << REQUEST_COARSER_PHASES_SHIFT;
    if (!wanted.is_shared) return PoseRequest(flagged | REQUEST_OWNER, count(wanted.lod, COUNTER_JOBS));

    float phase = candidate.phase;
    if (OUTFITS && wanted.coarser_phases != 0u) {
        uint fewer = shared_phases[lods[wanted.lod + wanted.coarser_phases].first_shared + candidate.clip].count;
        phase = phase_of_step(shared_phase(phase, fewer), fewer);
    }
    SharedPhases phases = shared_phases[lods[wanted.lod].first_shared + candidate.clip];
    uint key = params.round * params.key_count + phases.first_key + shared_phase(phase, phases.count);
    // The plain read only spares an atomic when it is certain to lose.
    bool first = shared_poses[key] == 0u && atomicCompSwap(shared_poses[key], 0u, NONE) == 0u;
    if (first) atomicExchange(shared_poses[key], count(wanted.lod, COUNTER_JOBS) + 1u);
    return PoseRequest(flagged | REQUEST_SHARED | (first ? REQUEST_OWNER : 0u), key);
}

Candidate candidate_of(VisibleInstance visible, uvec2 now, bool may_be_actor) {
    ModelInfo model = models[headers[visible.character].model];
    CharacterPlayback playback = playbacks[visible.character];
    Candidate candidate = Candidate(model.first_lod, model.first_lod + model.lod_count - 1u, playback.clip,
                              phase_at(playback, now), clips[model.first_clip + playback.clip].travel,
                              looks[visible.character].morphs != NONE, visible.flags >> VISIBLE_BIN_SHIFT, 0.0, 0u, false);
    uint actor = NONE;
    if (may_be_actor) actor = headers[visible.character].actor;
    if (actor != NONE) {
        candidate.deviation = actors[actor].deviation;
        candidate.lod_errors = actors[actor].lod_errors;
    }
    uint outfit = outfit_of(visible.character);
    if (has_outfit(outfit)) candidate.is_hiding = outfits[outfit + OUTFIT_HIDDEN_PARTS] != 0u;
    return candidate;
}

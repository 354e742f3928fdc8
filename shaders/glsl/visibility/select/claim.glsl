// Requests an LOD in a pose, and counts the pose jobs and memory that this needs. Characters at nearly the same phase
// of a clip share one pose, and so one set of skinned vertices.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/outfit.glsl"
#include "common/playback.glsl"
#include "common/relaxed.glsl"
#include "common/view.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer PosedLooks { CharacterLook posed_looks[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer Demand { uint demand[]; };
// For each shared pose, 0 if nobody has requested it. By the end of the kernel, a requested one holds its number
// within the LOD, plus 1.
layout(binding = AUTO) buffer SharedPoses { uint shared_poses[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };

// What LOD selection needs to know of one visible instance.
struct Candidate {
    // The first of all its model's LODs, and the two ends of the chain that it is drawn with.
    uint first_lod;
    uint finest;
    uint coarsest;
    uint clip;
    float phase;
    float travel;
    bool has_own_morphs;
    uint bin;
    // These two are copied from the character's Actor, and are 0 if it has none.
    float deviation;
    uint lod_errors;
    uint outfit;
    uint build;
};

struct WantedPose {
    uint lod;
    bool is_shared;
};

// Whether the nearest shared pose of an LOD is within `allowed` model units of the character's exact surface. A shared
// pose plays one clip alone, whose joints the LOD has, so an actor's `lod_errors` do not count.
bool can_share(Candidate candidate, uint lod, float allowed) {
    float phases = float(shared_phases[lods[lod].first_shared + candidate.clip].count);
    bool close = lods[lod].error + 0.5 * candidate.travel / phases + candidate.deviation <= allowed;
    return close && !(candidate.has_own_morphs && lods[lod].morph_count != 0u);
}

// Counts one more pose of an LOD, and returns its number.
uint next_pose(uint lod) {
    return atomicAdd(counters[counter_index(params.round, lod, COUNTER_JOBS)], 1u);
}

// Adds the parts that an outfit shows to those which are skinned for a shared pose.
void add_shown_parts(uint key, uint outfit, uint part_count) {
    for (uint word = 0u; word < div_ceil(part_count, 32u); word++) {
        uint shown = ~hidden_parts(outfit, word);
        if ((shown & ~RELAXED_LOAD(shared_poses[key + 1u + word])) != 0u) atomicOr(shared_poses[key + 1u + word], shown);
    }
}

// Requests a pose. The first character to request a shared pose gives it its number.
PoseRequest claim(Candidate candidate, WantedPose wanted) {
    if (lods[wanted.lod].palette_size == 0u) return PoseRequest(wanted.lod, NONE);
    if (params.round == 0u) {
        COUNT_IN(demand, demand_index(wanted.lod, candidate.bin, wanted.is_shared ? DEMAND_SHARED : DEMAND_OWN));
    }
    uint flagged = wanted.lod | candidate.build << REQUEST_BUILD_SHIFT;
    if (!wanted.is_shared) return PoseRequest(flagged, next_pose(wanted.lod));
    SharedPhases phases = shared_phases[lods[wanted.lod].first_shared + candidate.clip];
    uint part_count = OUTFITS ? lods[wanted.lod].part_count : 0u;
    uint build = OUTFITS && lods[wanted.lod].is_resized == 0u ? candidate.build : 0u;
    uint number = build * phases.count + shared_phase(candidate.phase, phases.count);
    uint key = params.round * params.key_count + phases.first_key + number * shared_pose_words(part_count);
    add_shown_parts(key, candidate.outfit, part_count);
    // The load only spares a compare-and-swap that is certain to lose.
    bool first = RELAXED_LOAD(shared_poses[key]) == 0u && atomicCompSwap(shared_poses[key], 0u, NONE) == 0u;
    if (first) atomicExchange(shared_poses[key], next_pose(wanted.lod) + 1u);
    return PoseRequest(flagged | REQUEST_SHARED, key);
}

Candidate candidate_of(VisibleInstance visible, uvec2 now, bool may_be_actor) {
    ModelInfo model = models[headers[visible.character].model];
    CharacterPlayback playback = playbacks[visible.character];
    Candidate candidate = Candidate(model.first_lod, model.first_lod, model.first_lod + model.lod_count - 1u,
                                    playback.clip, phase_at(playback, now), clips[model.first_clip + playback.clip].travel,
                                    posed_looks[visible.character].morphs != NONE, visible.flags >> VISIBLE_BIN_SHIFT,
                                    0.0, 0u, outfit_of(visible.character), 0u);
    uint actor = NONE;
    if (may_be_actor) actor = headers[visible.character].actor;
    if (actor != NONE) {
        candidate.deviation = actors[actor].deviation;
        candidate.lod_errors = actors[actor].lod_errors;
    }
    if (hides_any_part(candidate.outfit)) {
        candidate.finest = model.first_parted_lod;
        candidate.coarsest = model.first_parted_lod + model.parted_lod_count - 1u;
        candidate.build = build_of(visible.character);
    }
    return candidate;
}

// Puts instances into the LODs' lists. The lists cannot overflow: each was sized by a count of the same choices.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/relaxed.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Work { LodWork work[]; };
layout(binding = AUTO) readonly buffer Choices { LodChoice choices[]; };
layout(binding = AUTO) buffer SharedPoses { uint shared_poses[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer Instances { Instance instances[]; };
layout(binding = AUTO) writeonly buffer SkinnedOffsets { uint skinned_offsets[]; };

// The pose's number within its LOD.
uint pose_of(PoseRequest request) {
    if ((request.lod & REQUEST_SHARED) == 0u) return request.pose;
    return (RELAXED_LOAD(shared_poses[request.pose]) & ~SHARED_LISTED) - 1u;
}

// Where this view puts a pose's skinned vertices, if it computes them.
uint own_first_vertex(PoseRequest request) {
    uint lod = request.lod & REQUEST_LOD;
    return work[lod].first_skinned + pose_of(request) * lods[lod].vertex_count;
}

// Views share poses through entries that follow the two rounds' tables in `shared_poses`: one for each shared pose, and
// then two for each character, for its own pose in this frame and in the previous one. `frame` is 0 or JOB_PREVIOUS.
uint kept_index(uint character, PoseRequest request, uint frame) {
    if ((request.lod & REQUEST_SHARED) != 0u) return 2u * params.key_count + request.pose % params.key_count;
    return 3u * params.key_count + 2u * character + uint(frame != 0u);
}

// An entry is 0, or holds the pose's first vertex plus 1, and enough of its LOD to tell it from the model's others.
uint kept_entry(PoseRequest request, uint first_vertex) {
    return (first_vertex + 1u) * MAX_LODS + (request.lod & REQUEST_LOD) % MAX_LODS;
}

// The first skinned vertex of a pose that this view or an earlier one has listed at the same LOD, or NONE.
uint kept_first_vertex(uint character, PoseRequest request, uint frame) {
    if (totals.reuses_poses == 0u) return NONE;
    uint entry = RELAXED_LOAD(shared_poses[kept_index(character, request, frame)]);
    uint first_vertex = entry / MAX_LODS - 1u;
    return entry == kept_entry(request, first_vertex) ? first_vertex : NONE;
}

// The vertices of the models that are never posed lie before the skinned ones.
uint skinned_offset_of(uint character, PoseRequest request, uint frame) {
    uint lod = request.lod & REQUEST_LOD;
    if (request.pose == NONE) return lods[lod].first_source - lods[lod].first_vertex;
    uint kept = kept_first_vertex(character, request, frame);
    return (kept != NONE ? kept : own_first_vertex(request)) - lods[lod].first_vertex;
}

// Lists a character if it is `wanted`. The whole workgroup calls this together, as APPEND_IF requires.
void add_instance_if(bool wanted, uint character, PoseRequest request, uint set) {
    uint lod = request.lod & REQUEST_LOD;
    uint list = list_of(request, set);
    uint slot;
    uint index = counter_index(ROUND_FILL, lod, list);
    APPEND_IF(slot, wanted, counters[index], index);
    if (wanted) {
        slot = set == SET_LATE
            ? EARLY_LIST_END(work[lod], list % 2u) - 1u - slot
            : work[lod].first_instance[set][list % 2u] + slot;
        uint offset = skinned_offset_of(character, request, 0u);
        instances[slot] = Instance(character, offset);
        if (set < SET_FIRST_SHADOW) skinned_offsets[character] = offset;
    }
}

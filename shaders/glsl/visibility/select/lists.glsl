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

// The vertices of the models that are never posed lie before the skinned ones.
uint skinned_offset_of(PoseRequest request) {
    uint lod = request.lod & REQUEST_LOD;
    if (request.pose == NONE) return lods[lod].first_source - lods[lod].first_vertex;
    return work[lod].first_skinned + pose_of(request) * lods[lod].vertex_count - lods[lod].first_vertex;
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
        uint offset = skinned_offset_of(request);
        instances[slot] = Instance(character, offset);
        if (set < SET_FIRST_SHADOW) skinned_offsets[character] = offset;
    }
}

// Puts instances into the LODs' lists. The lists cannot overflow: each was sized by a count of the same choices.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "visibility/select/counters.glsl"

layout(binding = 1) readonly buffer Lods { LodInfo lods[]; };
layout(binding = 2) readonly buffer Work { LodWork work[]; };
layout(binding = 3) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = 4) readonly buffer Choices { LodChoice choices[]; };
layout(binding = 5) readonly buffer SharedPoses { uint shared_poses[]; };
layout(binding = 6) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = 7) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = 8) readonly buffer Models { ModelInfo models[]; };
layout(binding = 9) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = 10) buffer Counters { uint counters[]; };
layout(binding = 11) buffer TotalsBlock { ViewTotals totals; };
layout(binding = 12) writeonly buffer Instances { Instance instances[]; };
layout(binding = 17) writeonly buffer SkinnedOffsets { uint skinned_offsets[]; };

uint job_of(PoseRequest request) {
    return (request.lod & REQUEST_SHARED) != 0u ? shared_poses[request.pose] - 1u : request.pose;
}

// A model that is never posed is drawn from its own buffer, which is in the order of its vertices.
uint skinned_offset_of(PoseRequest request) {
    uint lod = request.lod & REQUEST_LOD;
    if (request.pose == NONE) return 0u;
    return work[lod].first_skinned + job_of(request) * lods[lod].vertex_count - lods[lod].first_vertex;
}

void add_instance(uint character, PoseRequest request, uint set) {
    uint lod = request.lod & REQUEST_LOD, list = list_of(request, set), slot;
    uint index = counter_index(ROUND_FILL, lod, list);
    APPEND(slot, counters[index], index);
    slot = set == SET_LATE ? work[lod].first_instance[list - 1u] - 1u - slot : work[lod].first_instance[list] + slot;
    uint offset = skinned_offset_of(request);
    instances[slot] = Instance(character, offset);
    if (set >= SET_EARLY) skinned_offsets[character] = offset;
}

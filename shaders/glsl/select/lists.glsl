// Puts instances into the levels' lists. The lists cannot overflow: each was sized by a count of the same choices.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "select/counters.glsl"

layout(binding = 1) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 2) readonly buffer Work { LevelWork work[]; };
layout(binding = 3) readonly buffer Picks { Pick picks[]; };
layout(binding = 4) readonly buffer Choices { Choice choices[]; };
layout(binding = 5) readonly buffer SharedPoses { uint shared_poses[]; };
layout(binding = 6) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 7) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = 8) readonly buffer Models { ModelInfo models[]; };
layout(binding = 9) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = 10) buffer Counters { uint counters[]; };
layout(binding = 11) buffer TallyBlock { Tally tally; };
layout(binding = 12) writeonly buffer Instances { Instance instances[]; };
layout(binding = 17) writeonly buffer SkinnedOffsets { uint skinned_offsets[]; };

uint job_of(Request request) {
    return (request.level & REQUEST_SHARED) != 0u ? shared_poses[request.pose] - 1u : request.pose;
}

// A model that is never posed is drawn from its own buffer, which is in the order of its vertices.
uint skinned_offset_of(Request request) {
    uint level = request.level & REQUEST_LEVEL;
    if (request.pose == NONE) return 0u;
    return work[level].first_skinned + job_of(request) * levels[level].vertex_count - levels[level].first_vertex;
}

void add_instance(uint character, Request request, uint set) {
    uint level = request.level & REQUEST_LEVEL, list = list_of(request, set), slot;
    uint index = counter_index(ROUND_FILL, level, list);
    APPEND(slot, counters[index], index);
    slot = set == SET_LATE ? work[level].first_instance[list - 1u] - 1u - slot : work[level].first_instance[list] + slot;
    uint offset = skinned_offset_of(request);
    instances[slot] = Instance(character, offset);
    if (set >= SET_EARLY) skinned_offsets[character] = offset;
}

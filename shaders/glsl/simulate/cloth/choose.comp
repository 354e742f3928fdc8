#version 460
// Gives the slots to the nearest cloths in view, in three rounds. In round 0, one invocation ranks one cloth. In round
// 1, one workgroup finds the last rank that fits, fades the slots in or out, and lists the free ones. In round 2, one
// invocation takes one of those for a cloth that should have it.

#define ACTORS

#include "simulate/cloth/slots.glsl"
#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
// For each cloth, its bin by distance, with `HAS_SLOT` if it is being simulated.
layout(binding = AUTO) buffer Ranks { uint ranks[]; };
// The count of cloths in each bin. After those come the last bin that is wanted, the count of free slots, and the list
// of free slots.
layout(binding = AUTO) buffer Histogram { uint histogram[]; };

const uint UNWANTED = CLOTH_BINS;
const uint UNPLACED = CLOTH_BINS + 1u;
const uint HAS_SLOT = 1u << 31;
const uint LAST_BIN = CLOTH_BINS;
const uint FREE_COUNT = CLOTH_BINS + 1u;
const uint FREE = CLOTH_BINS + 2u;

uint rank_of(ClothRecord record) {
    if (record.character == 0u) return UNPLACED;
    uint character = record.character - 1u;
    uint model = headers[character].model;
    CharacterTransform transform = transforms[character];
    if (model >= HIDDEN || models[model].lod_count == 0u || max3(transform.scale) <= UNPLACED_SCALE) return UNPLACED;
    vec3 center = view_from_world(transform.position - view.eye);
    // It can blow about as far as it is large.
    float radius = 2.0 * models[model].reach * max3(transform.scale);
    if (length(center) - radius > record.range_m || !is_in_frustum(center, radius)) return UNWANTED;
    return uint(clamp(40.0 * log2(max(length(center), 1.0)), 0.0, float(CLOTH_BINS - 1u)));
}

void rank(uint index) {
    uint bin = ranks[index] = rank_of(records[index]);
    if (bin < CLOTH_BINS) atomicAdd(histogram[bin], 1u);
    if (records[index].character == 0u) return;
    // The simulation sets these again for those that have a slot.
    uint actor = headers[records[index].character - 1u].actor;
    actors[actor].supplied = actors[actor].lod_errors = 0u;
    actors[actor].deviation = actors[actor].spill = 0.0;
}

bool keeps(uint slot, uint last_bin) {
    uint index = slots[slot].record - 1u;
    if (index >= params.record_count || records[index].serial != slots[slot].serial || ranks[index] == UNPLACED) {
        return false;
    }
    bool wanted = ranks[index] <= last_bin;
    slots[slot].weight = min(slots[slot].weight + (wanted ? 1.0 : -1.0) * float(world.steps) / CLOTH_FADE_TICKS, 1.0);
    if (!wanted && slots[slot].weight <= 0.0) return false;
    ranks[index] |= HAS_SLOT;
    return true;
}

void review() {
    uint last_bin = 0u;
    for (uint total = histogram[0]; total < slots.length() && last_bin + 1u < CLOTH_BINS;) {
        total += histogram[++last_bin];
    }
    if (gl_LocalInvocationIndex == 0u) histogram[LAST_BIN] = last_bin;
    for (uint slot = gl_LocalInvocationIndex; slot < slots.length(); slot += GROUP_SIZE) {
        if (keeps(slot, last_bin)) continue;
        slots[slot].record = 0u;
        histogram[FREE + atomicAdd(histogram[FREE_COUNT], 1u)] = slot;
    }
}

void claim(uint index) {
    if (ranks[index] > histogram[LAST_BIN]) return;
    int left = int(atomicAdd(histogram[FREE_COUNT], ~0u));
    if (left <= 0) return;
    uint slot = histogram[FREE + uint(left) - 1u];
    slots[slot].record = index + 1u;
    slots[slot].serial = records[index].serial;
    slots[slot].weight = 0.0;
    slots[slot].started = 0u;
}

void main() {
    if (params.round == 1u) review();
    else if (invocation_index() >= params.record_count) return;
    else if (params.round == 0u) rank(invocation_index());
    else claim(invocation_index());
}

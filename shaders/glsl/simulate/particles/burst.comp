#version 460
// One workgroup makes the particles of one marker's burst. The joint places the emitter, whose offset and axis stay in
// the world's axes, since a foot's are seldom of any use.

#include "simulate/particles/birth.glsl"

layout(binding = AUTO) readonly buffer Bursts { Burst bursts[]; };

// The most particles that all bursts together try in one dispatch, which bounds its time. It is far more than a pool holds.
const uint MOST_TRIED = 1u << 26;

void main() {
    uint burst_count = min(counts.bursts, uint(bursts.length()));
    if (group_index() >= burst_count) return;
    Burst burst = bursts[group_index()];
    mat3x4 joint = joint_at(group_index());
    if (joint == mat3x4(0.0)) return;
    joint = mat3x4(1.0, 0.0, 0.0, joint[0].w, 0.0, 1.0, 0.0, joint[1].w, 0.0, 0.0, 1.0, joint[2].w);
    uint wanted = emitters[burst.emitter].burst;
    uint tried = min(wanted, min(params.capacity, MOST_TRIED / burst_count));
    if (tried < wanted && params.round == THINNING_ROUNDS && gl_LocalInvocationIndex == 0u) {
        atomicAdd(counts.dropped, wanted - tried);
    }
    for (uint number = gl_LocalInvocationIndex; number < tried; number += GROUP_SIZE) {
        uint seed = burst.seed + number;
        uint state = seed;
        if (!is_wanted(seed)) continue;
        mat2x3 start = point_of_shape(burst.emitter, joint, state);
        give_birth(burst.emitter, start, burst.age, seed, state);
    }
}

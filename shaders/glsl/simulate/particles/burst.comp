#version 460
// One workgroup makes the particles of one marker's burst. The joint places the emitter, whose offset and axis stay in
// the world's axes, since a foot's are seldom of any use.

#include "simulate/particles/birth.glsl"

layout(binding = AUTO) readonly buffer Bursts { Burst bursts[]; };

void main() {
    if (group_index() >= min(counts.bursts, uint(bursts.length()))) return;
    Burst burst = bursts[group_index()];
    mat3x4 joint = joint_at(group_index());
    if (joint == mat3x4(0.0)) return;
    joint = mat3x4(1.0, 0.0, 0.0, joint[0].w, 0.0, 1.0, 0.0, joint[1].w, 0.0, 0.0, 1.0, joint[2].w);
    for (uint number = gl_LocalInvocationIndex; number < emitters[burst.emitter].burst; number += GROUP_SIZE) {
        uint seed = burst.seed + number;
        uint state = seed;
        if (!is_wanted(seed)) continue;
        mat2x3 start = point_of_shape(burst.emitter, joint, state);
        give_birth(burst.emitter, start, burst.age, seed, state);
    }
}

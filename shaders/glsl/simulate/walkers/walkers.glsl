// The bindings that all of the walkers' kernels share. They are read-only, unless a kernel that writes them defines
// `WALKERS` as nothing before it includes this file.
#ifndef WALKERS_GLSL
#define WALKERS_GLSL

#include "common/actors.glsl"
#include "common/dispatch.glsl"

#ifndef WALKERS
#define WALKERS readonly
#endif

layout(push_constant) uniform Push { WalkParams params; };
layout(binding = AUTO) WALKERS buffer Agents { Agent agents[]; };
layout(binding = AUTO) WALKERS buffer Walkers { Walker walkers[]; };

const uint UNSEEN = WALKER_ENTERING | WALKER_LEFT;

// Like `normalize`, but a vector that has next to no length gives `otherwise`.
vec2 unit_or(vec2 vector, vec2 otherwise) {
    float square = dot(vector, vector);
    return square > 1e-10 ? vector * inversesqrt(square) : otherwise;
}

// A quarter turn to the right of one who faces along `way`.
vec2 right_of(vec2 way) {
    return vec2(-way.y, way.x);
}

// Whether this workgroup has its turn at something that is done once in so many ticks.
bool has_turn(uint period) {
    return (group_index() + params.tick) % period == 0u;
}

#endif

// The bindings that all of the actors' kernels share. They are read-only, unless a kernel that writes the actors or the
// arena defines `ACTORS` or `ARENA` as nothing before it includes this file.
#ifndef ACTORS_GLSL
#define ACTORS_GLSL

#include "layout.glsl"
#include "stored.glsl"
#include "common/math.glsl"
#include "common/small_steps.glsl"

#ifndef ACTORS
#define ACTORS readonly
#endif
#ifndef ARENA
#define ARENA readonly
#endif

layout(binding = AUTO) uniform ActorParamsBlock { ActorParams actor_params; };
layout(binding = AUTO) ACTORS buffer Actors { Actor actors[]; };
layout(binding = AUTO) ARENA buffer Arena { uint arena[]; };
layout(binding = AUTO) readonly buffer Heights { float heights[]; };

const float TICK_S = 1.0 / float(TICKS_PER_S);

float arena_float(uint at) {
    return uintBitsToFloat(arena[at]);
}

// The slot of the actor's character.
uint slot_of(Actor actor) {
    return actor.handle.x & (1u << SLOT_BITS) - 1u;
}

// Returns the terrain's height at a place, then its slopes along x and z. CPU reference: world/terrain/mod.rs.
vec3 terrain_at(vec2 place) {
    vec2 last = vec2(actor_params.terrain_size - 1u);
    vec2 free = (place - actor_params.terrain_origin) / actor_params.terrain_spacing_m;
    vec2 at = clamp(free, vec2(0.0), last);
    vec2 corner = min(floor(at), last - 1.0);
    vec2 t = at - corner;
    uint near = uint(corner.y) * actor_params.terrain_size.x + uint(corner.x);
    uint far = near + actor_params.terrain_size.x;
    // Interpolate along two edges of the triangle that is drawn here, so that feet meet the visible surface.
    float between = heights[t.x > t.y ? near + 1u : far];
    vec2 rises = vec2(between - heights[near], heights[far + 1u] - between);
    vec2 slope = t.x > t.y ? rises : rises.yx;
    return vec3(heights[near] + dot(slope, t), slope * vec2(equal(at, free)) / actor_params.terrain_spacing_m);
}

// Turns a heading on the ground by `angle`, anticlockwise from above, as a rotation about +Y does.
vec2 turned(vec2 heading, float angle) {
    vec2 by = cos_sin(angle);
    return normalize(heading * by.x + vec2(heading.y, -heading.x) * by.y);
}

#endif

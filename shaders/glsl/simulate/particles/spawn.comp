#version 460
// One invocation makes one of the particles that the host has counted out.

#include "simulate/particles/birth.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Triangles { SurfaceTriangle triangles[]; };
layout(binding = AUTO) readonly buffer Vertices { SkinnedVertex vertices[]; };

// The last emitter whose spawns start at or before this one.
uint emitter_of(uint spawn) {
    uint low = 0u;
    for (uint high = params.emitter_count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (emissions[middle].first_spawn <= spawn) low = middle;
        else high = middle;
    }
    return low;
}

mat2x3 point_of_surface(uint emitter, mat3x4 world_from_model, inout uint state) {
    uint low = emissions[emitter].first_triangle;
    float share = random(state);
    for (uint high = low + emissions[emitter].triangle_count - 1u; low < high;) {
        uint middle = (low + high) / 2u;
        if (triangles[middle].share > share) high = middle;
        else low = middle + 1u;
    }
    uvec3 corners = emissions[emitter].first_vertex + uvec3(triangles[low].a, triangles[low].b, triangles[low].c);
    vec3 first = vertices[corners.x].position;
    vec3 second = (vertices[corners.y].position - first) * mat3(world_from_model);
    vec3 third = (vertices[corners.z].position - first) * mat3(world_from_model);
    vec2 within;
    within.x = random(state);
    within.y = random(state);
    if (within.x + within.y > 1.0) within = 1.0 - within;
    vec3 normal = unit_or(cross(safe_normalize(second), safe_normalize(third)), vec3(0.0, 1.0, 0.0));
    return mat2x3(vec4(first, 1.0) * world_from_model + second * within.x + third * within.y, normal);
}

void main() {
    if (invocation_index() >= params.spawn_count) return;
    uint emitter = emitter_of(invocation_index());
    uint number =
        emissions[emitter].first_number + (invocation_index() - emissions[emitter].first_spawn) * params.spawn_stride;
    uint seed = hash(emitter) + emissions[emitter].first_serial + number;
    uint state = seed;
    if (!is_wanted(seed)) return;
    uint backlog = emissions[emitter].backlog;
    uint age = world.steps;
    if (number < backlog) {
        age += uint(float(backlog - 1u - number) * emissions[emitter].backlog_interval);
    } else {
        for (age--; number - backlog >= emissions[emitter].due[world.steps - 1u - age];) age--;
    }
    mat3x4 joint = mat3x4(1.0);
    if (emitters[emitter].character != NONE) {
        joint = joint_at(emitter);
        // Hidden, or its model has not arrived.
        if (headers[emitters[emitter].character].model >= HIDDEN || joint == mat3x4(0.0)) return;
    }
    mat2x3 start = emissions[emitter].triangle_count != 0u
        ? point_of_surface(emitter, joint, state)
        : point_of_shape(emitter, joint, state);
    give_birth(emitter, start, age, seed, state);
}

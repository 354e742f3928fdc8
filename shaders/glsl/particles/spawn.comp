#version 460
// One invocation makes one new particle, and advances it by the ticks that follow its birth.

#include "particles/pool.glsl"

// The PCG hash: Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = (x >> (x >> 28) + 4u ^ x) * 277803737u;
    return x >> 22 ^ x;
}

// In 0..1.
float random(inout uint state) {
    state = hash(state);
    return float(state >> 8) / 16777216.0;
}

// Evenly over the cone's cap. The basis is from Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
vec3 direction_in_cone(vec3 axis, float cos_spread, inout uint state) {
    float cosine = mix(1.0, cos_spread, random(state)), angle = PI * (2.0 * random(state) - 1.0);
    float side = axis.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + axis.z), b = axis.x * axis.y * a;
    vec3 u = vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x), v = vec3(b, side + axis.y * axis.y * a, -axis.y);
    return axis * cosine + (u * cos(angle) + v * sin(angle)) * sqrt(max(1.0 - cosine * cosine, 0.0));
}

// The last emitter whose spawns start at or before this one.
uint emitter_of(uint spawn) {
    uint low = 0u;
    for (uint high = params.emitter_count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (emitters[middle].first_spawn <= spawn) low = middle;
        else high = middle;
    }
    return low;
}

void main() {
    if (invocation_index() >= params.spawn_count) return;
    uint e = emitter_of(invocation_index()), number = invocation_index() - emitters[e].first_spawn;
    uint backlog = emitters[e].backlog, age = params.ticks;
    if (number < backlog) {
        age += uint(float(backlog - 1u - number) * emitters[e].backlog_interval);
    } else {
        for (age--; number - backlog >= emitters[e].due[params.ticks - 1u - age];) age--;
    }

    uint state = hash(emitters[e].tag) + emitters[e].first_serial + number;
    vec3 direction = direction_in_cone(emitters[e].direction, emitters[e].cos_spread, state);
    vec3 velocity = direction * emitters[e].speed_m_s * (1.0 - emitters[e].variance * random(state));
    uint lifetime = uint(emitters[e].lifetime_ticks * (1.0 - emitters[e].variance * random(state))) + 1u;
    // Born at any moment of its tick, or a stream would come out in shells.
    vec3 position = emitters[e].position + velocity * (random(state) / float(PARTICLE_TICKS_PER_S));
    advance_and_keep(Particle(position, lifetime << 16, velocity, emitters[e].tag), e, age);
}

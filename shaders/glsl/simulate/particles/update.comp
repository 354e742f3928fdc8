#version 460
// One invocation advances one live particle by this frame's ticks.

#include "simulate/particles/pool.glsl"

layout(binding = AUTO) readonly buffer Particles { Particle particles[]; };

void main() {
    Particle particle;
    bool alive = false;
    if (invocation_index() < counts.live) {
        particle = particles[invocation_index()];
        FOR_EACH_DISTINCT(emitter, particle.tag & 0xffffu,
            alive = advance(particle, emitter, world.steps) && emissions[emitter].clears == 0u);
    }
    uint slot;
    APPEND_IF(slot, alive, counts.requested, 0u);
    if (alive) keep(particle, slot);
}

#version 460
// One invocation advances one live particle by this frame's ticks.

#include "simulate/particles/pool.glsl"

layout(binding = AUTO) readonly buffer Particles { Particle particles[]; };

void main() {
    if (invocation_index() >= counts.live) return;
    Particle particle = particles[invocation_index()];
    bool alive = false;
    FOR_EACH_DISTINCT(e, particle.tag & 0xffffu, alive = advance(particle, e, world.steps) && emissions[e].clears == 0u);
    if (alive) keep(particle);
}

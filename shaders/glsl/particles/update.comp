#version 460
// One invocation advances one live particle by this frame's ticks.

#include "particles/pool.glsl"

layout(binding = 3) readonly buffer Particles { Particle particles[]; };

void main() {
    if (invocation_index() >= counts.live) return;
    Particle particle = particles[invocation_index()];
    uint emitter = particle.emitter & 0xffffu;
    if (emitters[emitter].tag == particle.emitter) advance_and_keep(particle, emitter, params.ticks);
}

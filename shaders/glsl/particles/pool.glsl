// Live particles move from one buffer to the next, so they stay packed and the cost follows their number.
// Twin: passes/particles/twin.rs.

#include "common/append.glsl"
#include "common/dispatch.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = 0) readonly buffer Emitters { EmitterState emitters[]; };
layout(binding = 1) buffer Counts { ParticleCounts counts; };
layout(binding = 2) writeonly buffer NextParticles { Particle next_particles[]; };

// Steps a particle by semi-implicit Euler, and keeps it if it is still alive.
void advance_and_keep(Particle particle, uint emitter, uint ticks) {
    const float TICK_S = 1.0 / float(PARTICLE_TICKS_PER_S);
    if ((particle.ticks & 0xffffu) + ticks >= particle.ticks >> 16) return;
    particle.ticks += ticks;
    vec3 gain = emitters[emitter].acceleration * TICK_S;
    float damping = emitters[emitter].damping;
    for (uint tick = 0u; tick < ticks; tick++) {
        particle.velocity = (particle.velocity + gain) * damping;
        particle.position += particle.velocity * TICK_S;
    }
    // `requested` may pass the capacity. Survivors come first and always fit, so only new particles are dropped.
    uint slot;
    APPEND(slot, counts.requested, 0u);
    if (slot < params.capacity) next_particles[slot] = particle;
}

// Live particles move from one buffer to the next, so they stay packed and the cost follows their number.
// CPU reference: passes/simulate/particles/reference.rs.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/random.glsl"
#include "raster/gbuffer/read.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = AUTO) readonly buffer Emitters { EmitterRecord emitters[]; };
layout(binding = AUTO) readonly buffer Emissions { Emission emissions[]; };
layout(binding = AUTO) buffer Counts { ParticleCounts counts; };
layout(binding = AUTO) writeonly buffer NextParticles { Particle next_particles[]; };

// Depth-buffer collisions use the `view` and the G-buffer of the scene's first view in the previous frame. A surface
// there is taken to be this thick, plus the particle's travel in a tick.
const float SEEN_THICKNESS_M = 0.2;

Contact depth_contact(Particle particle) {
    vec3 seen = view_from_world(particle.position - view.eye);
    vec2 pixel = pixel_from_slope(seen.xy / max(w_at(seen.z), 1e-9));
    if (seen.z < view.near_m || pixel != clamp(pixel, vec2(0.0), view.size_px - 0.5)) return Contact(vec3(0.0), -1.0);
    uint packed = texelFetch(surfaces, ivec2(pixel), 0).r;
    if (packed == 0u) return Contact(vec3(0.0), -1.0);
    vec3 normal = surface_normal(packed);
    vec3 offset = point_at(floor(pixel) + 0.5, z_of(ivec2(pixel))) - seen;
    float thickness = SEEN_THICKNESS_M + length(particle.velocity) * TICK_S;
    // Far in front of a slanted surface, or far behind it, is not inside it.
    bool near = abs(offset.z) < 4.0 * thickness;
    float depth = dot(world_from_view(offset), normal);
    return Contact(normal, near && depth < thickness ? depth : -1.0);
}

// Resolves a contact, with restitution and Coulomb friction. Returns whether the particle touched.
bool bounce(inout Particle particle, Contact contact, vec3 acceleration, uint emitter) {
    float approach = -dot(particle.velocity, contact.normal);
    if (contact.depth <= 0.0) return false;
    particle.position += contact.normal * contact.depth;
    if (approach <= 0.0) return true;
    float rebound = emitters[emitter].restitution * speed_at_contact(contact, particle.velocity, acceleration);
    vec3 sliding = particle.velocity + contact.normal * approach;
    float kept = max(
        1.0 - emitters[emitter].friction * (approach + rebound) * inversesqrt(max(dot(sliding, sliding), 1e-12)), 0.0);
    particle.velocity = sliding * kept + contact.normal * rebound;
    return true;
}

// Integrates one tick by the mean of the old and the new velocity, which is exact in free fall. Returns whether the
// particle is still alive.
bool step_particle(inout Particle particle, uint emitter, uint tick) {
    uint flags = emitters[emitter].flags;
    vec3 acceleration = emitters[emitter].acceleration + world.gravity * emitters[emitter].gravity_scale;
    vec3 old = particle.velocity;
    if (FORCES) {
        acceleration += emitters[emitter].field_scale * field_at(particle.position);
        if (emitters[emitter].turbulence != 0.0) {
            acceleration += emitters[emitter].turbulence
                * swirl_at(particle.position * emitters[emitter].turbulence_frequency, tick);
        }
    }
    particle.velocity = world.wind + (old + acceleration * TICK_S - world.wind) * emitters[emitter].damping;
    particle.position = add_dithered(
        particle.position, (old + particle.velocity) * (0.5 * TICK_S), golden_ratio_sequence(particle.tag + tick));

    bool hit = false;
    if ((flags & HITS_GROUND) != 0u) {
        Contact wall;
        hit = bounce(particle, ground_contact(particle.position, 0.0, wall), acceleration, emitter);
        if (LEVEL) hit = bounce(particle, wall, acceleration, emitter) || hit;
    }
    if (FORCES && (flags & HITS_COLLIDERS) != 0u) {
        for (uint i = 0u; i < world.obstacle_count; i++) {
            hit = bounce(particle, obstacle_contact(i, particle.position, 0.0), acceleration, emitter) || hit;
        }
    }
    if (DEPTH_COLLISION && (flags & HITS_DEPTH) != 0u) {
        hit = bounce(particle, depth_contact(particle), acceleration, emitter) || hit;
    }
    return !hit || (flags & DIES_ON_HIT) == 0u;
}

// Takes it through the frame's last `ticks`. Returns whether it is still alive.
bool advance(inout Particle particle, uint emitter, uint ticks) {
    bool alive = (particle.ticks & 0xffffu) + ticks < particle.ticks >> 16;
    particle.ticks += ticks;
    for (uint left = ticks; left > 0u; left--) {
        alive = step_particle(particle, emitter, world.last_tick - left) && alive;
    }
    return alive;
}

// Survivors come first and always fit, and thinning leaves no more new ones than there is room for. Should `requested`
// pass the capacity all the same, by two equal priorities, the excess is dropped and counted.
void keep(Particle particle, uint slot) {
    if (slot < params.capacity) next_particles[slot] = particle;
}

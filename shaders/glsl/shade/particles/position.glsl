// Where a particle is drawn.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Particles { Particle particles[]; };
layout(binding = AUTO) uniform WorldBlock { World world; };

// In view space, at the clock's time within the last tick.
vec3 center_of(Particle particle) {
    return view_from_world(particle.position - view.eye - particle.velocity * world.behind_s);
}

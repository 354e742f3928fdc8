// Where a particle is drawn.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Particles { Particle particles[]; };
layout(binding = AUTO) uniform WorldBlock { World world; };

// The particle's view-space position at the frame's time, which lies within the last tick.
vec3 center_of(Particle particle) {
    return view_from_world(particle.position - view.eye - particle.velocity * world.behind_s);
}

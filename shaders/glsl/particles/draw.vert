#version 460
// Six invocations make one particle's quad, facing the camera.

#include "switches.glsl"
#include "lighting/fog.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = 1) readonly buffer Emitters { EmitterState emitters[]; };
layout(binding = 2) readonly buffer Particles { Particle particles[]; };

layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec3 glow;

void main() {
    const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    Particle particle = particles[gl_VertexIndex / 6];
    uint e = particle.emitter & 0xffffu;
    vec3 center = view_from_world(particle.position - view.eye + particle.velocity * params.ahead_s);
    // A particle under a pixel would flicker, so it is drawn that large, and dimmer to give the same light.
    float radius = 0.5 * emitters[e].size_m, drawn = max(radius, w_at(max(center.z, view.near_m)) / view.focal_px);
    vec4 color = mix(emitters[e].start_color, emitters[e].end_color, float(particle.ticks & 0xffffu) / float(particle.ticks >> 16));
    offset = CORNERS[gl_VertexIndex % 6];
    glow = color.rgb * (view.exposure * color.a * (radius * radius) / (drawn * drawn));
    if (FOG) glow *= 1.0 - fog_share(world_from_view(center), center.z);
    if (emitters[e].tag != particle.emitter) drawn = 0.0;
    gl_Position = steady_clip_from_view(center + vec3(offset * drawn, 0.0));
}

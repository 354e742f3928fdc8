#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation lights one pixel of a matt box. It knows nothing of the crowd, whose shadows are in the same map.

#include "town.glsl"

layout(binding = 1) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec3 position;
layout(location = 1) flat in vec3 normal;
layout(location = 2) flat in vec3 color;
layout(location = 0) out vec4 light;

void main() {
    vec3 in_map = (clip_from_world[1] * vec4(position + 0.05 * normal, 1.0)).xyz;
    bool is_in_map = all(lessThan(abs(in_map.xy), vec2(1.0))) && in_map.z < 1.0;
    float lit = is_in_map ? textureLod(shadow_map, vec3(0.5 + 0.5 * in_map.xy, in_map.z), 0.0) : 1.0;
    vec3 sun = lit * max(-dot(normal, sun_direction.xyz), 0.0) * sun_light.rgb / 3.14159265;

    // Windows, in a grid on the walls above the ground floor.
    vec2 cell = fract(vec2(position.x + position.z, position.y) / vec2(2.0, 3.0));
    bool is_window = normal.y == 0.0 && position.y > 3.0 && all(lessThan(abs(cell - 0.5), vec2(0.25)));
    light = vec4((is_window ? vec3(0.08, 0.12, 0.16) : color) * (sun + ambient.rgb), 1.0);
}

#version 460
// One invocation places one corner of the fan that covers the ground on screen, where its depth is linear.

#include "common/view.glsl"

layout(push_constant) uniform Push { GroundParams params; };

void main() {
    int within = gl_VertexIndex % 3;
    vec2 corner = params.outline[within == 0 ? 0 : gl_VertexIndex / 3 + within];
    vec3 ray = world_from_view(vec3(corner * vec2(1.0, -1.0) * view.tan_half, 1.0));
    gl_Position = vec4(corner, -view.near_m * ray.y / view.eye.y, 1.0);
}

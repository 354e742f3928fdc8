#version 460
// Three invocations cover the screen with the ground's plane. Its depth is linear on screen, and is clipped where it
// reaches 0, at the horizon. A quad of kilometres, clipped at the near plane, would lose centimetres on some devices.

#include "common/view.glsl"

void main() {
    vec2 corner = vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1) * 4.0 - 1.0;
    vec3 ray = world_from_view(vec3(corner * vec2(1.0, -1.0) * view.tan_half, 1.0));
    // It has no underside.
    gl_Position = vec4(corner, view.eye.y > 1e-9 ? -view.near_m * ray.y / view.eye.y : -1.0, 1.0);
}

#version 460
// One invocation places one corner of the ground's two triangles.

#include "common/view.glsl"

layout(push_constant) uniform Push { GroundParams params; };

void main() {
    const vec2 CORNERS[6] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
    vec2 corner = CORNERS[gl_VertexIndex] * params.half_size_m;
    gl_Position = clip_from_view(view_from_world(vec3(corner.x, 0.0, corner.y) - view.eye));
}

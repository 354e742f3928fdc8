#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation places one of the 36 vertices of a box.

#include "town.glsl"

layout(push_constant) uniform Push { uint view; };

layout(location = 0) out vec3 position;
layout(location = 1) flat out vec3 normal;
layout(location = 2) flat out vec3 color;

const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

void main() {
    int face = gl_VertexIndex / 6;
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
    Box box = boxes[gl_InstanceIndex];
    position = box.center.xyz + 0.5 * box.size.xyz * (normal + corner.x * normal.zxy + corner.y * abs(normal.yzx));
    color = box.color.rgb;
    gl_Position = clip_from_world[view] * vec4(position, 1.0);
}

#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation places one of Throng's vertices.

#include "throng_vertex.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };
layout(location = 0) out vec3 color;

void main() {
    ThrongVertex vertex = throng_vertex(gl_InstanceIndex, gl_VertexIndex, vec3(0.0));
    gl_Position = vertex.is_hidden ? vec4(2.0, 2.0, 2.0, 1.0) : clip_from_world * vec4(vertex.position, 1.0);
    color = vertex.color.rgb;
}

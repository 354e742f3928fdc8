#version 460
// One invocation places one of Throng's vertices in an application's own pipeline, and paints it: red for how fast it
// moves, over its own colour or gold.

#include "embed/throng_vertex.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; float seconds_per_metre; uint gilded_material; };

layout(location = 0) out vec3 light;

void main() {
    ThrongVertex vertex = throng_vertex(gl_InstanceIndex, gl_VertexIndex, vec3(0.0));
    gl_Position = vertex.is_hidden ? vec4(2.0, 2.0, 2.0, 1.0) : clip_from_world * vec4(vertex.position, 1.0);
    light =
        (vertex.material == gilded_material ? vec3(1.0, 0.8, 0.0) : vertex.color.rgb) * (0.6 + 0.4 * vertex.normal.y);
    if (seconds_per_metre > 0.0) {
        float moved_m =
            distance(vertex.position, throng_previous_position(gl_InstanceIndex, gl_VertexIndex, vec3(0.0)));
        light = mix(light, vec3(1.0, 0.0, 0.0), min(moved_m * 60.0 * seconds_per_metre, 1.0));
    }
}

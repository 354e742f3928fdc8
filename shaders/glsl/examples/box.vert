#version 460
// One invocation places one of the 36 corners of an application's box.

layout(push_constant) uniform Push { mat4 clip_from_box; vec4 paint; };

layout(location = 0) out vec3 light;

void main() {
    const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    int axis = gl_VertexIndex / 12;
    vec3 corner = vec3(gl_VertexIndex % 12 < 6 ? 1.0 : -1.0, CORNERS[gl_VertexIndex % 6]);
    gl_Position = clip_from_box * vec4(0.5 * (axis == 0 ? corner : axis == 1 ? corner.zxy : corner.yzx), 1.0);
    light = paint.rgb * (axis == 0 ? 0.5 : axis == 1 ? 1.0 : 0.75);
}

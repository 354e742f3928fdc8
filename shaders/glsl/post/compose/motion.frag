#version 460
// One invocation writes the motion of one of Throng's pixels into an application's image.

#include "post/compose/export.glsl"

layout(location = 0) out vec4 host_motion;

void main() {
    if (is_background(own_pixel())) discard;
    host_motion = vec4(read_motion(own_pixel(), false) * params.motion_scale, 0.0, 0.0);
}

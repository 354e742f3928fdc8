#version 460
// One invocation writes the depth of one of Throng's pixels into an application's depth buffer.

#include "post/compose/export.glsl"

void main() {
    if (is_background(own_pixel())) discard;
    gl_FragDepth = host_depth_of(own_pixel());
}

#version 460
// One invocation writes the light and the depth of one of Throng's pixels into an application's images. The depth test keeps
// them from the samples that the application's own surfaces cover.

#include "post/compose/export.glsl"

layout(binding = AUTO) uniform sampler2D light;

layout(location = 0) out vec4 color;

void main() {
    if (is_background(own_pixel())) discard;
    color = texelFetch(light, own_pixel(), 0);
    gl_FragDepth = host_depth_of(own_pixel());
}

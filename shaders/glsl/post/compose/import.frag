#version 460
// One invocation copies one pixel of an application's depth buffer into the G-buffer.

#include "post/compose/import.glsl"

layout(binding = AUTO) uniform sampler2D host_depth;

void main() {
    import_depth(texelFetch(host_depth, host_pixel(), 0).r);
}

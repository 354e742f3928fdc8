#version 460
// One invocation writes the depth of one of Throng's pixels into an application's depth buffer, in the application's
// projection.

#include "raster/gbuffer/read.glsl"

layout(push_constant) uniform Push { ComposeParams params; };

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT == KIND_BACKGROUND) discard;
    float z = z_of(pixel);
    gl_FragDepth = clamp((params.depth_line.x * z + params.depth_line.y) / w_at(z), 0.0, 1.0);
}

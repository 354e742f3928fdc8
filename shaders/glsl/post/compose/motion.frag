#version 460
// One invocation writes the motion of one of Throng's pixels into an application's image.

#include "raster/gbuffer/read.glsl"

layout(location = 0) out vec4 motion_px;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT == KIND_BACKGROUND) discard;
    motion_px = vec4(read_motion(pixel, false), 0.0, 0.0);
}

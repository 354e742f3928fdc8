#version 460
// One invocation writes one pixel of a line over the finished picture.

#include "post/tone_map.glsl"

layout(location = 0) in vec3 ink;

layout(location = 0) out vec4 color;

void main() {
    color = encode_for_target(ink);
}

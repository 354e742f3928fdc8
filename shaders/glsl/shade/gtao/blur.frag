#version 460
// The bilateral blur of GTAO. One invocation averages the 4 x 4 texels around one texel, weighted by how near their
// depths are to its own.

#include "shade/gtao/read.glsl"

layout(location = 0) out vec2 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float z = occlusion_texel(at).y;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        vec2 texel = occlusion_texel(at + ivec2(i & 3, i >> 2) - 1);
        sum += vec2(texel.x, 1.0) * depth_weight(texel, z);
    }
    result = vec2(sum.x / sum.y, z);
}

#version 460
// One invocation copies the farthest sample of one pixel of an application's depth buffer into the G-buffer, so that Throng
// draws wherever it may show. `merge.frag` then tests each sample.

#include "post/compose/import.glsl"

layout(binding = AUTO) uniform sampler2DMS host_depth;

void main() {
    float farthest = STANDARD_DEPTH ? 0.0 : 1.0;
    for (int i = 0; i < textureSamples(host_depth); i++) {
        float depth = texelFetch(host_depth, host_pixel(), i).r;
        farthest = STANDARD_DEPTH ? max(farthest, depth) : min(farthest, depth);
    }
    import_depth(farthest);
}

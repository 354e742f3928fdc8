#version 460
// One invocation clears one word of the bins that this frame uses, so the cost follows the lights in view.

#define BINS

#include "common/dispatch.glsl"
#include "shade/clustered_lights/bins.glsl"

void main() {
    uint word = BINS_START + invocation_index();
    if (word < bins_end()) bins[word] = 0u;
}

#version 460
// Scatter upload: applies sparse changes to one of the GPU scene's buffers.
//
// One invocation writes one word of one changed element. Each change is the element's index, then its words.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { uint element_words; uint total_words; };
layout(binding = AUTO) readonly buffer Changes { uint changes[]; };
layout(binding = AUTO) writeonly buffer Field { uint field[]; };

void main() {
    if (invocation_index() >= total_words) return;
    uint change = invocation_index() / element_words * (element_words + 1u);
    uint word = invocation_index() % element_words;
    field[changes[change] * element_words + word] = changes[change + 1u + word];
}

#version 460
// One invocation says what one pixel of the G-buffer shows.

#include "common/dispatch.glsl"
#include "lighting/inputs.glsl"

layout(binding = 6) buffer Questions { PixelQuestion questions[]; };

void main() {
    uint index = invocation_index();
    if (index >= questions.length()) return;
    ivec2 pixel = ivec2(questions[index].pixel);
    questions[index].kind = texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT;
    questions[index].character = texelFetch(extra, pixel, 0).y >> 8;
    questions[index].position = world_from_view(point_at(vec2(pixel) + 0.5, z_of(pixel)));
}

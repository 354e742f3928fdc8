// What the vertex shaders of rings and bars share. The instance is the mark, so that marks blend in their own order whatever
// the list's is. Six vertices are one listed character.

#include "post/marks/place.glsl"

layout(binding = AUTO) readonly buffer Marked { MarkedInstance marked[]; };
layout(binding = AUTO) readonly buffer MarkedCount { uint marked_count; };

// All corners of a quad that is not drawn go here.
const vec4 NOWHERE = vec4(2.0, 2.0, 0.0, 1.0);

// Returns whether this vertex's character shows this instance's mark.
bool find_instance(out MarkedInstance instance) {
    uint slot = uint(gl_VertexIndex) / 6u;
    if (slot >= marked_count) return false;
    instance = marked[slot];
    return (instance.marks >> gl_InstanceIndex & 1u) != 0u;
}

// This vertex's corner of a rectangle of the picture's pixels.
vec4 corner_of(vec2 low, vec2 high, float depth) {
    // The bits are the x and the y of the corners of two triangles.
    bvec2 is_high = notEqual(uvec2(0x32u, 0x2cu) >> uint(gl_VertexIndex) % 6u & 1u, uvec2(0u));
    return vec4(clamp(2.0 * mix(low, high, is_high) / params.picture_size_px - 1.0, -1.0, 1.0), depth, 1.0);
}

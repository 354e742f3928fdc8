#version 460
// One invocation copies one texel's depth from the software rasteriser's buffer into the shadow atlas, or into an
// application's map.

#include "layout.glsl"
#include "raster/software/shadow_depth.glsl"

layout(push_constant) uniform Push { ShadowTileParams params; };
layout(binding = AUTO) readonly buffer Texels { uint texels[]; };

void main() {
    // A helper invocation may lie outside the rectangle.
    uvec2 at = min(uvec2(ivec2(gl_FragCoord.xy)) - params.origin, params.size - 1u);
    uint stamped = texels[at.y * params.size.x + at.x];
    float depth = unpack_shadow_depth(stamped & 0xffffu);
    depth = clamp((STANDARD_DEPTH ? 1.0 - depth : depth) + params.bias, 0.0, 1.0);
    gl_FragDepth = stamped >> 16 == params.stamp ? depth : STANDARD_DEPTH ? 1.0 : 0.0;
}

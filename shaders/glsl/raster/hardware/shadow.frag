#version 460
// One invocation cuts a masked surface's holes out of its shadow. A blended surface covers its share of each 2 x 2
// texels, which the shadow filter evens out.

#include "raster/hardware/material.glsl"

layout(push_constant) uniform Push { SurfaceParams params; };

layout(location = 0) in vec4 uvs;
layout(location = 1) in float alpha;

void main() {
    float cutoff = BLENDED ? (bayer2(uvec2(gl_FragCoord.xy)) + 0.5) / 4.0 : params.alpha_cutoff;
    if (!MASKED && !BLENDED) return;
    if (alpha * base_texel(params.pipeline_key, mat3x4(uvs, dFdx(uvs), dFdy(uvs))).a < cutoff) discard;
}

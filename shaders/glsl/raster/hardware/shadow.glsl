// One invocation cuts a masked surface's holes out of its shadow. A blended surface covers its share of each 2 x 2
// texels, which the shadow filter evens out.

#include "raster/hardware/material.glsl"

layout(location = 0) in vec4 uvs;
layout(location = 1) in float alpha;
layout(location = 2) flat in uint material_index;

void main() {
    if (!MASKED && !BLENDED) return;
    float cutoff = BLENDED ? (bayer2(uvec2(gl_FragCoord.xy)) + 0.5) / 4.0 : materials[material_index].alpha_cutoff;
    if (alpha * base_texel(material_index, mat3x4(uvs, dFdx(uvs), dFdy(uvs))).a < cutoff) discard;
}

// Reads the G-buffer, but for its motion vectors.

#include "spec_constants.glsl"
#include "raster/gbuffer/format.glsl"
#include "common/view.glsl"

layout(binding = AUTO) uniform sampler2D albedo;
layout(binding = AUTO) uniform usampler2D surfaces;
layout(binding = AUTO) uniform sampler2D depth;
layout(binding = AUTO) uniform usampler2D extra;

// The linear depth of a pixel.
float z_of(ivec2 pixel) {
    return z_at(texelFetch(depth, pixel, 0).r);
}

Surface read_surface(ivec2 pixel, uint packed) {
    return unpack_surface(
        texelFetch(albedo, pixel, 0), packed, FULL_GBUFFER ? texelFetch(extra, pixel, 0).xy : uvec2(0u));
}

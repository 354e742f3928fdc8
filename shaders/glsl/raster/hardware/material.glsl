// glTF's material at one point of a surface, for both rasterisers. An includer that has no derivatives of its own
// defines `NO_DERIVATIVES`.

#include "spec_constants.glsl"
#include "raster/gbuffer/format.glsl"
#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Maps { TextureTransform maps[]; };
layout(binding = AUTO) uniform sampler2D base_color_map;
layout(binding = AUTO) uniform sampler2D metallic_roughness_map;
layout(binding = AUTO) uniform sampler2D normal_map;
layout(binding = AUTO) uniform sampler2D occlusion_map;
layout(binding = AUTO) uniform sampler2D emission_map;

// The vertex attributes, interpolated at one point of a triangle.
struct MaterialInputs {
    vec4 color;
    vec2 metallic_roughness;
    bool unlit;
    vec3 emission;
    // The front face's normal. It need not be of unit length.
    vec3 normal;
    vec4 tangent;
    // 1 if the front face is seen, and -1 if the back face is.
    float side;
    // Both UV sets, then their derivatives along the screen's x and y.
    mat3x4 uvs;
    // The derivatives of the world position along the screen's x and y.
    mat2x3 steps;
};

// `at` holds the UV, then its derivatives along the screen's x and y.
vec4 sample_map(sampler2D map, mat3x2 at) {
    return textureGrad(map, at[0], at[1] * exp2(view.mip_bias), at[2] * exp2(view.mip_bias));
}

// Picks a texture's UV set and applies its KHR_texture_transform, to the UV and to its derivatives.
mat3x2 transformed_uv(TextureTransform place, mat3x4 uvs) {
    mat3x2 own = transpose(mat2x4(place.u, place.v)) * uvs;
    own[0] += place.offset;
    return own;
}

vec4 read_map(sampler2D map, uint index, mat3x4 uvs) {
    if (!MAPPED || maps[index].used == 0u) return vec4(1.0);
    // Some drivers read no buffers for helper invocations, so implicit derivatives of the transformed UV would be
    // wrong.
    return sample_map(map, transformed_uv(maps[index], uvs));
}

vec4 filtered_base_texel(uint pipeline_key, mat3x4 uvs) {
#ifdef NO_DERIVATIVES
    if (TEXTURED) return sample_map(base_color_map, mat3x2(uvs));
#else
    if (TEXTURED) return texture(base_color_map, uvs[0].xy, view.mip_bias);
#endif
    return read_map(base_color_map, MAPS * pipeline_key, uvs);
}

// The alpha of a masked texture, for the alpha test. `at` holds the UV and its derivatives.
//
// Filtering draws alpha towards its mean, so strands of hair would vanish with distance, or close up. The mipmaps hold
// coverage instead, and that share of the pixels gets an alpha of 1. The pixels are chosen by a pattern that is fixed
// to the surface, so it does not crawl, and layers of hair do not open in the same pixels: see Wyman and McGuire,
// "Hashed Alpha Testing", 2017.
float hashed_alpha(mat3x2 at) {
    vec2 size = vec2(textureSize(base_color_map, 0));
    // The side of a square with the area of the pixel's footprint. It keeps slanted surfaces on the plain alpha test
    // for longer than the footprint's longest side would.
    float texels_per_pixel = sqrt(abs(cross2(at[1] * size, at[2] * size)));
    if (texels_per_pixel < 1.5 || size == vec2(1.0)) return textureLod(base_color_map, at[0], 0.0).a;

    // Mip 0 holds alpha and not coverage, so it stays out of the filter. Texels a little under a pixel keep edges
    // crisp.
    float level = log2(max(0.75 * texels_per_pixel, 2.0));
    float coverage = textureLod(base_color_map, at[0], level).a;

    // The pattern's cells are between half a pixel and a pixel wide, and follow Roberts's R2 sequence in 32 bits. An
    // image has at least 16 a side, or a crowd that is a pixel or two each would all have the same few ranks.
    vec2 uv_per_pixel = min(max(max(abs(at[1]), abs(at[2])), 0.5 / size), 1.0 / 16.0);
    uvec2 cell = uvec2(ivec2(floor(at[0] * exp2(ceil(-log2(uv_per_pixel) - 0.01)))));
    uint rank = 0x80000000u + cell.x * 3242174889u + cell.y * 2447445414u;
    return coverage > (float(rank >> 24) + 0.5) / 256.0 ? 1.0 : 0.0;
}

vec4 base_texel(uint pipeline_key, mat3x4 uvs) {
    vec4 texel = filtered_base_texel(pipeline_key, uvs);
    if (MASKED && (TEXTURED || MAPPED) && maps[MAPS * pipeline_key].amount != 0.0) {
        texel.a = hashed_alpha(transformed_uv(maps[MAPS * pipeline_key], uvs));
    }
    return texel;
}

// Derives a tangent from screen-space derivatives, for a mesh that has none. It points the way that u grows. In a
// normal map green is up, which is the way that v shrinks.
vec4 tangent_from_steps(vec3 normal, mat2x3 steps, mat3x2 uv) {
    float orientation = cross2(uv[1], uv[2]) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = safe_normalize(steps * vec2(uv[2].y, -uv[1].y));
    vec3 up = safe_normalize(steps * vec2(uv[2].x, -uv[1].x));
    return vec4(orientation * along_u, dot(cross(normal, along_u), up) < 0.0 ? -1.0 : 1.0);
}

vec3 mapped_normal(uint index, MaterialInputs point) {
    vec3 normal = safe_normalize(point.normal);
    vec3 texel = read_map(normal_map, index, point.uvs).xyz * 2.0 - 1.0;
    vec4 tangent = point.tangent;
    if (tangent == vec4(0.0)) tangent = tangent_from_steps(normal, point.steps, transformed_uv(maps[index], point.uvs));
    vec3 across = safe_normalize(tangent.xyz - normal * dot(normal, tangent.xyz));
    vec3 up = cross(normal, across) * (tangent.w < 0.0 ? -1.0 : 1.0);
    return (across * texel.x + up * texel.y) * maps[index].amount + normal * max(texel.z, 1e-3);
}

// Evaluates the material. The result's normal is not of unit length.
Surface surface_at(uint pipeline_key, MaterialInputs point, out float alpha) {
    uint first = MAPS * pipeline_key;
    vec4 base = point.color * base_texel(pipeline_key, point.uvs);
    vec2 metallic_roughness =
        clamp(point.metallic_roughness, 0.0, 1.0) * read_map(metallic_roughness_map, first + 1u, point.uvs).bg;
    vec3 normal = TANGENTS ? mapped_normal(first + 2u, point) : point.normal;
    float ambient_visibility = MAPPED
        ? mix(1.0, read_map(occlusion_map, first + 3u, point.uvs).r, maps[first + 3u].amount)
        : 1.0;
    vec3 emission = EMISSIVE
        ? point.emission * view.exposure * read_map(emission_map, first + 4u, point.uvs).rgb
        : vec3(0.0);
    alpha = base.a;
    return Surface(min(base.rgb, 1.0), metallic_roughness.x, point.side * normal, metallic_roughness.y, emission,
        ambient_visibility, point.unlit ? KIND_UNLIT : KIND_CHARACTER);
}

// glTF's material at one point of a surface, for both rasterisers. An includer that has no derivatives of its own
// defines `NO_DERIVATIVES`.

#include "spec_constants.glsl"
#include "common/outfit.glsl"
#include "raster/gbuffer/format.glsl"
#include "raster/hardware/textures.glsl"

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
    uint character;
    // As `masked_owner` in `pull.glsl`.
    uint mask_owner;
};

// Picks a texture's UV set and applies its KHR_texture_transform, to the UV and to its derivatives.
mat3x2 transformed_uv(TextureMap map, mat3x4 uvs) {
    mat3x2 own = transpose(mat2x4(map.u, map.v)) * uvs;
    own[0] += map.offset;
    return own;
}

vec4 read_map(uint material, const uint which, mat3x4 uvs) {
    if (!MAPPED || !has_map(material, which)) return vec4(1.0);
    // Some drivers read no buffers for helper invocations, so implicit derivatives of the transformed UV would be
    // wrong.
    return sample_map(material, which, transformed_uv(materials[material].maps[which], uvs));
}

vec4 filtered_base_texel(uint material, mat3x4 uvs) {
#ifdef NO_DERIVATIVES
    if (TEXTURED && material != NONE) return sample_map(material, MAP_BASE_COLOR, mat3x2(uvs));
#else
    if (TEXTURED) return texture(BASE_COLOR_OF(material), uvs[0].xy, view.mip_bias);
#endif
    return read_map(material, MAP_BASE_COLOR, uvs);
}

// The alpha of a masked texture, for the alpha test. `at` holds the UV and its derivatives.
//
// Filtering draws alpha towards its mean, so strands of hair would vanish with distance, or close up. The mipmaps hold
// coverage instead, and that share of the pixels gets an alpha of 1. The pixels are chosen by a pattern that is fixed
// to the surface, so it does not crawl, and layers of hair do not open in the same pixels: see Wyman and McGuire,
// "Hashed Alpha Testing", 2017.
float hashed_alpha(uint material, mat3x2 at) {
    vec2 size = vec2(textureSize(BASE_COLOR_OF(material), 0));
    // The side of a square with the area of the pixel's footprint. It keeps slanted surfaces on the plain alpha test
    // for longer than the footprint's longest side would.
    float texels_per_pixel = sqrt(abs(cross2(at[1] * size, at[2] * size)));
    if (texels_per_pixel < 1.5 || size == vec2(1.0)) return textureLod(BASE_COLOR_OF(material), at[0], 0.0).a;

    // Mip 0 holds alpha and not coverage, so it stays out of the filter. Texels a little under a pixel keep edges
    // crisp.
    float level = log2(max(0.75 * texels_per_pixel, 2.0));
    float coverage = textureLod(BASE_COLOR_OF(material), at[0], level).a;

    // The pattern's cells are between half a pixel and a pixel wide, and follow Roberts's R2 sequence in 32 bits. An
    // image has at least 16 a side, or a crowd that is a pixel or two each would all have the same few ranks.
    vec2 uv_per_pixel = min(max(max(abs(at[1]), abs(at[2])), 0.5 / size), 1.0 / 16.0);
    uvec2 cell = uvec2(ivec2(floor(at[0] * exp2(ceil(-log2(uv_per_pixel) - 0.01)))));
    uint rank = 0x80000000u + cell.x * 3242174889u + cell.y * 2447445414u;
    return coverage > (float(rank >> 24) + 0.5) / 256.0 ? 1.0 : 0.0;
}

vec4 base_texel(uint material, mat3x4 uvs) {
    vec4 texel = filtered_base_texel(material, uvs);
    if (MASKED && (TEXTURED || MAPPED) && materials[material].maps[MAP_BASE_COLOR].amount != 0.0) {
        texel.a = hashed_alpha(material, transformed_uv(materials[material].maps[MAP_BASE_COLOR], uvs));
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

vec3 mapped_normal(uint material, MaterialInputs point) {
    TextureMap map = materials[material].maps[MAP_NORMAL];
    mat3x2 uv = transformed_uv(map, point.uvs);
    vec3 normal = safe_normalize(point.normal);
    vec3 texel = sample_map(material, MAP_NORMAL, uv).xyz * 2.0 - 1.0;
    // BC5 has two channels, and gives a blue of 0, which no normal has.
    if (texel.z < -0.99) texel.z = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
    vec4 tangent = point.tangent;
    if (tangent == vec4(0.0)) tangent = tangent_from_steps(normal, point.steps, uv);
    vec3 across = safe_normalize(tangent.xyz - normal * dot(normal, tangent.xyz));
    vec3 up = cross(normal, across) * (tangent.w < 0.0 ? -1.0 : 1.0);
    return (across * texel.x + up * texel.y) * map.amount + normal * max(texel.z, 1e-3);
}

// Evaluates the material, which is NONE for a surface without textures. The result's normal is not of unit length.
Surface surface_at(uint material, MaterialInputs point, out float alpha) {
    vec4 texel = base_texel(material, point.uvs);
    if (OUTFITS && (TEXTURED || MAPPED) && point.mask_owner != 0u) {
        texel.rgb *= material_tint(outfit_of(point.character), point.mask_owner, texel.a);
    }
    vec4 base = point.color * texel;
    vec2 metallic_roughness =
        clamp(point.metallic_roughness, 0.0, 1.0) * read_map(material, MAP_METALLIC_ROUGHNESS, point.uvs).bg;
    vec3 normal = TANGENTS && has_map(material, MAP_NORMAL) ? mapped_normal(material, point) : point.normal;
    float ambient_visibility = MAPPED && has_map(material, MAP_OCCLUSION)
        ? mix(1.0, read_map(material, MAP_OCCLUSION, point.uvs).r, materials[material].maps[MAP_OCCLUSION].amount)
        : 1.0;
    vec3 emission = EMISSIVE
        ? point.emission * view.exposure * read_map(material, MAP_EMISSION, point.uvs).rgb
        : vec3(0.0);
    alpha = base.a;
    return Surface(min(base.rgb, 1.0), metallic_roughness.x, point.side * normal, metallic_roughness.y, emission,
        ambient_visibility, point.unlit ? KIND_UNLIT : KIND_CHARACTER);
}

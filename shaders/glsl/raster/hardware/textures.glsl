// Samples a material's textures. With `BINDLESS` defined, they come from the table of all models' textures, so that one
// draw serves any number of materials. Otherwise the draw has bound the five of its one material.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Materials { MaterialInfo materials[]; };

#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D texture_table[TEXTURE_SLOTS];
// A function's parameter would lose the `nonuniformEXT`, so this is a macro.
#define TEXTURE_OF(material, which) texture_table[nonuniformEXT(materials[material].maps[which].slot)]
#define BASE_COLOR_OF(material) TEXTURE_OF(material, MAP_BASE_COLOR)
#else
layout(binding = AUTO) uniform sampler2D base_color_map;
layout(binding = AUTO) uniform sampler2D metallic_roughness_map;
layout(binding = AUTO) uniform sampler2D normal_map;
layout(binding = AUTO) uniform sampler2D occlusion_map;
layout(binding = AUTO) uniform sampler2D emission_map;
#define BASE_COLOR_OF(material) base_color_map
#endif

// `material` may be NONE, and `which` is one of the `MAP_` constants.
bool has_map(uint material, const uint which) {
    return material != NONE && materials[material].maps[which].slot != 0u;
}

// `at` holds the UV, then its derivatives along the screen's x and y.
vec4 sample_map(uint material, const uint which, mat3x2 at) {
    vec2 dx = at[1] * exp2(view.mip_bias);
    vec2 dy = at[2] * exp2(view.mip_bias);
#ifdef BINDLESS
    return textureGrad(TEXTURE_OF(material, which), at[0], dx, dy);
#else
    if (which == MAP_BASE_COLOR) return textureGrad(base_color_map, at[0], dx, dy);
    if (which == MAP_METALLIC_ROUGHNESS) return textureGrad(metallic_roughness_map, at[0], dx, dy);
    if (which == MAP_NORMAL) return textureGrad(normal_map, at[0], dx, dy);
    if (which == MAP_OCCLUSION) return textureGrad(occlusion_map, at[0], dx, dy);
    return textureGrad(emission_map, at[0], dx, dy);
#endif
}

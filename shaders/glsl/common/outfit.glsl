// A character's tints, hidden parts and build. `layout/outfit.rs` has the format.
#ifndef OUTFIT_GLSL
#define OUTFIT_GLSL

#include "layout.glsl"
#include "spec_constants.glsl"

// The kernel that dresses characters defines this as nothing before it includes this file.
#ifndef OUTFIT_ACCESS
#define OUTFIT_ACCESS readonly
#endif

layout(binding = AUTO) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = AUTO) OUTFIT_ACCESS buffer Outfits { uint outfits[]; };

// Where the character's outfit starts, or NONE.
uint outfit_of(uint character) {
    return OUTFITS ? looks[character].outfit : NONE;
}

bool has_outfit(uint outfit) {
    return OUTFITS && outfit != NONE;
}

bool hides_any_part(uint outfit) {
    return has_outfit(outfit) && outfits[outfit + OUTFIT_STATE] >= OUTFIT_HIDES;
}

// The bits of 32 parts, from part `32 * word`.
uint hidden_parts(uint outfit, uint word) {
    return outfits[outfit + OUTFIT_HIDDEN_PARTS + word];
}

bool hides(uint outfit, uint part) {
    return has_outfit(outfit) && (hidden_parts(outfit, part / 32u) >> part % 32u & 1u) != 0u;
}

// The character must have an outfit, as any of a model with builds does.
uint build_of(uint character) {
    return outfits[looks[character].outfit + OUTFIT_STATE] % MAX_BUILDS;
}

// The length of the character's legs, as a multiple of its model's.
float stride_of(uint character) {
    uint outfit = looks[character].outfit;
    uint stride = outfit == NONE ? 0u : outfits[outfit + OUTFIT_STATE] >> OUTFIT_STRIDE_SHIFT & 0xfffu;
    return stride == 0u ? 1.0 : float(stride) / OUTFIT_SIZE_ONE;
}

// What the skinned vertices of a resized LOD are multiplied by: the width and the height of the outfit's build.
vec3 size_of_build(uint outfit) {
    uint state = outfits[outfit + OUTFIT_STATE];
    return vec2(state >> OUTFIT_WIDTH_SHIFT & 0x7ffu, state >> OUTFIT_STRIDE_SHIFT & 0xfffu).xyx / OUTFIT_SIZE_ONE;
}

// The number of a field's first bit.
uint field_start(uint field) {
    return field % (1u << FIELD_BITS) >> 3;
}

// The choice in a field of an outfit, from 1. The bits of `field` above FIELD_BITS do not count.
uint choice_in(uint outfit, uint field) {
    return outfits[outfit + field_start(field) / 32u] >> field_start(field) % 32u & (2u << field % 8u) - 1u;
}

vec3 unpack_tint(uint tint, float one) {
    vec3 root = vec3((uvec3(tint) >> uvec3(0, 10, 20)) & 1023u) / one;
    return root * root;
}

vec3 character_tint(uint character) {
    return unpack_tint(looks[character].tint, 1023.0);
}

vec3 tint_of_material(uint outfit, uint table, uint material) {
    uint tint = outfits[table + material];
    if (material != 0u && tint >= COLOR_FROM_PALETTE) {
        uint palette = outfits[table] + ((tint - COLOR_FROM_PALETTE) >> FIELD_BITS);
        tint = outfits[palette + choice_in(outfit, tint) - 1u];
    }
    return material == 0u ? vec3(1.0) : unpack_tint(tint, 512.0);
}

// The outfit's tint for a vertex. `owner` is that field of VertexDetails, and `share` the weight of its second material.
vec3 material_tint(uint outfit, uint owner, float share) {
    uint table = outfits[outfit + OUTFIT_COLORS];
    vec3 tint = vec3(1.0);
    if (table != NONE) tint = tint_of_material(outfit, table, owner >> 8 & 255u);
    if (table != NONE && share > 0.0) tint = mix(tint, tint_of_material(outfit, table, owner >> 16 & 255u), share);
    return tint;
}

#endif

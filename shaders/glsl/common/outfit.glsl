// A character's tints and hidden parts.
#ifndef OUTFIT_GLSL
#define OUTFIT_GLSL

#include "layout.glsl"
#include "spec_constants.glsl"

layout(binding = AUTO) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = AUTO) readonly buffer Outfits { uint outfits[]; };

// Where the character's outfit starts, or NONE.
uint outfit_of(uint character) {
    return OUTFITS ? looks[character].outfit : NONE;
}

bool has_outfit(uint outfit) {
    return OUTFITS && outfit != NONE;
}

uint outfit_item(uint outfit, uint number) {
    return outfits[outfit + OUTFIT_ITEMS + number];
}

bool hides(uint outfit, uint part) {
    return has_outfit(outfit) && outfit_item(outfit, part) >= PART_HIDDEN;
}

vec3 unpack_tint(uint tint, float one) {
    vec3 root = vec3((uvec3(tint) >> uvec3(0, 10, 20)) & 1023u) / one;
    return root * root;
}

vec3 character_tint(uint character) {
    return unpack_tint(looks[character].tint, 1023.0);
}

// The outfit's tint for a vertex. `owner` is that field of VertexDetails: two materials, and the weight of the second.
vec3 material_tint(uint outfit, uint owner) {
    vec3 first = unpack_tint(outfit_item(outfit, owner >> 8 & 255u), 512.0);
    return mix(first, unpack_tint(outfit_item(outfit, owner >> 16 & 255u), 512.0), float(owner >> 24) / 255.0);
}

#endif

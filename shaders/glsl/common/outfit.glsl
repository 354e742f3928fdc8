// A character's tints and hidden parts.
#ifndef OUTFIT_GLSL
#define OUTFIT_GLSL

#include "layout.glsl"
#include "switches.glsl"

layout(binding = 26) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 27) readonly buffer Outfits { uint outfits[]; };

// Here and below, `dress` is a look's `tint`.
bool has_outfit(uint dress) {
    return OUTFITS && dress >= HAS_OUTFIT;
}

uint outfit_item(uint dress, uint number) {
    return outfits[dress - HAS_OUTFIT + OUTFIT_ITEMS + number];
}

bool hides(uint dress, uint part) {
    return has_outfit(dress) && outfit_item(dress, part) >= PART_HIDDEN;
}

vec3 unpack_tint(uint tint, float one) {
    vec3 root = vec3((uvec3(tint) >> uvec3(0, 10, 20)) & 1023u) / one;
    return root * root;
}

vec3 character_tint(uint dress) {
    if (has_outfit(dress)) dress = outfits[dress - HAS_OUTFIT];
    return unpack_tint(dress, 1023.0);
}

// `owner` is as in a vertex's details.
vec3 material_tint(uint dress, uint owner) {
    vec3 first = unpack_tint(outfit_item(dress, owner >> 8 & 255u), 512.0);
    return mix(first, unpack_tint(outfit_item(dress, owner >> 16 & 255u), 512.0), float(owner >> 24) / 255.0);
}

#endif

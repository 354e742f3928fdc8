// What is known of a character's vertices. Their numbers count through all the model's levels.
#ifndef PULL_GLSL
#define PULL_GLSL

#include "common/outfit.glsl"
#include "common/packing.glsl"
#include "common/view.glsl"

layout(binding = 2) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 3) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = 4) readonly buffer Attributes { VertexAttributes attributes[]; };
layout(binding = 5) readonly buffer Details { VertexDetails details[]; };
layout(binding = 6) readonly buffer SkinnedTangents { uint skinned_tangents[]; };
layout(binding = 7) readonly buffer Recalls { Recall recalls[]; };
layout(binding = 8) readonly buffer TransformsBefore { CharacterTransform transforms_before[]; };

// Linear RGBA. `tint` is the character's.
vec4 color_of(uint vertex, uint dress, vec3 tint) {
    vec4 color = unpackUnorm4x8(attributes[vertex].color);
    color.rgb *= color.rgb;
    if (PAINTED) return color;
    if (has_outfit(dress)) color.rgb *= material_tint(dress, details[vertex].owner);
    return vec4(color.rgb * mix(vec3(1.0), tint, unpackUnorm4x8(attributes[vertex].surface).z), color.a);
}

vec4 uvs_of(uint vertex) {
    return vec4(TEXTURED || MAPPED ? attributes[vertex].uv : vec2(0.0), MAPPED ? details[vertex].second_uv : vec2(0.0));
}

vec3 glow_of(uint vertex) {
    return GLOWS ? unpack_light(details[vertex].glow) * details[vertex].glow_scale : vec3(0.0);
}

bool is_hidden(uint vertex, uint dress) {
    return has_outfit(dress) && hides(dress, details[vertex].owner & 255u);
}

// This and the next are not of unit length.
vec3 world_normal(CharacterTransform transform, vec3 normal) {
    return rotate(transform.rotation, normal * (max3(transform.scale) / transform.scale));
}

vec3 world_tangent(CharacterTransform transform, vec3 tangent) {
    return rotate(transform.rotation, tangent * (transform.scale / max3(transform.scale)));
}

// In model space.
vec3 position_before(uint character, uint vertex) {
    return skinned_vertices[recalls[character].skinned_offset + vertex].position;
}

// A character that has only just appeared has stood still.
vec3 world_before(uint character, vec3 position, vec3 world) {
    return recalls[character].was_there != 0u ? world_from_model(transforms_before[character], position) : world;
}

#endif

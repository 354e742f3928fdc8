// Vertex pulling: reads a character's vertex attributes from storage buffers. A vertex's number counts through all
// LODs of all models.
#ifndef PULL_GLSL
#define PULL_GLSL

#include "common/outfit.glsl"
#include "common/packing.glsl"
#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = AUTO) readonly buffer Attributes { VertexAttributes attributes[]; };
layout(binding = AUTO) readonly buffer Details { VertexDetails details[]; };
layout(binding = AUTO) readonly buffer VertexMaterials { uint vertex_materials[]; };
layout(binding = AUTO) readonly buffer SkinnedTangents { uint skinned_tangents[]; };
layout(binding = AUTO) readonly buffer PreviousInstances { PreviousInstance previous_instances[]; };
layout(binding = AUTO) readonly buffer PreviousTransforms { CharacterTransform previous_transforms[]; };

// The vertex's `owner` if a mask chooses between its two tints pixel by pixel, and otherwise 0.
uint masked_owner(uint vertex, uint outfit) {
    return has_outfit(outfit) && (attributes[vertex].surface & SURFACE_TINT_MASK) != 0u ? details[vertex].owner : 0u;
}

// The outfit's tint for a vertex, unless a mask chooses it.
vec3 outfit_tint(uint vertex, uint outfit) {
    if (!has_outfit(outfit) || masked_owner(vertex, outfit) != 0u) return vec3(1.0);
    return material_tint(outfit, details[vertex].owner, float(details[vertex].owner >> 24) / 255.0);
}

// The vertex's colour in linear RGBA, with the tints of its outfit and of its character.
vec4 color_of(uint vertex, vec3 of_outfit, vec3 of_character) {
    vec4 color = unpackUnorm4x8(attributes[vertex].color);
    color.rgb *= color.rgb;
    if (PAINTED) return color;
    float tint_weight = unpackUnorm4x8(attributes[vertex].surface).z;
    return vec4(color.rgb * of_outfit * mix(vec3(1.0), of_character, tint_weight), color.a);
}

vec4 uvs_of(uint vertex) {
    return vec4(TEXTURED || MAPPED ? attributes[vertex].uv : vec2(0.0), MAPPED ? details[vertex].second_uv : vec2(0.0));
}

// A triangle has the material of its first vertex.
uint material_of(uint vertex) {
    return TEXTURED || MAPPED || MASKED ? vertex_materials[vertex] : NONE;
}

vec3 emission_of(uint vertex) {
    return EMISSIVE ? unpack_rgb9e5(details[vertex].glow) * details[vertex].glow_scale : vec3(0.0);
}

// What the vertex's skinned position is multiplied by, in this frame and in the previous.
vec3 resizing_of(uint vertex, uint outfit) {
    vec3 size = vec3(1.0);
    if (has_outfit(outfit) && (attributes[vertex].surface & SURFACE_RESIZED) != 0u) size = size_of_build(outfit);
    return size;
}

bool is_hidden(uint vertex, uint outfit) {
    return has_outfit(outfit) && hides(outfit, details[vertex].owner & 255u);
}

// Takes a normal from model space to the world. Neither this result nor `world_tangent`'s is of unit length.
vec3 world_normal(CharacterTransform transform, vec3 normal) {
    return rotate(transform.rotation, normal * (max3(transform.scale) / transform.scale));
}

vec3 world_tangent(CharacterTransform transform, vec3 tangent) {
    return rotate(transform.rotation, tangent * (transform.scale / max3(transform.scale)));
}

// The skinned vertex's position in the previous frame, in model space.
vec3 previous_position(uint character, uint vertex) {
    return skinned_vertices[previous_instances[character].skinned_offset + vertex].position;
}

// Takes such a position to the world. A character that has only just appeared is taken to have stood still, at `world`.
vec3 previous_world_position(uint character, vec3 position, vec3 world) {
    return previous_instances[character].was_there != 0u
        ? world_from_model(previous_transforms[character], position)
        : world;
}

#endif

#version 460
// One invocation shades one sample of the far tier into the G-buffer as `surface/character.frag` would have, if it is
// of this model and texture.

#include "common/material.glsl"
#include "far/corners.glsl"
#include "far/samples.glsl"

layout(constant_id = 0) const bool TEXTURED = false;

layout(push_constant) uniform Push { ResolveParams params; };
layout(binding = 2) readonly buffer Samples { uvec2 samples[]; };
layout(binding = 3) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 4) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 5) readonly buffer SkinnedOffsets { uint skinned_offsets[]; };
layout(binding = 6) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = 7) readonly buffer Attributes { VertexAttributes attributes[]; };
layout(binding = 8) readonly buffer FarTriangles { FarTriangle far_triangles[]; };
layout(binding = 9) uniform sampler2D base_color;

layout(location = 0) out vec4 albedo;
layout(location = 1) out uint surface;

// Perspective-correct barycentric coordinates, from those on screen in any scale.
vec3 correct(vec3 weights, mat3 corners) {
    weights *= vec3(corners[0].z, corners[1].z, corners[2].z);
    float sum = weights.x + weights.y + weights.z;
    return sum == 0.0 ? vec3(1.0 / 3.0) : weights / sum;
}

vec3 texture_color(uvec3 vertices, mat3 corners, vec2 pixel, vec3 weights) {
    mat3x2 uvs = mat3x2(attributes[vertices.x].uv, attributes[vertices.y].uv, attributes[vertices.z].uv);
    vec2 uv = uvs * weights;
    vec2 right = uvs * correct(edges_at(corners, pixel + vec2(1.0, 0.0)), corners);
    vec2 below = uvs * correct(edges_at(corners, pixel + vec2(0.0, 1.0)), corners);
    return textureGrad(base_color, uv, right - uv, below - uv).rgb;
}

void shade(uint character, uvec3 vertices, vec2 pixel) {
    CharacterTransform transform = transforms[character];
    mat4x3 matrix = view_from_model(transform);
    uvec3 skinned = skinned_offsets[character] + vertices;
    mat3 in_view, corners;
    for (int i = 0; i < 3; i++) {
        in_view[i] = matrix * vec4(skinned_vertices[skinned[i]].position, 1.0);
        corners[i] = camera_corner(in_view[i]);
    }
    vec3 edges = edges_at(corners, pixel);
    float side = edges.x + edges.y + edges.z < 0.0 ? -1.0 : 1.0;
    // A corner may round another way here than in the rasteriser.
    vec3 weights = correct(max(side * edges, 0.0), corners);

    vec3 tint = unpack_tint(looks[character].tint), color = vec3(0.0);
    vec2 factors = vec2(0.0);
    uint flags;
    for (int i = 0; i < 3; i++) {
        VertexAttributes corner = VertexAttributes(vec2(0.0), attributes[vertices[i]].color, attributes[vertices[i]].surface);
        color += weights[i] * tinted_color(corner, tint).rgb;
        factors += weights[i] * unpackUnorm4x8(corner.surface).xy;
        flags = corner.surface;
    }
    // View space is left-handed.
    vec3 normal = world_from_view(cross(safe_normalize(in_view[2] - in_view[0]), in_view[1] - in_view[0]));
    if ((flags & SURFACE_FLAT) == 0u) {
        normal = vec3(0.0);
        for (int i = 0; i < 3; i++) normal += weights[i] * unpack_normal(skinned_vertices[skinned[i]].normal);
        normal = rotate(transform.rotation, normal * (max3(transform.scale) / transform.scale));
    }
    if (TEXTURED) color *= texture_color(vertices, corners, pixel, weights);
    albedo = vec4(color, factors.x);
    surface = pack_surface(side * normal, factors.y, (flags & SURFACE_UNLIT) != 0u ? KIND_UNLIT : KIND_CHARACTER);
}

// Returns whether the pixel is this draw's.
bool resolve(uvec2 pixel) {
    uvec2 packed = samples[pixel_index(pixel)];
    uint character = sample_character(packed);
    if (packed.y == 0u || looks[character].model != params.model) return false;
    FarTriangle triangle = far_triangles[sample_triangle(packed.x)];
    if (triangle.first >> FAR_TEXTURE_SHIFT != params.texture_number) return false;
    ivec3 offsets = ivec3(0, int(triangle.others << 16) >> 16, int(triangle.others) >> 16);
    gl_FragDepth = sample_depth(packed.y);
    shade(character, (triangle.first & (1u << FAR_TEXTURE_SHIFT) - 1u) + uvec3(offsets), vec2(pixel));
    return true;
}

void main() {
    // Helper invocations can lie past the edge.
    if (!resolve(uvec2(min(gl_FragCoord.xy, view.size_px - 0.5)))) discard;
}

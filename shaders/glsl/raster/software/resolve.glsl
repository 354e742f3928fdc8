// Resolves the visibility buffer. One invocation fetches one pixel's triangle, interpolates its attributes, and writes
// the G-buffer as `raster/hardware/character.glsl` would have. One draw resolves all models. Without descriptor
// indexing there is one more for each set of textures, and each discards the others' pixels.

#include "raster/software/corners.glsl"
#include "raster/software/visibility_buffer.glsl"
#include "raster/hardware/pull.glsl"
#include "raster/gbuffer/write.glsl"
#define NO_DERIVATIVES
#include "raster/hardware/material.glsl"

layout(push_constant) uniform Push { ResolveParams params; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer VisibilityBuffer { uvec2 visibility_buffer[]; };
layout(binding = AUTO) readonly buffer SkinnedOffsets { uint skinned_offsets[]; };
layout(binding = AUTO) readonly buffer SoftwareTriangles { SoftwareTriangle software_triangles[]; };

// Perspective-correct barycentric coordinates, from those on screen in any scale.
vec3 perspective_correct(vec3 weights, mat3 corners) {
    weights *= vec3(corners[0].z, corners[1].z, corners[2].z) * view.lens.x + view.lens.y;
    float sum = weights.x + weights.y + weights.z;
    return sum == 0.0 ? vec3(1.0 / 3.0) : weights / sum;
}

// Interpolates the colours and the factors.
void add_attributes(inout MaterialInputs point, uint outfit, uvec3 vertices, vec3 weights, out uint flags) {
    vec3 tint = character_tint(point.character);
    vec3 of_outfit = vec3(1.0);
    point.mask_owner = masked_owner(vertices.x, outfit);
    for (int i = 0; i < 3; i++) {
        flags = attributes[vertices[i]].surface;
        // Most triangles are of one material, and looking its tint up is a chain of reads.
        if (has_outfit(outfit) && (i == 0 || details[vertices[i]].owner != details[vertices[max(i - 1, 0)]].owner)) {
            of_outfit = outfit_tint(vertices[i], outfit);
        }
        point.color += weights[i] * color_of(vertices[i], of_outfit, tint);
        point.metallic_roughness += weights[i] * unpackUnorm4x8(flags).xy;
        if (EMISSIVE) point.emission += weights[i] * emission_of(vertices[i]);
    }
    point.unlit = (flags & SURFACE_UNLIT) != 0u;
}

// Interpolates the normal and the tangent, and takes them to the world.
void add_directions(inout MaterialInputs point, CharacterTransform transform, uvec3 skinned, vec3 weights,
    bool has_tangents) {
    vec3 normal = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        normal += weights[i] * unpack_normal(skinned_vertices[skinned[i]].normal);
        if (has_tangents) point.tangent += weights[i] * unpack_tangent(skinned_tangents[skinned[i]]);
    }
    point.normal = world_normal(transform, normal);
    point.tangent.xyz = world_tangent(transform, point.tangent.xyz);
}

void shade(uint character, uint outfit, uvec3 vertices, uint material, vec2 pixel) {
    CharacterTransform transform = transforms[character];
    vec3 size = resizing_of(vertices.x, outfit);
    transform.scale *= size;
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
    vec3 here = perspective_correct(max(side * edges, 0.0), corners);
    // The pixel's barycentric coordinates, then their derivatives along the screen's x and y.
    mat3 weights = mat3(here, perspective_correct(edges_at(corners, pixel + vec2(1.0, 0.0)), corners) - here,
                        perspective_correct(edges_at(corners, pixel + vec2(0.0, 1.0)), corners) - here);
    mat3 world = mat3(view.right, view.up, view.forward) * (in_view * weights);

    // View space is left-handed.
    vec3 face = world_from_view(cross(safe_normalize(in_view[2] - in_view[0]), in_view[1] - in_view[0]));
    MaterialInputs point = MaterialInputs(vec4(0.0), vec2(0.0), false, vec3(0.0), face, vec4(0.0), side, mat3x4(0.0),
                                          mat2x3(world[1], world[2]), character, 0u);
    uint flags;
    add_attributes(point, outfit, vertices, here, flags);
    if (material != NONE) point.uvs = mat3x4(uvs_of(vertices.x), uvs_of(vertices.y), uvs_of(vertices.z)) * weights;
    bool has_tangents = TANGENTS && has_map(material, MAP_NORMAL);
    if ((flags & SURFACE_FLAT) == 0u) add_directions(point, transform, skinned, here, has_tangents);

    vec3 previous = vec3(0.0);
    if (MOTION) {
        for (int i = 0; i < 3; i++) previous += here[i] * previous_position(character, vertices[i]);
        previous = previous_world_position(character, size * previous, world[0]);
    }
    float unused;
    write_gbuffer(surface_at(material, point, unused), character, world[0], previous);
}

// Shades the pixel and returns true, unless it belongs to another draw or is empty.
bool resolve(uvec2 pixel) {
    uvec2 packed = visibility_buffer[pixel_index(pixel)];
    if (packed.y == 0u) return false;
    uint character = visibility_character(packed);
    ModelInfo model = models[headers[character].model];
    uint outfit = outfit_of(character);
    uint first_triangle = hides_any_part(outfit) ? model.first_parted_triangle : model.first_software_triangle;
    SoftwareTriangle triangle = software_triangles[first_triangle + visibility_triangle(packed.x)];
    uint texture_set = triangle.first >> SOFTWARE_TEXTURE_SHIFT;
    if (params.resolve != NONE && resolve_of(model, texture_set) != params.resolve) return false;
    uint first = model.first_vertex + (triangle.first & (1u << SOFTWARE_TEXTURE_SHIFT) - 1u);
    ivec3 offsets = ivec3(0, int(triangle.others << 16) >> 16, int(triangle.others) >> 16);
    gl_FragDepth = visibility_depth(packed.y);
    uint material = (TEXTURED || MAPPED) && texture_set != 0u ? material_of(first) : NONE;
    shade(character, outfit, first + uvec3(offsets), material, vec2(pixel));
    return true;
}

void main() {
    // Helper invocations can lie past the edge.
    if (!resolve(uvec2(min(gl_FragCoord.xy, view.size_px - 0.5)))) discard;
}

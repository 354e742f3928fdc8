// One invocation rasterises a few triangles of one far character. A workgroup takes the same triangles of different
// characters, so indices and colours are uniform. The includer defines `may_win` and `write_sample`.

#include "common/material.glsl"
#include "common/model_dispatch.glsl"
#include "far/samples.glsl"

layout(binding = 1) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 3) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 4) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = 5) readonly buffer Attributes { VertexAttributes attributes[]; };
layout(binding = 6) readonly buffer FarTriangles { uint far_triangles[]; };

// Whether a sample with this top word can still be the nearest at the pixel.
bool may_win(uint pixel, uint top);
void write_sample(uint pixel, uvec2 packed);

struct Character {
    mat4x3 view_from_model;
    mat3 world_from_normal;
    vec3 tint;
    uint skinned_offset;
};

Character load_character(Instance instance) {
    CharacterTransform transform = transforms[instance.character];
    Character character;
    for (int i = 0; i < 3; i++) {
        vec3 axis = rotate(transform.rotation, mat3(1.0)[i]);
        character.view_from_model[i] = view_from_world(axis * transform.scale[i]);
        character.world_from_normal[i] = axis * (max3(transform.scale) / transform.scale[i]);
    }
    character.view_from_model[3] = view_from_world(transform.position - view.eye);
    character.tint = unpack_tint(looks[instance.character].tint);
    character.skinned_offset = instance.skinned_offset;
    return character;
}

// Pixel coordinates with centres at whole numbers, and depth. Corners are rounded as a rasteriser's are, which makes
// the edge tests of small triangles exact, so that neighbours leave no cracks.
vec3 project(Character character, vec3 position) {
    vec3 p = character.view_from_model * vec4(position, 1.0);
    float inverse_depth = 1.0 / p.z;
    return vec3(roundEven(pixel_from_slope(p.xy * inverse_depth) * 256.0) / 256.0 - 0.5, view.near_m * inverse_depth);
}

float edge(vec2 a, vec2 b) {
    return a.y * b.x - a.x * b.y;
}

struct Shading {
    mat3 colors;
    mat3 normals;
    uint material;
};

Shading shade(Character character, uvec3 vertices, mat3 positions, bool back) {
    Shading shading;
    vec2 surface = vec2(0.0);
    vec3 face = safe_normalize(cross(positions[1] - positions[0], positions[2] - positions[0]));
    for (int i = 0; i < 3; i++) {
        VertexAttributes corner = attributes[vertices[i]];
        vec3 normal = unpack_normal(skinned_vertices[character.skinned_offset + vertices[i]].normal);
        if ((corner.surface & SURFACE_FLAT) != 0u) normal = face;
        shading.normals[i] = character.world_from_normal * (back ? -normal : normal);
        shading.colors[i] = tinted_color(corner, character.tint).rgb;
        surface += unpackUnorm4x8(corner.surface).xy / 3.0;
    }
    shading.material = pack_sample_material(surface, (attributes[vertices.x].surface & SURFACE_UNLIT) != 0u);
    return shading;
}

void draw_triangle(Character character, uint first_vertex, uint triangle) {
    uvec3 vertices = first_vertex + (uvec3(triangle) >> uvec3(0u, 1u, 2u) * FAR_INDEX_BITS & (1u << FAR_INDEX_BITS) - 1u);
    mat3 positions;
    for (int i = 0; i < 3; i++) positions[i] = skinned_vertices[character.skinned_offset + vertices[i]].position;
    vec3 a = project(character, positions[0]), b = project(character, positions[1]), c = project(character, positions[2]);

    float area = edge(b.xy - a.xy, c.xy - a.xy);
    vec2 low = max(ceil(min(a.xy, min(b.xy, c.xy))), 0.0);
    vec2 high = min(floor(max(a.xy, max(b.xy, c.xy))), view.size_px - 1.0);
    bool double_sided = (triangle & FAR_DOUBLE_SIDED) != 0u, facing = area > 0.0 || (area < 0.0 && double_sided);
    if (!facing || any(greaterThan(low, high))) return;

    Shading shading = shade(character, vertices, positions, area < 0.0);
    float inverse_area = 1.0 / area;
    for (vec2 p = low; p.y <= high.y; p = p.x < high.x ? vec2(p.x + 1.0, p.y) : vec2(low.x, p.y + 1.0)) {
        vec3 weights = vec3(edge(b.xy - p, c.xy - p), edge(c.xy - p, a.xy - p), edge(a.xy - p, b.xy - p)) * inverse_area;
        if (any(lessThan(weights, vec3(0.0)))) continue;
        uint pixel = uint(p.y) * uint(view.size_px.x) + uint(p.x);
        uint top = pack_sample_depth(dot(weights, vec3(a.z, b.z, c.z))) | shading.material;
        if (may_win(pixel, top)) {
            write_sample(pixel, uvec2(pack_sample_shading(shading.colors * weights, shading.normals * weights), top));
        }
    }
}

void main() {
    uint level, group;
    FIND_LEVEL(level, group, far_groups_end);
    uint triangles = levels[level].far_triangle_count, runs = div_ceil(triangles, FAR_TRIANGLES_PER_INVOCATION);
    uint index = group / runs * GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= work[level].far_count) return;
    Character character = load_character(instances[work[level].first_instance[LIST_FAR] + index]);
    uint first = group % runs * FAR_TRIANGLES_PER_INVOCATION;
    for (uint t = first; t < min(first + FAR_TRIANGLES_PER_INVOCATION, triangles); t++) {
        draw_triangle(character, levels[level].first_vertex, far_triangles[levels[level].first_far_triangle + t]);
    }
}

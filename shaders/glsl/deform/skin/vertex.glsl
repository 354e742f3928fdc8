// One invocation morphs and then skins one vertex of one pose, or a few of a per-part LOD, into model space. The
// includer defines `SKINNING` as its method. CPU reference: animation/pose.rs.

#include "spec_constants.glsl"
#include "common/lod_dispatch.glsl"
#include "common/packing.glsl"
#include "deform/skin/runs.glsl"

layout(push_constant) uniform Push { DeformParams params; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Jobs { PoseJob jobs[]; };
layout(binding = AUTO) readonly buffer RestVertices { RestVertex rest_vertices[]; };
layout(binding = AUTO) readonly buffer Extras { VertexExtras extras[]; };
layout(binding = AUTO) readonly buffer ExtraInfluences { uint extra_influences[]; };
layout(binding = AUTO) readonly buffer MorphDeltas { MorphDelta morph_deltas[]; };
layout(binding = AUTO) readonly buffer Palettes { vec4 palettes[]; };
layout(binding = AUTO) writeonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = AUTO) readonly buffer Details { VertexDetails details[]; };
layout(binding = AUTO) writeonly buffer SkinnedTangents { uint skinned_tangents[]; };

#include "deform/skin/palette.glsl"

// The includer defines these three, for linear blend skinning or for dual quaternions. The first starts a blend, the
// second accumulates one influence, and the third returns the blend of all that were added.
void clear_influences();
void add_influence(uint palette, uint influence);
mat3x4 blended_matrix();

uint morph_groups_in_play(uint lod, uint palette) {
    uvec2 halves = uvec2(palettes[palette + lods[lod].morph_offset + div_ceil(lods[lod].morph_count, 4u)].xy);
    return halves.x | halves.y << 16;
}

// Whether anyone in the pose shows the vertex's part. A part's vertices lie together, so whole subgroups skip it.
bool is_worn(uint lod, uint palette, uint vertex) {
    uint part = details[vertex].owner & 255u;
    return (uint(palettes[palette + lods[lod].unworn_offset + part / 64u][part / 16u % 4u]) >> part % 16u & 1u) == 0u;
}

// `in_lod` is the vertex's index within its LOD.
void skin(uint lod, uint pose, uint palette, uint in_lod) {
    uint vertex = lods[lod].first_vertex + in_lod;
    ModelInfo model = models[lods[lod].model];
    bool has_tangent = TANGENTS && model.has_tangents != 0u;
    uint skinned = work[lod].first_skinned + pose * lods[lod].vertex_count + in_lod;

    RestVertex rest = rest_vertices[lods[lod].first_source + in_lod];
    vec3 position = rest.position;
    vec3 normal = unpack_normal(rest.normal);
    vec4 tangent = has_tangent ? unpack_tangent(details[vertex].tangent) : vec4(0.0);
    clear_influences();
    // The cost follows the influences that are used.
    add_influence(palette, rest.influences.x);
    if (rest.influences.y != 0u) add_influence(palette, rest.influences.y);
    if (rest.influences.z != 0u) add_influence(palette, rest.influences.z);
    if (rest.influences.w != 0u) add_influence(palette, rest.influences.w);
    if (model.first_extras != NONE) {
        uint row = model.first_extras + vertex - model.first_vertex;
        VertexExtras from = extras[row];
        VertexExtras to = extras[row + 1u];
        for (uint i = from.first_influence; i < to.first_influence; i++) {
            add_influence(palette, extra_influences[model.first_extra_influence + i]);
        }
        uint end = to.first_morph;
        if (from.morph_groups == 0u || (from.morph_groups & morph_groups_in_play(lod, palette)) == 0u) end = 0u;
        for (uint i = model.first_morph_delta + from.first_morph; i < model.first_morph_delta + end; i++) {
            uint morph = morph_deltas[i].normal_z_and_morph >> 16;
            float weight = palettes[palette + lods[lod].morph_offset + morph / 4u][morph % 4u];
            if (weight == 0.0) continue;
            MorphDelta delta = morph_deltas[i];
            position += weight * vec3(delta.position[0], delta.position[1], delta.position[2]);
            normal += weight * NORMAL_REACH * vec3(unpackSnorm2x16(delta.normal_xy), unpackSnorm2x16(delta.normal_z_and_morph).x);
            if (TANGENTS) tangent.xyz += weight * TANGENT_REACH * unpack_snorm10(delta.tangent);
        }
    }
    mat3x4 model_from_bind = blended_matrix();
    normal = transform_normal(model_from_bind, normal);
    skinned_vertices[skinned] =
        SkinnedVertex(vec4(position, 1.0) * model_from_bind, packSnorm2x16(encode_direction(normal)));
    if (has_tangent) {
        tangent = vec4(
            tangent.xyz * mat3(model_from_bind), determinant(mat3(model_from_bind)) < 0.0 ? -tangent.w : tangent.w);
        skinned_tangents[skinned] = tangent.w == 0.0 ? 0u : pack_tangent(tangent);
    }
}

void main() {
    uint lod, group;
    FIND_LOD(lod, group, deform_groups_end[DEFORM_SKIN + SKINNING]);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    uint part_count = lods[lod].part_count;
    uint invocations = skinning_invocations(lods[lod].vertex_count, part_count);
    uint job = index / invocations;
    if (job >= work[lod].due_job_count) return;
    uint pose = jobs[work[lod].first_due_job + job].pose;
    uint palette = work[lod].first_palette + pose * lods[lod].palette_size;
    uint in_lod = index - job * invocations;
    do {
        if (part_count == 0u || is_worn(lod, palette, lods[lod].first_vertex + in_lod)) skin(lod, pose, palette, in_lod);
        in_lod += invocations;
    } while (part_count != 0u && in_lod < lods[lod].vertex_count);
}

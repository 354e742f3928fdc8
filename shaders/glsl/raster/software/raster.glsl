// The software rasteriser: a compute kernel for triangles of about a pixel, which a hardware rasteriser draws
// inefficiently.
//
// One invocation rasterises one run of one character's triangles. A workgroup takes the same run of different
// characters, so the steps are uniform and the triangles are of like size.

#include "common/lod_dispatch.glsl"
#include "common/outfit.glsl"
#include "raster/software/corners.glsl"

layout(push_constant) uniform Push { SoftwareParams params; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Instances { Instance instances[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = AUTO) readonly buffer SoftwareSteps { SoftwareStep software_steps[]; };

// The model that this workgroup draws.
ModelInfo drawn_model;

// The bounds of the fragments that this invocation has written.
uvec2 written_low = uvec2(~0u);
uvec2 written_high = uvec2(0u);

// The head of a loop over the tiles of this side that those bounds touch.
#define FOR_EACH_WRITTEN_TILE(tile, side) \
    for (uvec2 low_ = written_low / side, high_ = written_high / side, tile = low_; tile.y <= high_.y; \
        tile = tile.x < high_.x ? uvec2(tile.x + 1u, tile.y) : uvec2(low_.x, tile.y + 1u))

// The includer defines these four functions, for the camera or for a shadow view.
vec2 target_size();
mat4x3 target_from_model(CharacterTransform transform);
vec3 corner_of(vec3 transformed);
void write_fragment(uvec2 at, float depth, uint character, uint action);

void draw_triangle(mat3 corners, uint character, uint action) {
    vec2 a = corners[0].xy;
    vec2 b = corners[1].xy;
    vec2 c = corners[2].xy;
    vec2 low = max(ceil(min(a, min(b, c))), 0.0);
    vec2 high = min(floor(max(a, max(b, c))), target_size() - 1.0);
    float area = edge(b - a, c - a);
    bool facing =
        (area > 0.0 && (action & SOFTWARE_DRAW_CCW) != 0u) || (area < 0.0 && (action & SOFTWARE_DRAW_CW) != 0u);
    if (!facing || !all(lessThanEqual(low, high))) return;

    // Selection sends no triangle this large. Should one come all the same, it must not stall the device.
    high = min(high, low + SOFTWARE_MAX_BOX_PX);
    float inverse_area = 1.0 / area;
    for (vec2 p = low; p.y <= high.y; p = p.x < high.x ? vec2(p.x + 1.0, p.y) : vec2(low.x, p.y + 1.0)) {
        vec3 weights = edges_at(corners, p) * inverse_area;
        if (max3(-weights) > 0.0) continue;
        float depth = corners[0].z + dot(weights.yz, vec2(corners[1].z, corners[2].z) - corners[0].z);
        uvec2 at = uvec2(ivec2(p));
        write_fragment(at, depth, character, action);
        written_low = min(written_low, at);
        written_high = max(written_high, at);
    }
}

void rasterise() {
    uint lod, group;
    FIND_LOD(lod, group, software_groups_end[params.set]);
    uint step_count = lods[lod].software_step_count;
    uint runs = div_ceil(step_count, SOFTWARE_RUN);
    uint first = group % runs * SOFTWARE_RUN;
    uint index = group / runs * GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= work[lod].software_count[params.set]) return;
    Instance instance = instances[work[lod].software_first[params.set] + index];
    drawn_model = models[lods[lod].model];
    uint first_skinned = instance.skinned_offset + drawn_model.first_vertex;
    mat4x3 matrix = target_from_model(transforms[instance.character]);
    uint outfit = outfit_of(instance.character);

    vec3 a = vec3(0.0);
    vec3 b = a;
    vec3 c = a;
    for (uint s = first; s < min(first + SOFTWARE_RUN, step_count); s++) {
        SoftwareStep step = software_steps[lods[lod].first_software_step + s];
        uint vertex = step.vertex & (1u << SOFTWARE_PART_SHIFT) - 1u;
        vec3 corner = corner_of(matrix * vec4(skinned_vertices[first_skinned + vertex].position, 1.0));
        uint replaced = step.action >> SOFTWARE_CORNER_SHIFT & 3u;
        a = replaced == 0u ? corner : a;
        b = replaced == 1u ? corner : b;
        c = replaced == 2u ? corner : c;
        if (!hides(outfit, step.vertex >> SOFTWARE_PART_SHIFT)) {
            draw_triangle(mat3(a, b, c), instance.character, step.action);
        }
    }
}

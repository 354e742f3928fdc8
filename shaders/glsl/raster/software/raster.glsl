// The software rasteriser: a compute kernel for triangles of about a pixel, which a hardware rasteriser draws
// inefficiently.
//
// One invocation rasterises one run of one character's triangles. A workgroup takes the same run of different
// characters, so the steps are uniform and the triangles are of like size. At a per-part LOD each character goes through
// only the parts that it shows, so no lane idles for a part that its neighbour wears.

#include "common/append.glsl"
#include "common/lod_dispatch.glsl"
#include "common/outfit.glsl"
#include "raster/software/corners.glsl"
#include "raster/software/micromap.glsl"
#include "raster/software/runs.glsl"

layout(push_constant) uniform Push { SoftwareParams params; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Instances { Instance instances[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = AUTO) readonly buffer SoftwareSteps { SoftwareStep software_steps[]; };
layout(binding = AUTO) readonly buffer SoftwareParts { SoftwarePart software_parts[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

#include "common/triangle_count.glsl"

// The LOD and the model that this workgroup draws.
uint drawn_lod;
ModelInfo drawn_model;
// This invocation's character, where its vertices are, and the three corners that it holds.
uint drawn_character;
uint first_skinned;
mat4x3 drawn_matrix;
vec3 a = vec3(0.0);
vec3 b = vec3(0.0);
vec3 c = vec3(0.0);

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

// Draws the triangle of the corners that are held after step number `step` of the LOD.
void draw_triangle(uint step, uint action) {
    vec2 low = max(ceil(min(a.xy, min(b.xy, c.xy))), 0.0);
    vec2 high = min(floor(max(a.xy, max(b.xy, c.xy))), target_size() - 1.0);
    float area = edge(b.xy - a.xy, c.xy - a.xy);
    bool facing =
        (area > 0.0 && (action & SOFTWARE_DRAW_CCW) != 0u) || (area < 0.0 && (action & SOFTWARE_DRAW_CW) != 0u);
    if (!facing || !all(lessThanEqual(low, high))) return;
    // Selection sends no triangle this large. Should one come all the same, it must not stall the device.
    high = min(high, low + SOFTWARE_MAX_BOX_PX);
    float inverse_area = 1.0 / area;
    bool has_holes = MASKED && (action & SOFTWARE_CUT_OUT) != 0u;
    for (vec2 p = low; p.y <= high.y; p = p.x < high.x ? vec2(p.x + 1.0, p.y) : vec2(low.x, p.y + 1.0)) {
        vec3 weights = edges_at(mat3(a, b, c), p) * inverse_area;
        if (max3(-weights) > 0.0) continue;
        if (has_holes && is_cut_away(lods[drawn_lod].first_micromap, step, weights.yz)) continue;
        uvec2 at = uvec2(ivec2(p));
        write_fragment(at, a.z + dot(weights.yz, vec2(b.z, c.z) - a.z), drawn_character, action);
        written_low = min(written_low, at);
        written_high = max(written_high, at);
    }
}

// Loads the vertex of one of the LOD's steps into its corner, and returns the step's action.
uint load_corner(uint number) {
    SoftwareStep step = software_steps[lods[drawn_lod].first_software_step + number];
    uint vertex = step.vertex & (1u << SOFTWARE_AGES_SHIFT) - 1u;
    vec3 corner = corner_of(drawn_matrix * vec4(skinned_vertices[first_skinned + vertex].position, 1.0));
    uint replaced = step.action >> SOFTWARE_CORNER_SHIFT & 3u;
    a = replaced == 0u ? corner : a;
    b = replaced == 1u ? corner : b;
    c = replaced == 2u ? corner : c;
    return step.action;
}

// Goes through the parts that one character shows.
struct PartCursor {
    uint outfit;
    // The parts that are still to come, of the 32 from `first_part`.
    uint shown;
    uint first_part;
    // The steps that are left of the current part.
    uint step;
    uint end;
};

uint shown_parts(uint outfit, uint first_part) {
    uint left = lods[drawn_lod].part_count - first_part;
    return ~hidden_parts(outfit, first_part / 32u) & (left < 32u ? (1u << left) - 1u : ~0u);
}

// Moves on until the cursor is at a step, after `skipped` more of them. Returns false if there are not that many.
bool advance(inout PartCursor cursor, uint skipped) {
    cursor.step += skipped;
    while (cursor.step >= cursor.end) {
        if (cursor.shown == 0u) {
            cursor.first_part += 32u;
            if (cursor.first_part >= lods[drawn_lod].part_count) return false;
            cursor.shown = shown_parts(cursor.outfit, cursor.first_part);
            continue;
        }
        uint number = cursor.first_part + uint(findLSB(cursor.shown));
        SoftwarePart part = software_parts[lods[drawn_lod].first_software_part + number];
        cursor.shown &= cursor.shown - 1u;
        cursor.step += part.first_step - cursor.end;
        cursor.end = part.first_step + part.step_count;
    }
    return true;
}

// Draws a run of a per-part LOD from the cursor on, and returns its number of triangles.
uint draw_parts(PartCursor cursor) {
    uint ages = software_steps[lods[drawn_lod].first_software_step + cursor.step].vertex >> SOFTWARE_AGES_SHIFT;
    for (; ages != 0u; ages >>= 4) load_corner(cursor.step - ages % 16u);
    uint triangles = 0u;
    uint left = SOFTWARE_PARTED_RUN;
    do {
        uint action = load_corner(cursor.step);
        draw_triangle(cursor.step, action);
        triangles += uint((action & (SOFTWARE_DRAW_CCW | SOFTWARE_DRAW_CW)) != 0u);
    } while (--left > 0u && advance(cursor, 1u));
    return triangles;
}

// Adds up to 127 triangles from each invocation that runs it, with one atomic for all.
void count_for_subgroup(uint triangles) {
    uint sum = 0u;
    for (uint bit = 0u; bit < 7u; bit++) sum += subgroupBallotBitCount(subgroupBallot((triangles >> bit & 1u) != 0u)) << bit;
    if (subgroupElect()) count_triangles(1u, sum);
}

void rasterise() {
    uint group;
    FIND_LOD(drawn_lod, group, software_groups_end[params.set]);
    uint runs = software_runs(lods[drawn_lod].software_step_count, lods[drawn_lod].part_count);
    uint index = group / runs * GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= work[drawn_lod].software_count[params.set]) return;
    Instance instance = instances[work[drawn_lod].software_first[params.set] + index];
    bool is_parted = OUTFITS && lods[drawn_lod].part_count != 0u;
    PartCursor cursor;
    if (is_parted) {
        uint outfit = outfit_of(instance.character);
        cursor = PartCursor(outfit, shown_parts(outfit, 0u), 0u, 0u, 0u);
        if (!advance(cursor, group % runs * SOFTWARE_PARTED_RUN)) return;
    }
    drawn_model = models[lods[drawn_lod].model];
    drawn_character = instance.character;
    first_skinned = instance.skinned_offset + drawn_model.first_vertex;
    CharacterTransform transform = transforms[instance.character];
    if (is_parted && lods[drawn_lod].is_resized != 0u) transform.scale *= size_of_build(cursor.outfit);
    drawn_matrix = target_from_model(transform);
    if (is_parted) {
        uint triangles = draw_parts(cursor);
        // Without 64-bit atomics, the second pass draws the same triangles again.
        if (params.argument != 0u) count_for_subgroup(triangles);
    } else {
        uint first = group % runs * SOFTWARE_RUN;
        uint end = min(first + SOFTWARE_RUN, lods[drawn_lod].software_step_count);
        for (uint step = first; step < end; step++) draw_triangle(step, load_corner(step));
    }
}

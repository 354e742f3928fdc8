// The steps of the software rasteriser: each loads one corner of a strip, and may draw a triangle.

#include "common/lod_dispatch.glsl"
#include "raster/software/corners.glsl"
#include "raster/software/micromap.glsl"

layout(push_constant) uniform Push { SoftwareParams params; };
layout(binding = AUTO) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = AUTO) readonly buffer SoftwareSteps { SoftwareStep software_steps[]; };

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
    float winding = MIRRORED ? -area : area;
    bool facing =
        (winding > 0.0 && (action & SOFTWARE_DRAW_CCW) != 0u) || (winding < 0.0 && (action & SOFTWARE_DRAW_CW) != 0u);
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

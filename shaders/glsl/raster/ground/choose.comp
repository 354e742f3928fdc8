#version 460
// Terrain LOD selection and frustum culling, over a quadtree of patches. One invocation lists one patch for the views
// that see it, if it is the coarsest patch that is fine enough. All views use the camera's LOD, so the terrain never
// shadows itself by mistake.

#include "common/dispatch.glsl"
#include "raster/ground/patch.glsl"
#include "visibility/select/casters.glsl"

// One draw for the camera, and then one for each shadow view.
layout(binding = AUTO) buffer Draws { DrawIndexedArgs draws[]; };
layout(binding = AUTO) writeonly buffer Chosen { uint chosen[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

// Normals are at the vertices, so a square may be no wider than this many errors.
const float WIDEST_SQUARE = 16.0;

// Returns the centre of a patch's bounding box, and half its size.
mat2x3 box_around(Patch node) {
    uvec2 end = min(node.corner + PATCH_SQUARES * node.stride, params.size - 1u);
    vec3 low = world_at(node.corner, node.low_m);
    vec3 high = world_at(end, node.high_m);
    return 0.5 * mat2x3(high + low, high - low);
}

bool is_fine_enough(Patch node) {
    mat2x3 box = box_around(node);
    float allowed_m = view.lod_error_px * w_at(length(max(abs(box[0]) - box[1], 0.0))) / view.focal_px;
    // Off the axis, perspective stretches by up to this.
    allowed_m /= 1.0 + view.lens.x * dot(view.corner, view.corner);
    return node.stride == 1u
        || max(node.error_m, float(node.stride) * params.spacing_m / (2.0 * WIDEST_SQUARE)) < allowed_m;
}

void main() {
    uint index = invocation_index();
    if (index >= params.patch_count || !is_fine_enough(patches[index])) return;
    for (uint ancestor = patches[index].parent; ancestor != NONE; ancestor = patches[ancestor].parent) {
        if (is_fine_enough(patches[ancestor])) return;
    }
    mat2x3 box = box_around(patches[index]);
    vec3 center = view_from_world(box[0]);
    float radius = length(box[1]);
    bool is_in_view = is_in_frustum(center, radius);
    uint lists = uint(is_in_view) | shadow_views_of(box[0], center, radius, CASTERS_OTHER) << 1;
    for (; lists != 0u; lists &= lists - 1u) {
        int list = findLSB(lists);
        chosen[draws[list].first_instance + atomicAdd(draws[list].instance_count, 1u)] = index;
    }
    if (is_in_view) atomicAdd(totals.occluders, 1u);
}

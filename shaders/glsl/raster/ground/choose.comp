#version 460
// One invocation lists one patch of the terrain for the views that need it, if it is the coarsest that will do. All views
// get the camera's detail, so the terrain never shadows itself by mistake.

#include "common/dispatch.glsl"
#include "raster/ground/patch.glsl"
#include "visibility/select/bounds.glsl"

// For the camera, and then for each shadow view.
layout(binding = AUTO) buffer Draws { DrawIndexedArgs draws[]; };
layout(binding = AUTO) writeonly buffer Chosen { uint chosen[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

// Normals are at the vertices, so a square may be no wider than this many errors.
const float WIDEST_SQUARE = 16.0;

// Its centre, and half its size.
mat2x3 box_around(Patch own) {
    uvec2 end = min(own.corner + PATCH_SQUARES * own.stride, params.size - 1u);
    vec3 low = world_at(own.corner, own.low_m), high = world_at(end, own.high_m);
    return 0.5 * mat2x3(high + low, high - low);
}

bool will_do(Patch own) {
    mat2x3 box = box_around(own);
    float allowed_m = view.lod_error_px * w_at(length(max(abs(box[0]) - box[1], 0.0))) / view.focal_px;
    // Off the axis, perspective stretches by up to this.
    allowed_m /= 1.0 + view.lens.x * dot(view.corner, view.corner);
    return own.stride == 1u || max(own.error_m, float(own.stride) * params.spacing_m / (2.0 * WIDEST_SQUARE)) < allowed_m;
}

void main() {
    uint index = invocation_index();
    if (index >= params.patch_count || !will_do(patches[index])) return;
    for (uint above = patches[index].parent; above != NONE; above = patches[above].parent) {
        if (will_do(patches[above])) return;
    }
    mat2x3 box = box_around(patches[index]);
    uint views = views_of(box[0], length(box[1]));
    for (uint list = 0u; list <= view.shadow_view_count; list++) {
        uint bit = list == 0u ? VISIBLE_CAMERA : 1u << list - 1u;
        if ((views & bit) != 0u) chosen[draws[list].first_instance + atomicAdd(draws[list].instance_count, 1u)] = index;
    }
    if ((views & VISIBLE_CAMERA) != 0u) atomicAdd(totals.occluders, 1u);
}

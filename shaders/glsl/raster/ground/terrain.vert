#version 460
// One invocation places one vertex of a terrain patch, for a shadow view or for the camera. The outer ring of vertices
// is a skirt, which hides the cracks between patches of different LODs. At the terrain's rim it ends at y = 0.

#include "raster/ground/patch.glsl"

layout(binding = AUTO) readonly buffer Chosen { uint chosen[]; };
layout(binding = AUTO) readonly buffer Heights { float heights[]; };

layout(location = 0) out vec3 world;
layout(location = 1) out vec3 normal;

float height_at(uvec2 place) {
    return heights[place.y * params.size.x + place.x];
}

void main() {
    Patch node = patches[chosen[gl_InstanceIndex]];
    ivec2 unclamped = ivec2(gl_VertexIndex % int(PATCH_VERTICES), gl_VertexIndex / int(PATCH_VERTICES)) - 1;
    uvec2 last = params.size - 1u;
    uvec2 within = uvec2(clamp(unclamped, 0, int(PATCH_SQUARES)));
    uvec2 place = min(node.corner + within * node.stride, last);
    float height_m = height_at(place);
    if (unclamped != ivec2(within)) {
        bool at_rim = (unclamped.x != int(within.x) && place.x % last.x == 0u)
            || (unclamped.y != int(within.y) && place.y % last.y == 0u);
        float crack_m = node.parent == NONE ? 0.0 : 2.0 * patches[node.parent].error_m;
        height_m = at_rim ? 0.0 : height_m - crack_m - 0.25 * float(node.stride) * params.spacing_m;
    }
    uvec2 low = place - min(place, node.stride);
    uvec2 high = min(place + node.stride, last);
    vec2 fall = vec2(height_at(uvec2(low.x, place.y)) - height_at(uvec2(high.x, place.y)),
                     height_at(uvec2(place.x, low.y)) - height_at(uvec2(place.x, high.y)))
                         / (vec2(high - low) * params.spacing_m);
    normal = normalize(vec3(fall.x, 1.0, fall.y));
    world = world_at(place, height_m);
    gl_Position = params.shadow_view != NONE
        ? caster_position(params.shadow_view, world)
        : clip_from_view(view_from_world(world));
}

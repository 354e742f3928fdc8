// The terrain's patches.

#include "common/view.glsl"

layout(push_constant) uniform Push { TerrainParams params; };
layout(binding = AUTO) readonly buffer Patches { Patch patches[]; };

vec3 world_at(uvec2 place, float height_m) {
    vec2 level = params.origin + vec2(place) * params.spacing_m;
    return vec3(level.x, height_m - view.eye.y, level.y);
}

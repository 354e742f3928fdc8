// The terrain's patches.

#include "common/view.glsl"

layout(push_constant) uniform Push { TerrainParams params; };
layout(binding = AUTO) readonly buffer Patches { Patch patches[]; };

vec3 world_at(uvec2 place, float height_m) {
    vec2 on_ground = params.origin + vec2(place) * params.spacing_m;
    return vec3(on_ground.x, height_m - view.eye.y, on_ground.y);
}

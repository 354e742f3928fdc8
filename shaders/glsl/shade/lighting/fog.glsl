// Exponential height fog.
#ifndef FOG_GLSL
#define FOG_GLSL

#include "common/view.glsl"

// How much of a point the fog hides. The density is integrated from the ray's denser end, so that it cannot overflow.
float fog_opacity(vec3 world, float z) {
    vec3 path = is_orthographic() ? view.forward * z : world;
    float rise = abs(path.y) * view.fog_thinning;
    float lowest = min(world.y, world.y - path.y);
    float densest = exp(min(view.fog_log_density - lowest * view.fog_thinning, 20.0));
    return 1.0 - exp(-densest * length(path) * (rise < 1e-3 ? 1.0 : (1.0 - exp(-rise)) / rise));
}

#endif

// Writes the G-buffer. A shader's outputs cannot be specialised, so each that includes this is compiled twice, the
// second time with `FULL` defined.

#include "spec_constants.glsl"
#include "raster/gbuffer/format.glsl"
#include "common/view.glsl"

layout(location = 0) out vec4 albedo_target;
layout(location = 1) out uint surface_target;
#ifdef FULL
layout(location = 2) out vec2 motion_target;
layout(location = 3) out uvec2 extra_target;
#endif

// `world` is the surface's position, and `previous_world` is where it was in the previous frame.
void write_gbuffer(Surface surface, uint character, vec3 world, vec3 previous_world) {
    albedo_target = vec4(surface.base, surface.metallic);
    surface_target = pack_surface(surface);
#ifdef FULL
    motion_target = MOTION ? motion_vector(world, previous_world, 1.0) : vec2(0.0);
    extra_target = pack_extra(surface, character);
#endif
}

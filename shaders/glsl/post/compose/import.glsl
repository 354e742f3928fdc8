// Starts a pixel of the G-buffer with an application's depth. The pixel's kind stays background, and it gets a
// normal for particles to bounce off.

#include "spec_constants.glsl"
#include "raster/gbuffer/format.glsl"
#include "common/view.glsl"

layout(push_constant) uniform Push { ComposeParams params; };

layout(location = 0) out uint surface_target;

ivec2 host_pixel() {
    return ivec2(gl_FragCoord.xy) + ivec2(params.offset_px);
}

void import_depth(float depth) {
    // A cleared pixel is at the far plane, which cuts Throng's surfaces as it did the application's, unless it is
    // infinite.
    float divisor = depth * view.lens.x - params.depth_line.x;
    float z = divisor == 0.0 ? 0.0 : (params.depth_line.y - depth * view.lens.y) / divisor;
    vec3 point = world_from_view(point_at(gl_FragCoord.xy, z));
    vec3 normal = cross(safe_normalize(dFdy(point)), safe_normalize(dFdx(point)));
    if (divisor == 0.0) discard;
    surface_target = pack_surface(Surface(vec3(0.0), 0.0, normal, 1.0, vec3(0.0), 1.0, KIND_BACKGROUND));
    gl_FragDepth = clamp(depth_at(z), 0.0, 1.0);
}

#version 460
// One invocation puts one pixel of an application's depth into the G-buffer. It stays background, and gets a normal for
// particles to bounce off.

#include "common/gbuffer.glsl"
#include "common/view.glsl"

layout(push_constant) uniform Push { ComposeParams params; };
layout(binding = 1) uniform sampler2D host_depth;

layout(location = 0) out uint surface_target;

void main() {
    float depth = texelFetch(host_depth, ivec2(gl_FragCoord.xy), 0).r;
    float z = (params.depth_line.y - depth * view.lens.y) / (depth * view.lens.x - params.depth_line.x);
    // Depth falls towards the far plane if it is reversed. A cleared pixel is there, and hides nothing.
    bool is_reversed = params.depth_line.x * view.lens.y < params.depth_line.y * view.lens.x;
    bool is_empty = is_reversed ? depth <= 0.0 : depth >= 1.0;
    vec3 point = world_from_view(point_at(gl_FragCoord.xy, is_empty ? 0.0 : z));
    vec3 normal = cross(safe_normalize(dFdy(point)), safe_normalize(dFdx(point)));
    if (is_empty) discard;
    surface_target = pack_surface(Surface(vec3(0.0), 0.0, normal, 1.0, vec3(0.0), 1.0, KIND_BACKGROUND));
    gl_FragDepth = clamp(depth_at(z), 0.0, 1.0);
}

#version 460
// Six invocations cover the part of one light's map that is in use, at the far plane. A map that the step does
// not concern gets no area.

#include "common/view.glsl"

layout(push_constant) uniform Push { uint step; };
layout(binding = AUTO) readonly buffer Shadowed { ShadowedLights shadowed; };

// From a texel that is written to the one that is read.
layout(location = 0) flat out ivec2 to_source;

void main() {
    const vec2 CORNERS[6] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
    uint source = shadowed.first_view + uint(gl_VertexIndex) / 6u;
    uint target = source;
    bool is_covered = (omitted_from(source) == CASTERS_SCENERY) == (step == COVER_RESTORE);
    if (step == COVER_STORE) {
        is_covered = shadowed.stored_map != NONE;
        source = view.shadow_view_count - 1u;
        target = is_covered ? shadowed.first_view + shadowed.stored_map : source;
    }
    vec2 origin_px = view.shadow_views[target].origin_px;
    vec2 within = 0.5 + 0.5 * CORNERS[gl_VertexIndex % 6] * (is_covered ? view.shadow_views[source].extent : 0.0);
    vec2 texel = origin_px + within * view.shadow_views[target].size_px;
    gl_Position = vec4(2.0 * texel / view.shadow_views[target].page_px - 1.0, 0.0, 1.0);
    to_source = ivec2(view.shadow_views[source].origin_px - origin_px);
}

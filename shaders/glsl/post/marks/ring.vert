#version 460
// Six invocations cover the part of the picture in which one character's ring can lie.

#include "post/marks/quad.glsl"
#include "visibility/select/bounds.glsl"

// The middle in view space, and the radius.
layout(location = 0) flat out vec4 circle;
layout(location = 1) flat out vec4 ink;
layout(location = 2) flat out float width_px;
layout(location = 3) flat out uint owner;

// A ring's diameter, as a share of its character's longest side.
const float DEFAULT_SIZE = 0.5;

void main() {
    gl_Position = NOWHERE;
    MarkedInstance instance;
    if (!find_instance(instance)) return;
    MarkStyle style = styles[gl_InstanceIndex];
    Placement placement = placement_of(instance.character);
    float radius_m = 0.5 * (style.size_m == 0.0 ? DEFAULT_SIZE * placement.size_m : style.size_m);
    circle = vec4(view_from_world(placement.foot), radius_m);
    ink = vec4(style.color, opacity_of(uint(gl_InstanceIndex), placement));
    width_px = style.width_px;
    owner = instance.character;

    Footprint footprint = footprint_of(Box(placement.foot, mat3(radius_m)));
    float margin_px = 0.5 * width_px + 1.0;
    // A box that reaches behind the eye may cover anything.
    gl_Position = footprint.nearest <= 0.0
        ? corner_of(vec2(0.0), params.picture_size_px, 0.0)
        : corner_of(picture_from_gbuffer(footprint.low) - margin_px, picture_from_gbuffer(footprint.high) + margin_px, 0.0);
}

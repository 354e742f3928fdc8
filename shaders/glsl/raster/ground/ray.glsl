// Where a pixel's ray meets y = 0.

#include "common/view.glsl"

layout(push_constant) uniform Push { GroundParams params; };

// The linear depth of the ground at a pixel, as a fraction x / y, since it is infinite at the horizon.
vec2 z_of_ground(vec2 pixel) {
    return vec2(view.eye.y + world_from_view(point_at(pixel, 0.0)).y, -world_from_view(ray_through(pixel)).y);
}

// Triangle set-up, shared by the software rasteriser and its resolve. A corner is a screen position, in which pixel
// centres are at whole numbers, and a depth.
#ifndef CORNERS_GLSL
#define CORNERS_GLSL

#include "common/view.glsl"

// Snaps to the sub-pixel grid of the device's own rasteriser.
vec2 snap(vec2 position) {
    return roundEven(position * view.sub_pixel_steps) * view.sub_pixel_step - 0.5;
}

// The edge function: twice the signed area between two vectors. Without fused multiply-adds it changes only its sign
// when they swap, so triangles that share an edge leave no crack.
float edge(vec2 a, vec2 b) {
    precise float area = a.y * b.x - a.x * b.y;
    return area;
}

// The barycentric coordinates of `p`, times twice the triangle's signed area.
vec3 edges_at(mat3 corners, vec2 p) {
    vec2 a = corners[0].xy - p;
    vec2 b = corners[1].xy - p;
    vec2 c = corners[2].xy - p;
    return vec3(edge(b, c), edge(c, a), edge(a, b));
}

mat4x3 world_from_model(CharacterTransform transform) {
    mat3 axes = axes_of(transform.rotation, transform.scale);
    return mat4x3(axes[0], axes[1], axes[2], transform.position - view.eye);
}

mat4x3 view_from_model(CharacterTransform transform) {
    return transpose(mat3(view.right, view.up, view.forward)) * world_from_model(transform);
}

vec3 camera_corner(vec3 in_view) {
    float inverse_w = 1.0 / w_at(in_view.z);
    return vec3(snap(pixel_from_slope(in_view.xy * inverse_w)),
        (view.depth_line.x * in_view.z + view.depth_line.y) * inverse_w);
}

#endif

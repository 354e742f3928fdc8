#version 460
// One invocation writes one pixel of a character into the G-buffer.

#include "common/material.glsl"
#include "common/view.glsl"

layout(constant_id = 0) const bool TEXTURED = false;
layout(constant_id = 1) const bool MASKED = false;
// Lines and points have no face to take a normal from.
layout(constant_id = 2) const bool HAIRLINES = false;
// A clip can mirror the part, so winding does not tell its sides apart.
layout(constant_id = 3) const bool FLIPS = false;

layout(push_constant) uniform Push { SurfaceParams params; };
layout(binding = 6) uniform sampler2D base_color;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 material;

layout(location = 0) out vec4 albedo;
layout(location = 1) out uint surface;

// Inverse depth is linear across a face on screen, and its slopes are the face's plane.
vec3 face_normal() {
    float inverse_depth = gl_FragCoord.w;
    vec2 gradient = vec2(dFdx(inverse_depth), -dFdy(inverse_depth)) * view.focal_px;
    return -world_from_view(vec3(gradient, inverse_depth - dot(gradient, slope_from_pixel(gl_FragCoord.xy))));
}

void main() {
    vec4 base = TEXTURED ? color * texture(base_color, material.xy) : color;
    vec3 face = HAIRLINES ? vec3(0.0, 1.0, 0.0) : face_normal();
    if (MASKED && base.a < params.alpha_cutoff) discard;
    bool back = FLIPS && !HAIRLINES ? dot(normal, face) < 0.0 : !gl_FrontFacing;
    vec3 shading = normal == vec3(0.0) ? face : back ? -normal : normal;
    albedo = vec4(base.rgb, material.z);
    surface = pack_surface(shading, clamp(material.w, 0.0, 1.0), material.w < -0.5 ? KIND_UNLIT : KIND_CHARACTER);
}

#version 460
// One invocation blends one pixel of a ring. It is a deferred decal: the line on which an upright cylinder meets the floor
// that the G-buffer holds. So it follows slopes and stairs, and whatever stands in front hides it.

#include "raster/gbuffer/read.glsl"
#include "post/marks/picture.glsl"
#include "post/tone_map.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer MarkModels { MarkModel mark_models[]; };

layout(location = 0) flat in vec4 circle;
layout(location = 1) flat in vec4 ink;
layout(location = 2) flat in float width_px;
layout(location = 3) flat in uint owner;

layout(location = 0) out vec4 color;

// A surface whose normal rises less than this is a wall.
const float LEAST_NORMAL_Y = 0.3;
// A ring fades out on floors that are over or under its character's feet, from this share of its radius to all of it.
const float FADE_FROM_RISE = 0.75;

// Whether a pixel is of something that rings lie on: the ground, an application's surface, or a model that stands still.
bool is_floor(ivec2 pixel, uint surface) {
    if (surface >> KIND_SHIFT < KIND_CHARACTER) return true;
    uint character = texelFetch(extra, pixel, 0).y >> 8;
    CharacterHeader header = headers[character];
    return character != owner && header.actor == NONE && mark_models[header.model & ~HIDDEN].is_still != 0u;
}

// The ring's coverage at `place`, if the surface there is the plane of a pixel of the G-buffer beside it.
float coverage_on(ivec2 pixel, vec2 place) {
    float nearest = texelFetch(depth, pixel, 0).r;
    if (nearest == 0.0) return 0.0;
    vec3 up = view_from_world(vec3(0.0, 1.0, 0.0));
    vec3 point = point_at(vec2(pixel) + 0.5, z_at(nearest));
    float fade = 1.0 - smoothstep(FADE_FROM_RISE, 1.0, abs(dot(point - circle.xyz, up)) / circle.w);
    if (fade == 0.0) return 0.0;
    uint surface = texelFetch(surfaces, pixel, 0).r;
    vec3 normal = view_from_world(surface_normal(surface));
    vec3 ray = ray_through(place);
    float facing = dot(normal, ray);
    if (dot(normal, up) < LEAST_NORMAL_Y || abs(facing) < 1e-6) return 0.0;

    float z = dot(normal, point - point_at(place, 0.0)) / facing;
    vec3 offset = point_at(place, z) - circle.xyz;
    offset -= up * dot(offset, up);
    // The distance from the circle over its gradient on screen is the distance in pixels.
    vec3 outwards = safe_normalize(offset);
    vec2 gradient = (outwards - normal * dot(outwards, ray) / facing).xy * render_scale() * w_at(z) / view.focal_px;
    float distance_px = abs(length(offset) - circle.w) / max(length(gradient), 1e-20);
    float coverage = clamp(0.5 * width_px + 0.5 - distance_px, 0.0, min(width_px, 1.0));
    return coverage > 0.0 && is_floor(pixel, surface) ? coverage * fade : 0.0;
}

void main() {
    vec2 place = gbuffer_from_picture(gl_FragCoord.xy);
    float coverage = 0.0;
    for (int index = 0; index < 4; index++) {
        Tap tap = bilinear_tap(place, index);
        if (tap.weight > 0.0) coverage += tap.weight * coverage_on(tap.pixel, place);
    }
    if (coverage == 0.0) discard;
    color = encode_for_target(ink.rgb) * (ink.a * coverage);
}

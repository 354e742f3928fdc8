#version 460
// Ground-truth ambient occlusion (GTAO), at half resolution: Jimenez et al., "Practical Realtime Strategies for
// Accurate Indirect Occlusion", 2016. One invocation finds how much of the sky one texel sees, from the horizons in two
// slices across the screen. The slices turn from texel to texel, so that each block of 4 x 4 has 32 directions.

#include "raster/gbuffer/read.glsl"

layout(location = 0) out vec2 result;

const int SLICES = 2;
const int STEPS = 4;

// The cosine-weighted visibility of the arc from the view direction to `angle`, about a normal at the angle `tilt`.
float arc(float angle, float tilt) {
    return 0.25 * (cos(tilt) + 2.0 * angle * sin(tilt) - cos(2.0 * angle - tilt));
}

// Marches `reach_px` across the depth buffer, and returns the cosine between the view direction and the highest
// horizon. The result is at least `lowest`.
float horizon(vec2 pixel, vec2 reach_px, float stagger, vec3 point, vec3 normal, vec3 to_eye, float lowest) {
    float highest = lowest;
    for (int i = 0; i < STEPS; i++) {
        float share = (float(i) + stagger) / float(STEPS);
        vec2 at = clamp(floor(pixel + reach_px * share * share + normalize(reach_px)), vec2(0.0), view.size_px - 1.0);
        vec3 offset = point_at(at + 0.5, min(z_of(ivec2(at)), 1e9)) - point;
        float distance = max(length(offset), 1e-9);
        // What is far counts less, and what lies in the surface's own plane not at all.
        float weight = clamp(2.0 - 2.0 * distance / view.occlusion_radius_m, 0.0, 1.0)
            * clamp(10.0 * dot(offset, normal) / distance - 0.5, 0.0, 1.0);
        highest = max(highest, mix(lowest, dot(offset, to_eye) / distance, weight));
    }
    return min(highest, 1.0);
}

void main() {
    uvec2 texel = uvec2(gl_FragCoord.xy);
    vec2 pixel = vec2(2u * texel) + 0.5;
    uint packed = texelFetch(surfaces, ivec2(pixel), 0).r;
    float z = min(z_of(ivec2(pixel)), 6e4);
    float radius_px = min(view.occlusion_radius_m * view.focal_px / w_at(z), 0.15 * view.size_px.y);
    result = vec2(1.0, z);
    if (packed >> KIND_SHIFT == KIND_BACKGROUND || radius_px < 1.0) return;

    vec3 point = point_at(pixel, z);
    vec3 normal = view_from_world(surface_normal(packed));
    vec3 to_eye = -normalize(ray_through(pixel));
    float rank = 4.0 * bayer2(texel) + bayer2(texel >> 1);
    float stagger = fract(rank * 0.381966 + view.noise);
    float blocked = 0.0;
    for (int slice = 0; slice < SLICES; slice++) {
        float angle = PI * (float(slice) + (rank + view.noise) / 16.0) / float(SLICES);
        vec3 along = vec3(cos(angle), -sin(angle), 0.0);
        vec3 across = normalize(along - to_eye * dot(along, to_eye));
        vec2 in_plane = vec2(dot(normal, across), max(dot(normal, to_eye), 1e-3));
        float tilt = atan(in_plane.x, in_plane.y);
        for (float side = -1.0; side < 2.0; side += 2.0) {
            float open = tilt + side * 0.5 * PI;
            float lowest = cos(open);
            float cosine =
                horizon(pixel, side * radius_px * vec2(along.x, -along.y), stagger, point, normal, to_eye, lowest);
            if (cosine > lowest) blocked += length(in_plane) * (arc(open, tilt) - arc(side * acos(cosine), tilt));
        }
    }
    result.x = clamp(1.0 - blocked / float(SLICES), 0.0, 1.0);
}

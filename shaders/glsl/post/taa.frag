#version 460
// One invocation blends one pixel of jittered light into its history, which is held to the colours around it now: Karis,
// "High Quality Temporal Supersampling", 2014, and Salvi, "An Excursion in Temporal Supersampling", 2016.

#include "raster/gbuffer/read.glsl"
#include "post/cubic.glsl"

// Not 0 if `history` holds anything.
layout(push_constant) uniform Push { uint has_history; };
layout(binding = AUTO) uniform sampler2D light;
// Squeezed colour, and how many frames are in it.
layout(binding = AUTO) uniform sampler2D history;

layout(location = 0) out vec4 next_history;
layout(location = 1) out vec4 resolved;

// Each frame of motion resamples the history and blurs it, so a moving pixel keeps fewer.
const float STILL_FRAMES = 20.0, MOVING_FRAMES = 8.0;

// YCoCg of light that is brought under 1, so that a glint does not outweigh its neighbours.
vec3 squeezed(vec3 color) {
    color = within_peak(color, 1000.0);
    return color / (1.0 + max3(color)) * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

vec3 restored(vec3 ycocg) {
    vec3 color = max(ycocg * mat3(1.0, 1.0, -1.0, 1.0, 0.0, 1.0, 1.0, -1.0, -1.0), 0.0);
    return color / max(1.0 - max3(color), 1e-3);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), nearest = pixel;
    vec3 low = vec3(1.0), high = vec3(-1.0), sum = vec3(0.0), squares = vec3(0.0);
    vec4 filtered = vec4(0.0);
    float nearest_depth = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, at = clamp(pixel + offset, ivec2(0), ivec2(view.size_px) - 1);
        vec3 color = squeezed(texelFetch(light, at, 0).rgb);
        low = min(low, color);
        high = max(high, color);
        sum += color;
        squares += color * color;
        vec2 from_center = vec2(offset) - view.jitter_px;
        filtered += vec4(color, 1.0) * exp2(-5.0 * dot(from_center, from_center));
        // An edge moves with what is in front.
        float here = texelFetch(depth, at, 0).r;
        nearest = here > nearest_depth ? at : nearest;
        nearest_depth = max(here, nearest_depth);
    }
    vec2 moved = read_motion(nearest, nearest_depth == 0.0), uv = (gl_FragCoord.xy + moved) / view.size_px;
    vec4 past = has_history != 0u && uv == clamp(uv, 0.0, 1.0) ? sample_cubic(history, uv) : vec4(0.0);

    float speed = min(length(moved), 1.0);
    vec3 mean = sum / 9.0, spread = sqrt(max(squares / 9.0 - mean * mean, 0.0)) * mix(2.5, 1.25, speed);
    past.rgb = min(max(past.rgb, max(low, mean - spread)), min(high, mean + spread));
    float frames = clamp(past.a + 1.0, 1.0, mix(STILL_FRAMES, MOVING_FRAMES, speed));
    next_history = vec4(mix(past.rgb, filtered.rgb / filtered.a, 1.0 / frames), frames);
    resolved = vec4(restored(next_history.rgb), 1.0);
}

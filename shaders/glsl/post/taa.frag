#version 460
// Temporal anti-aliasing (TAA). One invocation blends one jittered pixel into its reprojected history, which is first
// clamped to the variance of the 3 x 3 neighbourhood: Karis, "High Quality Temporal Supersampling", 2014, and Salvi,
// "An Excursion in Temporal Supersampling", 2016.

#include "raster/gbuffer/read.glsl"
#include "post/cubic.glsl"

// `has_history` is 0 when `history` holds nothing yet.
layout(push_constant) uniform Push { uint has_history; };
layout(binding = AUTO) uniform sampler2D light;
// The colour as `compressed_ycocg` gives it, and in alpha the number of frames that it has accumulated.
layout(binding = AUTO) uniform sampler2D history;

layout(location = 0) out vec4 next_history;
layout(location = 1) out vec4 resolved;

// Each frame of motion resamples the history and blurs it, so a moving pixel keeps fewer.
const float STILL_FRAMES = 20.0;
const float MOVING_FRAMES = 8.0;

// Tone-maps light to under 1, reversibly, so that a firefly does not outweigh its neighbours, and converts it to YCoCg.
vec3 compressed_ycocg(vec3 color) {
    color = clamp_brightness(color, 1000.0);
    return color / (1.0 + max3(color)) * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

vec3 light_from_ycocg(vec3 ycocg) {
    vec3 color = max(ycocg * mat3(1.0, 1.0, -1.0, 1.0, 0.0, 1.0, 1.0, -1.0, -1.0), 0.0);
    return color / max(1.0 - max3(color), 1e-3);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 nearest = pixel;
    vec3 low = vec3(1.0);
    vec3 high = vec3(-1.0);
    vec3 sum = vec3(0.0);
    vec3 squares = vec3(0.0);
    vec4 filtered = vec4(0.0);
    float nearest_depth = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        ivec2 at = clamp(pixel + offset, ivec2(0), ivec2(view.size_px) - 1);
        vec3 color = compressed_ycocg(texelFetch(light, at, 0).rgb);
        low = min(low, color);
        high = max(high, color);
        sum += color;
        squares += color * color;
        vec2 from_center = vec2(offset) - view.jitter_px;
        filtered += vec4(color, 1.0) * exp2(-5.0 * dot(from_center, from_center));
        // Velocity dilation: an edge moves with the nearest surface around it.
        float here = texelFetch(depth, at, 0).r;
        nearest = here > nearest_depth ? at : nearest;
        nearest_depth = max(here, nearest_depth);
    }
    vec2 moved = read_motion(nearest, nearest_depth == 0.0);
    vec2 uv = (gl_FragCoord.xy + moved) / view.size_px;
    vec4 past = has_history != 0u && uv == clamp(uv, 0.0, 1.0) ? sample_catmull_rom(history, uv) : vec4(0.0);

    float speed = min(length(moved), 1.0);
    vec3 mean = sum / 9.0;
    vec3 spread = sqrt(max(squares / 9.0 - mean * mean, 0.0)) * mix(2.5, 1.25, speed);
    past.rgb = min(max(past.rgb, max(low, mean - spread)), min(high, mean + spread));
    float frames = clamp(past.a + 1.0, 1.0, mix(STILL_FRAMES, MOVING_FRAMES, speed));
    next_history = vec4(mix(past.rgb, filtered.rgb / filtered.a, 1.0 / frames), frames);
    resolved = vec4(light_from_ycocg(next_history.rgb), 1.0);
}

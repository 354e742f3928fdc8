#version 460
// One invocation finds how much of one pixel an outline covers, from its distance to the nearest pixel of another, outlined
// character.
//
// Under TAA the seeds are jittered, so the outlines are averaged in a history of their own. The picture's would smear them,
// because a line beside a character has the motion vectors of what is behind it. This one follows the character's.

#include "raster/gbuffer/read.glsl"
#include "post/cubic.glsl"
#include "post/marks/picture.glsl"

layout(binding = AUTO) uniform usampler2D seeds;
layout(binding = AUTO) readonly buffer Tiles { uint tiles[]; };
// It holds something if `argument` is not 0.
layout(binding = AUTO) uniform sampler2D history;

// Premultiplied by its alpha.
layout(location = 0) out vec4 line;

// The frames that the history averages. Each frame of motion resamples it and blurs it, so a moving pixel keeps fewer.
const float STILL_FRAMES = 16.0;
const float MOVING_FRAMES = 3.0;
// Every pixel near an edge has at least this alpha, which tells the next frame that it has a history.
const float NEAR_EDGE = 1.0 / 1024.0;

bool any_tile_is_flagged(ivec2 low, ivec2 high) {
    uvec2 first = uvec2(low) / OUTLINE_TILE_PX;
    uvec2 last = uvec2(high) / OUTLINE_TILE_PX;
    uint columns = div_ceil(uint(view.size_px.x), OUTLINE_TILE_PX);
    uint flags = 0u;
    for (uint y = first.y; y <= last.y; y++) {
        for (uint x = first.x; x <= last.x; x++) flags |= tiles[y * columns + x];
    }
    return flags != 0u;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 low = max(pixel - params.reach_px, 0);
    ivec2 high = min(pixel + params.reach_px, ivec2(view.size_px) - 1);
    line = vec4(0.0);
    if (!any_tile_is_flagged(low, high)) return;

    uint own = texelFetch(seeds, pixel, 0).r;
    float own_depth = texelFetch(depth, pixel, 0).r;
    bool is_near_edge = false;
    ivec2 nearest = pixel;
    uint nearest_seed = 0u;
    int least_square = 1 << 30;
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            uint seed = texelFetch(seeds, ivec2(x, y), 0).r;
            is_near_edge = is_near_edge || seed != own;
            int square = (x - pixel.x) * (x - pixel.x) + (y - pixel.y) * (y - pixel.y);
            if (seed == own || seed == 0u || square >= least_square) continue;
            // Where two outlined characters meet, only the nearer one has a line.
            if (own != 0u && texelFetch(depth, ivec2(x, y), 0).r <= own_depth) continue;
            nearest = ivec2(x, y);
            nearest_seed = seed;
            least_square = square;
        }
    }
    if (!is_near_edge) return;
    if (nearest_seed != 0u) {
        MarkStyle style = styles[nearest_seed >> 4 & 15u];
        float coverage = clamp(style.width_px * render_scale().y + 1.0 - sqrt(float(least_square)), 0.0, 1.0);
        line = vec4(style.color, 1.0) * (coverage * float(nearest_seed & 15u) / 15.0);
    }
    if (params.argument != 0u) {
        vec2 moved = read_motion(own != 0u && line.a == 0.0 ? pixel : nearest, false);
        vec2 uv = (gl_FragCoord.xy + moved) / view.size_px;
        bool has_past = uv == clamp(uv, 0.0, 1.0) && textureLod(history, uv, 0.0).a > 0.5 * NEAR_EDGE;
        // The cubic filter keeps a thin line sharp, and overshoots.
        vec4 past = max(sample_catmull_rom(history, uv), 0.0);
        past /= max(past.a, 1.0);
        float frames = mix(STILL_FRAMES, MOVING_FRAMES, min(2.0 * length(moved), 1.0));
        if (has_past) line = mix(past, line, 1.0 / frames);
    }
    line.a = max(line.a, NEAR_EDGE);
}

// The constants of the marks' shaders, and the relation of the finished picture to the G-buffer, which may be of another
// size and is jittered for TAA.
#ifndef MARKS_PICTURE_GLSL
#define MARKS_PICTURE_GLSL

#include "common/view.glsl"

layout(push_constant) uniform Push { MarkParams params; };
layout(binding = AUTO) readonly buffer Styles { MarkStyle styles[]; };

// The G-buffer's pixels to one of the picture's.
vec2 render_scale() {
    return view.size_px / params.picture_size_px;
}

vec2 gbuffer_from_picture(vec2 pixel) {
    return pixel * render_scale() + params.jitter_px;
}

vec2 picture_from_gbuffer(vec2 pixel) {
    return (pixel - params.jitter_px) / render_scale();
}

// One of the G-buffer's four pixels around a place in it, with its bilinear weight. Marks test each by itself, as PCF
// does, so that the edge of what hides them stays still under jitter.
struct Tap {
    ivec2 pixel;
    float weight;
};

Tap bilinear_tap(vec2 place, int index) {
    vec2 first = floor(place - 0.5);
    vec2 corner = vec2(index & 1, index >> 1);
    vec2 weights = 1.0 - abs(place - 0.5 - first - corner);
    return Tap(ivec2(clamp(first + corner, vec2(0.0), view.size_px - 1.0)), weights.x * weights.y);
}

#endif

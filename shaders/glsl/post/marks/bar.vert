#version 460
// Six invocations place one character's bar over its head. Bars are drawn twice: into a depth buffer of their own, and then
// into the picture, where only the nearest passes. So they need no sorting, and those that overlap do not flicker.

#include "post/marks/quad.glsl"

// Inside its border, in the picture's pixels: the top left, then the bottom right.
layout(location = 0) flat out vec4 rectangle;
// With the bar's opacity.
layout(location = 1) flat out vec4 full_ink;
// With the share that is filled.
layout(location = 2) flat out vec4 empty_ink;
// What is nearer than this linear depth hides it.
layout(location = 3) flat out float hidden_from_m;

// As shares of the character's longest side: a bar's length, the gap under it, and how far behind something it still shows.
const float DEFAULT_SIZE = 0.35;
const float GAP = 0.02;
const float DEPTH_BIAS = 0.3;
// Its length stays within these multiples of its height, so that it can be read at any distance.
const vec2 ASPECTS = vec2(4.0, 20.0);
// With half a pixel for anti-aliasing.
const float MARGIN_PX = BAR_BORDER_PX + 0.5;

// A depth of 13 bits, at 512 steps to an octave from 1/8 m. Below them are 8 bits of the slot, which settle ties in a row.
// `argument` is 1 in the second draw, which must pass a test against the first.
float sort_key(float z, uint character) {
    uint steps = uint(clamp(512.0 * (13.0 - log2(z)), 1.0, 8191.0));
    return float(steps << 9 | (character & 255u) << 1 | params.argument) / float(1 << 22);
}

void main() {
    gl_Position = NOWHERE;
    MarkedInstance instance;
    if (!find_instance(instance)) return;
    uint mark = uint(gl_InstanceIndex);
    MarkStyle style = styles[mark];
    Placement placement = placement_of(instance.character);
    vec3 over_head = view_from_world(placement.top + vec3(0.0, GAP * placement.size_m, 0.0));
    if (over_head.z < view.near_m) return;

    // A character's bars are stacked, with the first at the top.
    vec2 bottom = picture_from_gbuffer(pixel_from_slope(over_head.xy / w_at(over_head.z))) - vec2(0.0, MARGIN_PX);
    for (uint below = instance.marks & ~1u << mark; below != 0u; below &= below - 1u) {
        bottom.y -= styles[findLSB(below)].width_px + 2.0 * BAR_BORDER_PX;
    }
    float length_m = style.size_m == 0.0 ? DEFAULT_SIZE * placement.size_m : style.size_m;
    float length_px = clamp(length_m * placement.pixels_per_metre, ASPECTS.x * style.width_px, ASPECTS.y * style.width_px);
    rectangle = bottom.xyxy + vec4(-0.5 * length_px, -style.width_px, 0.5 * length_px, 0.0);

    float filled = parameter_of(instance, rules[instance.first_rule + mark].value) / style.full;
    full_ink = vec4(style.color, opacity_of(mark, placement));
    empty_ink = vec4(style.empty_color, clamp(filled, 0.0, 1.0));
    hidden_from_m = over_head.z - DEPTH_BIAS * placement.size_m;
    gl_Position = corner_of(rectangle.xy - MARGIN_PX, rectangle.zw + MARGIN_PX, sort_key(over_head.z, instance.character));
}

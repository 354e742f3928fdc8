// Where a character's marks go, and how they fade with distance.
#ifndef MARKS_PLACE_GLSL
#define MARKS_PLACE_GLSL

#include "common/outfit.glsl"
#include "post/marks/picture.glsl"

layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer MarkModels { MarkModel mark_models[]; };
layout(binding = AUTO) readonly buffer Rules { MarkRule rules[]; };
layout(binding = AUTO) readonly buffer GraphValues { GraphValue graph_values[]; };

// Marks fade in as a character's longest side grows between these sizes. Under the first it may fall between pixel centres,
// and its marks would flicker with it.
const vec2 FADE_PX = vec2(3.0, 6.0);
// The same for a bar without a range, which by then is longer than its character.
const vec2 BAR_FADE_PX = vec2(10.0, 16.0);
// The share of its range from which a mark fades.
const float FADE_FROM = 0.75;

// It follows from the rest pose, so marks do not bob with a clip.
struct Placement {
    // In the world: the points under and over the character.
    vec3 foot;
    vec3 top;
    // The longest side of its box.
    float size_m;
    // The picture's pixels in a metre at its middle.
    float pixels_per_metre;
};

Placement placement_of(uint character) {
    CharacterTransform transform = transforms[character];
    transform.scale *= stride_of(character);
    MarkModel model = mark_models[headers[character].model & ~HIDDEN];
    mat3 axes = axes_of(transform.rotation, transform.scale * model.box_half);
    float half_height_m = abs(axes[0].y) + abs(axes[1].y) + abs(axes[2].y);
    // The origin says best where a character stands, unless the model lies away from it.
    vec3 origin = clamp(vec3(0.0), model.box_center - model.box_half, model.box_center + model.box_half);
    vec3 middle = world_from_model(transform, origin);
    middle.y = world_from_model(transform, model.box_center).y;
    float w = w_at(max(dot(middle, view.forward), view.near_m));
    return Placement(middle - vec3(0.0, half_height_m, 0.0), middle + vec3(0.0, half_height_m, 0.0),
        2.0 * max3(transform.scale * model.box_half), view.focal_px / (w * render_scale().y));
}

float opacity_of(uint mark, Placement placement) {
    float range_m = styles[mark].range_m;
    bool is_bar = mark >= params.first_bar && mark < params.first_outline;
    vec2 fade_px = is_bar && range_m == 0.0 ? BAR_FADE_PX : FADE_PX;
    float opacity = smoothstep(fade_px.x, fade_px.y, placement.size_m * placement.pixels_per_metre);
    return range_m == 0.0 ? opacity : opacity * (1.0 - smoothstep(FADE_FROM, 1.0, length(placement.foot) / range_m));
}

// `parameter` is from one of the instance's rules.
float parameter_of(MarkedInstance instance, uint parameter) {
    uint index = instance.first_value + (parameter & ~MARK_READS_INPUT);
    return parameter >= MARK_READS_INPUT ? graph_values[index].input_value : graph_values[index].value;
}

#endif

// Tone mapping and sRGB encoding, which take HDR light to the target's pixels.

#include "spec_constants.glsl"
#include "common/math.glsl"

// Khronos PBR Neutral: base colours come out as they were authored, and highlights roll off towards white.
vec3 neutral_tone(vec3 color) {
    const float F90 = 0.04;
    const float START = 0.8 - F90;
    const float DESATURATION = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest <= 2.0 * F90 ? darkest - darkest * darkest / (4.0 * F90) : F90;
    float peak = max(max3(color), START);
    float compressed = 1.0 - (1.0 - START) * (1.0 - START) / (peak + 1.0 - 2.0 * START);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Stephen Hill's fit of the ACES reference and output transforms, brightened so that mid grey stays about where it is.
vec3 filmic_tone(vec3 color) {
    const mat3 INTO = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 BACK = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = INTO * color * 1.5;
    return clamp(BACK * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081)), 0.0, 1.0);
}

// With neither tone mapper, it only keeps the light within a half float.
vec3 tone_mapped(vec3 light) {
    light = clamp_brightness(light, 65504.0);
    return NEUTRAL ? neutral_tone(light) : FILMIC ? filmic_tone(light) : light;
}

vec3 srgb_from_linear(vec3 color) {
    return mix(1.055 * pow(max(color, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 color) {
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

vec4 encode_for_target(vec3 color) {
    return vec4(ENCODE_SRGB ? srgb_from_linear(color) : color, 1.0);
}

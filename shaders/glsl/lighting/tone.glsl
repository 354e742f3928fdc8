// From light to the target's pixels.

#include "common/view.glsl"

// The target's format does not encode sRGB by itself.
layout(constant_id = 0) const bool ENCODE_SRGB = false;

// Khronos PBR Neutral: base colours come out as they were authored, and highlights roll off towards white.
vec3 neutral_tone(vec3 color) {
    const float F90 = 0.04, START = 0.8 - F90, DESATURATION = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest <= 2.0 * F90 ? darkest - darkest * darkest / (4.0 * F90) : F90;
    float peak = max(max3(color), START);
    float compressed = 1.0 - (1.0 - START) * (1.0 - START) / (peak + 1.0 - 2.0 * START);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

vec4 display(vec3 light) {
    vec3 color = neutral_tone(light * view.exposure);
    if (ENCODE_SRGB) {
        color = mix(1.055 * pow(max(color, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
    }
    return vec4(color, 1.0);
}

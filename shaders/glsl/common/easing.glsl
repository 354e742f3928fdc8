// Easing functions. Easing 0 is linear, and the rest come in families of three: in, out, and in-out. CPU reference:
// animation/curve/easing.rs.
#ifndef EASING_GLSL
#define EASING_GLSL

#include "common/math.glsl"

// The families are quadratic, cubic, elastic and bounce, in that order.
float ease_in(uint family, float t) {
    if (family < 2u) return family == 0u ? t * t : t * t * t;
    if (family == 2u) return (exp2(10.0 * t) - 1.0) / 1023.0 * cos_sin((1.0 - t) * (2.0 * PI / 0.3)).x;
    float time = 2.75 * (1.0 - t);
    vec2 top = time < 1.0 ? vec2(0.0, 1.0) : time < 2.0 ? vec2(1.5, 1.0 / 4.0)
             : time < 2.5 ? vec2(2.25, 1.0 / 16.0) : vec2(2.625, 1.0 / 64.0);
    return top.y - (time - top.x) * (time - top.x);
}

float ease(uint easing, float t) {
    if (easing == 0u || t <= 0.0 || t >= 1.0) return clamp(t, 0.0, 1.0);
    uint shape = (easing - 1u) % 3u;
    bool mirrored = shape == 1u || (shape == 2u && t >= 0.5);
    float speed = shape == 2u ? 2.0 : 1.0;
    float eased = ease_in((easing - 1u) / 3u, speed * (mirrored ? 1.0 - t : t)) / speed;
    return mirrored ? 1.0 - eased : eased;
}

// A cross-fade never overshoots, so that a pose stays between its clips.
float fade_weight(uint easing, float elapsed, float duration) {
    return elapsed >= duration ? 1.0 : clamp(ease(easing, elapsed / duration), 0.0, 1.0);
}

#endif

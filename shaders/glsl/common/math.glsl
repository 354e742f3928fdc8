#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265;

vec3 rotate(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

// The matrix that scales and then rotates.
mat3 axes_of(vec4 q, vec3 scale) {
    vec3 d = 2.0 * q.xyz;
    vec3 square = q.xyz * d;
    vec3 mixed = q.xyz * d.yzx;
    vec3 w = q.w * d;
    return mat3(vec3(1.0 - square.y - square.z, mixed.x + w.z, mixed.z - w.y) * scale.x,
                vec3(mixed.x - w.z, 1.0 - square.x - square.z, mixed.y + w.x) * scale.y,
                vec3(mixed.z + w.y, mixed.y - w.x, 1.0 - square.x - square.y) * scale.z);
}

float max3(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Dims light that has a channel over `peak`. Clamping each channel by itself would turn a bright orange yellow.
vec3 clamp_brightness(vec3 light, float peak) {
    light = clamp(light, 0.0, 1e30);
    return max3(light) > peak ? min(light * (peak / max3(light)), peak) : light;
}

// The cosine and the sine. Vulkan promises only 11 bits of its own, so this is a series for a quarter of the angle.
vec2 cos_sin(float angle) {
    float x = 0.25 * (angle - 2.0 * PI * roundEven(angle / (2.0 * PI)));
    float s = x * x;
    vec2 v = vec2(1.0 - s / 2.0 * (1.0 - s / 12.0 * (1.0 - s / 30.0 * (1.0 - s / 56.0))),
                  x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0)))));
    for (int i = 0; i < 2; i++) v = vec2(v.x * v.x - v.y * v.y, 2.0 * v.x * v.y);
    return v;
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

uint div_ceil(uint a, uint b) {
    return (a + b - 1u) / b;
}

// The 2 x 2 Bayer dither matrix, from 0 to 3.
float bayer2(uvec2 at) {
    return float(((at.x ^ at.y) & 1u) << 1 | at.y & 1u);
}

// Like `normalize`, but a zero vector stays zero instead of becoming NaN.
vec3 safe_normalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

// Octahedral directions, in -1..1: Cigolle et al., "A Survey of Efficient Representations for Independent Unit
// Vectors", 2014. Encoding takes any length.
vec2 encode_direction(vec3 n) {
    n /= max(abs(n.x) + abs(n.y) + abs(n.z), 1e-37);
    vec2 folded = (1.0 - abs(n.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(n.xy, vec2(0.0)));
    return n.z < 0.0 ? folded : n.xy;
}

vec3 decode_direction(vec2 e) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    float fold = max(-n.z, 0.0);
    n.xy += mix(vec2(-fold), vec2(fold), lessThan(e, vec2(0.0)));
    return normalize(n);
}

vec3 unpack_normal(uint packed) {
    return decode_direction(unpackSnorm2x16(packed));
}

#endif

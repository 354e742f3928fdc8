// Reads GTAO's half-resolution image, with a bilateral upsample. A texel holds its ambient visibility, then its linear
// depth.

layout(binding = AUTO) uniform sampler2D ambient_occlusion;

// How much a texel counts for a point at `z`.
float depth_weight(vec2 texel, float z) {
    float gap = abs(texel.y - z) / (0.02 * z);
    return 1.0 / (1.0 + gap * gap);
}

vec2 occlusion_texel(ivec2 at) {
    return texelFetch(ambient_occlusion, clamp(at, ivec2(0), textureSize(ambient_occlusion, 0) - 1), 0).xy;
}

float ambient_visibility_at(ivec2 pixel, float z) {
    vec2 sum = vec2(1e-6);
    for (int i = 0; i < 4; i++) {
        vec2 texel = occlusion_texel((pixel + ivec2(i & 1, i >> 1)) / 2);
        sum += vec2(texel.x, 1.0) * depth_weight(texel, z);
    }
    return sum.x / sum.y;
}

#version 460
// Soft particles. One invocation blends one pixel of a particle over the picture. It fades out as it nears the surface
// behind it, which serves as its depth test too.

#include "common/view.glsl"

layout(binding = AUTO) uniform sampler2D depth;
layout(binding = AUTO) uniform sampler2DArray sprites;

layout(location = 0) in vec2 offset;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 uvs;
layout(location = 3) flat in vec4 sprite;

layout(location = 0) out vec4 result;

void main() {
    vec2 right = dFdx(uvs.xy);
    vec2 below = dFdy(uvs.xy);
    float behind = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r;
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    float share = behind == 0.0 ? 1.0 : clamp((z_at(behind) - sprite.z) / max(sprite.w, 1e-6), 0.0, 1.0);
    vec4 texel = vec4(1.0, 1.0, 1.0, falloff * falloff);
    if (sprite.x >= 0.0) {
        texel = textureGrad(sprites, vec3(uvs.xy, sprite.x), right, below);
        if (sprite.y > 0.0) texel = mix(texel, textureGrad(sprites, vec3(uvs.zw, sprite.x), right, below), sprite.y);
    }
    result = vec4(color.rgb * texel.rgb, color.a) * (texel.a * share);
}

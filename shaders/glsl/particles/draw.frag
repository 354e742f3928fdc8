#version 460
// One invocation adds one particle's light to one pixel.

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec3 glow;

layout(location = 0) out vec4 color;

void main() {
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    color = vec4(glow * falloff * falloff, 0.0);
}

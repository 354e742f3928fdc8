#version 460
// One invocation places one corner of a triangle over the finished picture.

#include "layout.glsl"

layout(binding = AUTO) readonly buffer Corners { OverlayCorner corners[]; };
layout(binding = AUTO) readonly buffer Indices { uint indices[]; };
layout(push_constant) uniform Push { OutputParams params; };

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 ink;
layout(location = 2) flat out vec4 clip_px;

void main() {
    OverlayCorner corner = corners[indices[gl_VertexIndex]];
    gl_Position = vec4(2.0 * corner.position_px / params.size_px - 1.0, 0.0, 1.0);
    uv = corner.uv;
    ink = unpackUnorm4x8(corner.color);
    clip_px = corner.clip_px;
}

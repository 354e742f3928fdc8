#version 460
// One invocation paints one pixel.

layout(location = 0) in vec3 color;
layout(location = 0) out vec4 painted;

void main() {
    painted = vec4(color, 1.0);
}

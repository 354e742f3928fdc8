#version 460
// The first draw of the bars writes only their depth.

layout(location = 0) flat in vec4 rectangle;
layout(location = 1) flat in vec4 full_ink;
layout(location = 2) flat in vec4 empty_ink;
layout(location = 3) flat in float hidden_from_m;

void main() {}

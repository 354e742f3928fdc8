#version 460
// One invocation leaves one texel of a light's map at the far plane, where `cover.vert` has put it.

layout(location = 0) flat in ivec2 to_source;

void main() {}

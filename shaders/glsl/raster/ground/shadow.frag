#version 460
// The terrain's shadow needs only its depth.

layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;

void main() {}

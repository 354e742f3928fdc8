#version 460
#define FULL
#include "far/resolve.glsl"

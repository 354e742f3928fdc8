#version 460
#include "far/resolve.glsl"

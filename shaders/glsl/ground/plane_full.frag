#version 460
#define FULL
#include "ground/plane.glsl"

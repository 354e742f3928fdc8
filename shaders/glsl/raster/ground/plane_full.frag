#version 460
#define FULL
#include "raster/ground/plane.glsl"

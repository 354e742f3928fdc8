#version 460
#define FULL
#include "raster/software/resolve.glsl"

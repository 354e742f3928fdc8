#version 460
#define FULL
#define BINDLESS
#include "raster/software/resolve.glsl"

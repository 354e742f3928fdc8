#version 460
#define BINDLESS
#include "raster/software/resolve.glsl"

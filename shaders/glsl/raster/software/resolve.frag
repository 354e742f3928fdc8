#version 460
#include "raster/software/resolve.glsl"

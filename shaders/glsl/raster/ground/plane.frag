#version 460
#include "raster/ground/plane.glsl"

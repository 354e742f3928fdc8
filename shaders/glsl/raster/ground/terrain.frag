#version 460
#include "raster/ground/terrain.glsl"

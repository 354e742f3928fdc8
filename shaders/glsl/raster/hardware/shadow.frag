#version 460
#include "raster/hardware/shadow.glsl"

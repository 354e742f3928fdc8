#version 460
#define BINDLESS
#include "raster/hardware/shadow.glsl"

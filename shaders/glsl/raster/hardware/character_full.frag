#version 460
#define FULL
#include "raster/hardware/character.glsl"

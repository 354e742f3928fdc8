#version 460
#define FULL
#define BINDLESS
#include "raster/hardware/character.glsl"

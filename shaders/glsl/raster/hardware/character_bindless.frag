#version 460
#define BINDLESS
#include "raster/hardware/character.glsl"

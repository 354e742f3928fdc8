#version 460
#include "raster/hardware/character.glsl"
